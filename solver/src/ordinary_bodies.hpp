// Bodies that have one shape and do not break.
#pragma once

#include <memory>
#include <rubble/events.hpp>
#include <vector>

#include "collision/model_cache.hpp"
#include "dynamics/dynamics.hpp"

namespace rubble {

class OrdinaryBodies {
 public:
  explicit OrdinaryBodies(dynamics::Dynamics& dynamics)
      : dynamics_(dynamics), cache_(dynamics.context.simd) {}

  /// The shape, material and motion must be valid.
  Result<BodyId> add(const BodyOptions& options);
  void remove(uint32_t body);

  BodyId id_of(uint32_t body) const { return {body, dynamics_.bodies.generation[body]}; }
  bool exists(BodyId id) const {
    return id.index < models_.size() && models_[id.index] && id == id_of(id.index);
  }
  BodyState state(uint32_t body) const;
  /// For a body that is about to be removed.
  RemovalEvent removal_of(uint32_t body) const;

 private:
  dynamics::Dynamics& dynamics_;
  collision::ModelCache cache_;
  std::vector<std::shared_ptr<const collision::Model>> models_;  // For each body.
};

}  // namespace rubble
