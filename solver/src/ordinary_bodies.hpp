// Bodies that have one shape and do not break.
#pragma once

#include <memory>
#include <rubble/events.hpp>
#include <vector>

#include "collision/model_cache.hpp"
#include "dynamics/dynamics.hpp"
#include "snapshot/forward.hpp"

namespace rubble {

class OrdinaryBodies {
 public:
  explicit OrdinaryBodies(dynamics::Dynamics& dynamics) : dynamics_(dynamics) {}

  /// The shape, material and motion must be valid. A mesh that `was_dynamic` stays solid.
  Result<BodyId> add(const BodyOptions& options, bool was_dynamic = false);
  void remove(uint32_t body);

  BodyId id_of(uint32_t body) const { return {body, dynamics_.bodies.generation[body]}; }
  bool exists(BodyId id) const {
    return id.index < models_.size() && models_[id.index] && id == id_of(id.index);
  }
  /// Null unless the body is an ordinary one.
  std::shared_ptr<const collision::Model> model_of(uint32_t body) const {
    return body < models_.size() ? models_[body] : nullptr;
  }
  BodyState state(uint32_t body) const;
  /// For a body that is about to be removed.
  RemovalEvent removal_of(uint32_t body) const;

  void transfer(auto& archive) {
    archive.share(cache_);
    archive.each(models_, [&](std::shared_ptr<const collision::Model>& model) {
      if (archive.flag(model != nullptr)) archive.share(model);
    });
    if (archive.is_loading()) point_to_models();
  }
  void list(snapshot::Inventory& inventory) const;

 private:
  void point_to_models();

  dynamics::Dynamics& dynamics_;
  collision::ModelCache cache_;
  std::vector<std::shared_ptr<const collision::Model>> models_;  // For each body.
};

}  // namespace rubble
