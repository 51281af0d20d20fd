// Finds what has come loose from a cluster.
#pragma once

#include <span>
#include <vector>

#include "clusters/asset.hpp"

namespace rubble::clusters {

/// Searches outward from the cracks, all at once, and stops when only one search is left. So it
/// costs about as much as the small parts, however big the remainder.
class PartFinder {
 public:
  /// Finds the sets of pieces that are bonded to a seed. `leave_one` leaves out the one that would
  /// take longest, which is sound if all the seeds were in one cluster.
  void find(const Asset& asset, std::span<const uint8_t> broken, std::span<const uint32_t> seeds,
            bool leave_one);

  size_t count() const { return parts_.size(); }
  std::span<const uint32_t> pieces_of(size_t part) const { return parts_[part].of(pieces_); }

 private:
  struct Search {
    uint32_t parent;  // In a union-find forest.
    uint32_t queued;  // At a root: pieces still to look at.
    uint32_t size, part;
  };
  uint32_t root_of(uint32_t search);
  void collect(bool leave_largest);

  std::vector<uint32_t> owners_;  // For each piece, the search that found it; unset between calls.
  std::vector<uint32_t> queue_, pieces_;
  std::vector<Search> searches_;
  std::vector<Range> parts_;
};

}  // namespace rubble::clusters
