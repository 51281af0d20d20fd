// One model for all the bodies whose shapes are equal.
#pragma once

#include <map>
#include <memory>

#include "collision/model.hpp"

namespace rubble::collision {

/// Shares the models of meshes, height fields and compounds, for as long as they are in use.
class ModelCache {
 public:
  /// As Model::of().
  Result<std::shared_ptr<const Model>> get(const Shape& shape, bool solid, Simd simd);

 private:
  using Entry = std::weak_ptr<const Model>;

  void forget_unused();

  std::multimap<std::pair<uint64_t, bool>, Entry> by_hash_;
  std::map<std::pair<const Mesh*, bool>, Entry> by_mesh_;  // The models own these meshes.
  size_t swept_size_ = 0;
};

}  // namespace rubble::collision
