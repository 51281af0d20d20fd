#pragma once

#include <rubble/cache.hpp>
#include <span>
#include <vector>

namespace rubble::motion {

/// The moments between two frames. Blending each piece alone would pull a spinning cluster's pieces
/// into one another, so its centre goes straight and they turn about that.
class Blend {
 public:
  /// Both frames have every column. `weights` has a positive row for each track.
  Blend(CacheFrame from, CacheFrame to, std::span<const float> weights);

  const CacheFrame& from() const { return from_; }
  const CacheFrame& to() const { return to_; }
  /// `share` is from 0 to 1. Whatever comes, goes, splits or wakes does so only at `to`.
  void at(float share, CacheFrame& frame) const;

 private:
  /// Where a track is from its cluster's centre, in the axes of the first of them, at both ends.
  struct Arm {
    uint32_t track, first;
    Vec3 from, to;
  };

  CacheFrame from_, to_;
  std::vector<Arm> arms_;  // Of the tracks that move, in order.
};

}  // namespace rubble::motion
