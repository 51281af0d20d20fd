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

Result<std::shared_ptr<const Model>> ModelCache::get(const Shape& shape, bool solid) {
  if (const auto known = by_mesh_.find({mesh_in(shape), solid}); known != by_mesh_.end())
    return known->second->model.lock();
  const bool shared = mesh_in(shape) || std::holds_alternative<HeightField>(shape) ||
                      std::holds_alternative<Compound>(shape);
  const uint64_t hash = shared ? hash_of(shape, 0) : 0;
  for (auto [at, end] = by_hash_.equal_range(hash); at != end; ++at)
    if (at->second.solid == solid && at->second.shape == shape) return at->second.model.lock();

  Result<Model> made = Model::of(shape, solid, simd_);
  if (!made) return made.error();
  if (!shared) return std::make_shared<const Model>(*std::move(made));

  const auto entry = by_hash_.emplace(hash, Entry{shape, solid});
  if (mesh_in(shape)) by_mesh_[{mesh_in(shape), solid}] = &entry->second;
  const auto forget = [this, entry](const Model* model) {
    by_mesh_.erase({mesh_in(entry->second.shape), entry->second.solid});
    by_hash_.erase(entry);
    delete model;
  };
  std::shared_ptr<const Model> model(new Model(*std::move(made)), forget);
  entry->second.model = model;
  return model;
}

}  // namespace rubble::collision
