#pragma once

#include <rubble/cache.hpp>

#include "motion/frames.hpp"

namespace rubble::motion {

/// How far each track reaches from its frame's origin, at most.
class Radii {
 public:
  /// The contents must outlive this.
  explicit Radii(const CacheContents& contents) : contents_(contents), tracks_(contents) {}
  double of(uint32_t track) const;

 private:
  const CacheContents& contents_;
  TrackIndex tracks_;
};

}  // namespace rubble::motion
