#include "collection/shape_set.hpp"

#include <type_traits>

#include "core/hash.hpp"

namespace rubble {
namespace {

/// Of enough of a shape to tell most apart.
struct Hasher {
  uint64_t seed = 0;

  template <class Row>
  void rows(const std::vector<Row>& list) {
    seed = hash_bytes(list.data(), list.size() * sizeof(Row), seed);
  }
  template <class Floats>
  void operator()(const Floats& floats) {
    static_assert(std::is_trivially_copyable_v<Floats> && sizeof(Floats) % sizeof(float) == 0);
    seed = hash_bytes(&floats, sizeof(floats), seed);
  }
  void operator()(const Plane&) {}
  void operator()(const Convex& convex) { rows(convex.points); }
  void operator()(const TriangleMesh& shape) { rows(shape.mesh().positions); }
  void operator()(const HeightField& field) { rows(field.heights); }
  void operator()(const Compound& compound) {
    for (const CompoundPart& part : compound.parts) {
      (*this)(Transform{part.position, part.rotation});
      std::visit(*this, part.shape);
    }
  }
};

}  // namespace

uint32_t ShapeSet::add(const Shape& shape) {
  Hasher hasher;
  std::visit(hasher, shape);
  for (auto [match, end] = by_hash_.equal_range(hasher.seed); match != end; ++match)
    if (shapes_[match->second] == shape) return match->second;
  shapes_.push_back(shape);
  return by_hash_.emplace(hasher.seed, uint32_t(shapes_.size() - 1))->second;
}

}  // namespace rubble
