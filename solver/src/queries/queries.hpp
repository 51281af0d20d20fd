// Rays, sweeps and overlaps.
#pragma once

#include <rubble/query.hpp>
#include <vector>

#include "directory.hpp"
#include "queries/nearby.hpp"

namespace rubble::queries {

/// Each query checks what it is given.
class Queries {
 public:
  Queries(const dynamics::Dynamics& dynamics, const Directory& directory, Nearby& nearby)
      : dynamics_(dynamics),
        directory_(directory),
        nearby_(nearby),
        prober_(*dynamics.context.hull_kernels) {}

  Result<std::vector<Hit>> cast_ray(const Ray& ray, const QueryFilter& filter);
  Result<std::vector<Hit>> sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                 const QueryFilter& filter);
  Result<std::vector<BodyOrPiece>> overlap(const Shape& shape, const Transform& pose,
                                           const QueryFilter& filter);

 private:
  struct Candidate {
    float distance;  ///< At which the bounds meet.
    uint32_t body, collider;
    friend auto operator<=>(const Candidate&, const Candidate&) = default;
  };

  Result<collision::Model> model_of(const Shape& shape) const;
  void find_candidates(const collision::Placed& probe, Vec3 travel, const QueryFilter& filter);
  Result<std::vector<Hit>> cast(std::span<const collision::Geometry> parts, Quat rotation,
                                const Ray& ray, const QueryFilter& filter);

  const dynamics::Dynamics& dynamics_;
  const Directory& directory_;
  Nearby& nearby_;
  collision::Prober prober_;
  std::vector<Candidate> candidates_;
};

}  // namespace rubble::queries
