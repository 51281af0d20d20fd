// Damage that a program asks for.
#pragma once

#include <vector>

#include "clusters/destructibles.hpp"
#include "queries/nearby.hpp"

namespace rubble::direction {

class Damages {
 public:
  Damages(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles)
      : dynamics_(dynamics),
        destructibles_(destructibles),
        nearby_(dynamics, destructibles),
        prober_(*dynamics.context.hull_kernels) {}

  Result<void> add(const Damage& damage);
  void shift_origin(Vec3 origin);
  /// At the start of a step.
  void apply();

  void transfer(auto& archive) { archive(pending_); }
  void list(snapshot::Inventory& inventory) const;

 private:
  /// Fills `reached_` with the cluster's pieces that are within `radius` of the damage's line.
  void find_pieces(const Damage& damage, float radius, uint32_t body);
  void harm(const Damage& damage, uint32_t body);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  queries::Nearby nearby_;
  collision::Prober prober_;
  std::vector<Damage> pending_;
  std::vector<uint32_t> reached_;  // In rising order.
  std::vector<clusters::Harm> harms_;
};

}  // namespace rubble::direction
