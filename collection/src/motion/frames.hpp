// Small tools for a cache's tracks.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <rubble/cache.hpp>
#include <vector>

namespace rubble::motion {

inline bool is_unit(Quat q) { return std::abs(dot(q, q) - 1) <= 1e-2f; }

inline bool is_pose(const Transform& t) { return is_finite(t.position) && is_unit(t.rotation); }

inline CacheFrame absent_tracks(size_t count) {
  CacheFrame frame{std::vector<Transform>(count), std::vector<float>(count),
                   std::vector<uint32_t>(count), std::vector<Activity>(count, Activity::Asleep)};
  std::iota(frame.clusters.begin(), frame.clusters.end(), 0u);
  return frame;
}

/// Finds what a track is of.
class TrackIndex {
 public:
  struct Place {
    size_t owner;  ///< A destructible, or for a body, how many of those there are.
    size_t index;  ///< Of the piece or the body.
  };

  explicit TrackIndex(const CacheContents& contents) {
    for (const CacheContents::Destructible& destructible : contents.destructibles)
      starts_.push_back(starts_.back() + destructible.collection.pieces().size());
  }

  Place find(size_t track) const {
    const auto start = std::upper_bound(starts_.begin(), starts_.end(), track) - 1;
    return {size_t(start - starts_.begin()), track - *start};
  }

 private:
  std::vector<size_t> starts_{0};
};

}  // namespace rubble::motion
