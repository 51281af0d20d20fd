#include "finish/places.hpp"

#include "sites/point_tree.hpp"

namespace rubble::cutting {
namespace {

// Of the collection's diagonal: a few roundings, as the two sides may have been cut apart.
constexpr double kTolerance = 0x1p-19;

uint64_t key_of(uint32_t a, uint32_t b) { return uint64_t(std::min(a, b)) << 32 | std::max(a, b); }

}  // namespace

Places::Places(const CollectionData& data) : points_(data.mesh.positions.size()) {
  Extent extent;
  for (const Piece& piece : data.pieces)
    for (uint32_t v = piece.vertices.first; v < piece.vertices.end(); ++v)
      extent.add(points_[v] = Vec3d(piece.center) + Vec3d(data.mesh.positions[v]));
  tolerance_ = kTolerance * length(extent.size());

  std::vector<bool> on_cut(points_.size());
  for (size_t t = 0; t < data.mesh.triangles.size(); ++t)
    if (data.triangle_is_interior[t])
      for (const uint32_t v : data.mesh.triangles[t]) on_cut[v] = true;

  // A vertex on a cut claims all that are near and still free, so equal ones are never parted.
  const PointTree tree(points_);
  of_vertex_.assign(points_.size(), kNone);
  for (uint32_t v = 0; v < points_.size(); ++v) {
    if (!on_cut[v] || of_vertex_[v] != kNone) continue;
    tree.for_each_in(Extent{points_[v], points_[v]}.grown(tolerance_), [&](uint32_t near) {
      if (of_vertex_[near] == kNone) of_vertex_[near] = v;
    });
  }
  for (uint32_t v = 0; v < points_.size(); ++v)
    if (of_vertex_[v] == kNone) of_vertex_[v] = v;
}

uint32_t Places::add(Vec3d point) {
  points_.push_back(point);
  return size() - 1;
}

uint32_t Places::middle(uint32_t a, uint32_t b) const {
  const auto found = middles_.find(key_of(a, b));
  return found == middles_.end() ? kNone : found->second;
}

void Places::set_middle(uint32_t a, uint32_t b, uint32_t place) { middles_[key_of(a, b)] = place; }

}  // namespace rubble::cutting
