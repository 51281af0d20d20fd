// Which clusters the host has been given, and under what handles.
#pragma once

#include <rubble/breaker.hpp>

#include "clusters/destructibles.hpp"

namespace rubble::hosted {

class Roster {
 public:
  Roster(const dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles)
      : dynamics_(dynamics), destructibles_(destructibles) {}

  /// A cluster's body.
  Result<uint32_t> find(ClusterId cluster) const;
  ClusterId id_of(uint32_t body) const { return {body, entries_[body].serial}; }
  Breaker::Movement movement_of(uint32_t body) const;

  /// Whether the host's copy of a body has other pieces, or is no longer fixed.
  bool is_outdated(uint32_t body) const;
  /// Lists the host's copy as removed, and what the body is now as created, if there are such.
  void replace(uint32_t body, Breaker::Changes& changes);

 private:
  struct Entry {
    uint32_t serial = 0;  ///< Zero if the host has none.
    size_t piece_count = 0;
    bool fixed = false;
  };

  Breaker::Cluster describe(uint32_t body) const;

  const dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  std::vector<Entry> entries_;  // For each body; may be shorter.
  uint32_t last_serial_ = 0;
};

}  // namespace rubble::hosted
