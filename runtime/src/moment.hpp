// One frame of a cache, as the solver needs it: with velocities, which a cache does not hold.
#pragma once

#include <array>
#include <optional>
#include <rubble/cache.hpp>
#include <rubble/world.hpp>
#include <span>

namespace rubble::playing {

class Moment {
 public:
  /// `pose` goes from the cache's frame to the world.
  static Result<Moment> read(const Cache& cache, uint32_t frame, const Transform& pose);

  /// Pieces that have begun to shrink count as removed.
  Result<DestructibleState> destructible(uint32_t index, Range tracks) const;
  /// None if it is absent.
  std::optional<BodyState> body(uint32_t track, const Shape& shape) const;

 private:
  static constexpr size_t kNow = 2;

  struct Part {
    uint32_t track;
    float volume;
    Vec3 center{};  ///< Of mass, in its own frame.
  };
  struct Twist {
    Vec3 linear, angular;
  };

  Moment(Cache cache, uint32_t index, const Transform& pose)
      : cache_(std::move(cache)), index_(index), pose_(pose) {}

  const CacheFrame& now() const { return frames_[kNow]; }
  Vec3d center_of(std::span<const Part> parts, size_t frame) const;
  /// The mean from one of `frames_` to the next. None unless all the parts are in both.
  std::optional<Twist> mean_twist(std::span<const Part> parts, size_t frame) const;
  /// Now, and of their centre.
  Twist twist_of(std::span<const Part> parts) const;
  Result<std::vector<BondState>> bonds(uint32_t index, Range tracks) const;

  Cache cache_;
  uint32_t index_;
  Transform pose_;
  std::array<CacheFrame, 2 * kNow + 1> frames_;  // Empty beyond the ends of the cache.
};

}  // namespace rubble::playing
