#include "collision/model_cache.hpp"

#include "core/hash.hpp"

namespace rubble::collision {
namespace {

template <class T>
uint64_t hash_items(const std::vector<T>& items, uint64_t seed) {
  return hash_bytes(items.data(), items.size() * sizeof(T), seed);
}

/// Of enough to tell most shapes apart.
uint64_t hash_of(const Shape& shape, uint64_t seed) {
  return std::visit(
      [&]<class Kind>(const Kind& kind) {
        if constexpr (std::is_same_v<Kind, TriangleMesh>) {
          return hash_items(kind.mesh().positions, hash_items(kind.mesh().triangles, seed));
        } else if constexpr (std::is_same_v<Kind, HeightField>) {
          return hash_items(kind.heights, seed);
        } else if constexpr (std::is_same_v<Kind, Convex>) {
          return hash_items(kind.points, seed);
        } else if constexpr (std::is_same_v<Kind, Compound>) {
          for (const CompoundPart& part : kind.parts) {
            const Transform pose{part.position, part.rotation};
            seed = hash_of(part.shape, hash_bytes(&pose, sizeof pose, seed));
          }
          return seed;
        } else {
          return std::is_empty_v<Kind> ? seed : hash_bytes(&kind, sizeof kind, seed);
        }
      },
      shape);
}

const Mesh* mesh_in(const Shape& shape) {
  const auto* mesh = std::get_if<TriangleMesh>(&shape);
  return mesh ? &mesh->mesh() : nullptr;
}

}  // namespace

void ModelCache::forget_unused() {
  if (by_hash_.size() <= 2 * swept_size_) return;
  const auto is_unused = [](const auto& entry) { return entry.second.expired(); };
  std::erase_if(by_hash_, is_unused);
  std::erase_if(by_mesh_, is_unused);
  swept_size_ = by_hash_.size();
}

Result<std::shared_ptr<const Model>> ModelCache::get(const Shape& shape, bool solid, Simd simd) {
  if (const auto known = by_mesh_.find({mesh_in(shape), solid}); known != by_mesh_.end())
    if (auto model = known->second.lock()) return model;
  const bool shared = mesh_in(shape) || std::holds_alternative<HeightField>(shape) ||
                      std::holds_alternative<Compound>(shape);
  const std::pair key(shared ? hash_of(shape, 0) : 0, solid);
  for (auto [at, end] = by_hash_.equal_range(key); at != end; ++at)
    if (auto model = at->second.lock(); model && model->shape == shape) return model;

  Result<Model> made = Model::of(shape, solid, simd);
  if (!made) return made.error();
  made->shape = shape;
  made->solid = solid;
  auto model = std::make_shared<const Model>(*std::move(made));
  if (!shared) return model;
  forget_unused();
  by_hash_.emplace(key, model);
  if (mesh_in(shape)) by_mesh_[{mesh_in(shape), solid}] = model;
  return model;
}

}  // namespace rubble::collision
