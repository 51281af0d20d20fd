// Rays, sweeps and overlaps, wherever the colliders are kept.
#pragma once

#include <rubble/query.hpp>
#include <vector>

#include "collision/model.hpp"
#include "collision/prober.hpp"

namespace rubble::queries {

/// Each query checks what it is given.
class Asker {
 public:
  Result<std::vector<Hit>> cast_ray(const Ray& ray, const QueryFilter& filter);
  Result<std::vector<Hit>> sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                 const QueryFilter& filter);
  Result<std::vector<BodyOrPiece>> overlap(const Shape& shape, const Transform& pose,
                                           const QueryFilter& filter);

 protected:
  explicit Asker(Simd simd) : simd_(simd), prober_(collision::hull_kernels(simd)) {}
  ~Asker() = default;

  static bool admits(const QueryFilter& filter, uint32_t query_layers, bool sensor) {
    return (query_layers & filter.layers) && (!sensor || filter.sensors);
  }
  /// Offers at least the colliders that the box meets and the filter admits, in any order.
  virtual void gather(const collision::SweptBox& box, const QueryFilter& filter) = 0;
  /// `part` orders the colliders of one body or piece.
  void offer(BodyOrPiece what, uint32_t part, const collision::Placed& placed);

 private:
  struct Candidate {
    float distance;  ///< At which the bounds meet.
    BodyOrPiece what;
    uint32_t part;
    const collision::Geometry* geometry;
    Transform pose;

    collision::Placed placed() const { return {*geometry, pose}; }
  };

  Result<collision::Model> model_of(const Shape& shape) const;
  void find_candidates(const collision::Placed& probe, Vec3 travel, const QueryFilter& filter);
  Result<std::vector<Hit>> cast(std::span<const collision::Geometry> parts, Quat rotation,
                                const Ray& ray, const QueryFilter& filter);

  Simd simd_;
  collision::Prober prober_;
  collision::SweptBox box_;
  std::vector<Candidate> candidates_;
};

}  // namespace rubble::queries
