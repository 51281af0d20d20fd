// One model for all the bodies whose shapes are equal.
#pragma once

#include <map>
#include <memory>

#include "collision/model.hpp"

namespace rubble::collision {

/// Shares the models of meshes, height fields and compounds, for as long as they are in use. It
/// must outlive them.
class ModelCache {
 public:
  explicit ModelCache(Simd simd) : simd_(simd) {}
  ModelCache(const ModelCache&) = delete;
  ModelCache& operator=(const ModelCache&) = delete;
  ~ModelCache() = default;

  /// As Model::of().
  Result<std::shared_ptr<const Model>> get(const Shape& shape, bool solid);
  size_t size() const { return by_hash_.size(); }

 private:
  struct Entry {
    Shape shape;
    bool solid;
    std::weak_ptr<const Model> model;
  };

  Simd simd_;
  std::multimap<uint64_t, Entry> by_hash_;
  std::map<std::pair<const Mesh*, bool>, const Entry*> by_mesh_;  // The entries own these meshes.
};

}  // namespace rubble::collision
