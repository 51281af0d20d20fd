// Queries of the world itself.
#pragma once

#include "directory.hpp"
#include "queries/asker.hpp"
#include "queries/nearby.hpp"

namespace rubble::queries {

class Queries final : public Asker {
 public:
  Queries(const dynamics::Dynamics& dynamics, const Directory& directory, Nearby& nearby)
      : Asker(dynamics.context.simd), dynamics_(dynamics), directory_(directory), nearby_(nearby) {}

 private:
  void gather(const collision::SweptBox& box, const QueryFilter& filter) override;

  const dynamics::Dynamics& dynamics_;
  const Directory& directory_;
  Nearby& nearby_;
};

}  // namespace rubble::queries
