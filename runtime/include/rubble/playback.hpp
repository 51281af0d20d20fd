// Plays a cache in a live world.
#pragma once

#include <memory>
#include <optional>
#include <rubble/cache.hpp>
#include <rubble/result.hpp>
#include <rubble/world.hpp>
#include <span>

namespace rubble {

struct PlaybackOptions {
  Transform pose{};  ///< From the cache's frame to the world.
  double time = 0;   ///< s; where in the cache it begins.
  double speed = 1;  ///< Zero holds it still, and a negative speed plays backwards.
  // It holds still until the first of these.
  double start_after = 0;       ///< s, or kNever.
  float start_on_hit = kNever;  ///< m/s at which something must meet it.

  bool bodies = true;  ///< Whether the cache's ordinary bodies take part, or only its pieces.
  Material material{};
  Filter filter{};
};

/// Gives each of a cache's tracks a kinematic body, which pushes and breaks what it meets and is
/// not pushed back. They leave the world with this object. Use it between steps.
class Playback {
 public:
  /// The world must outlive the playback, and not be moved.
  static Result<Playback> create(World& world, const Cache& cache,
                                 const PlaybackOptions& options = {});
  Playback(Playback&&) noexcept;
  Playback& operator=(Playback&&) noexcept;
  ~Playback();

  /// Call it before each World::step(), with the same `dt`. It stops at either end of the cache.
  Result<void> advance(float dt);
  /// Jumps, meeting nothing on the way and firing no events.
  Result<void> seek(double time);
  /// Also ends any wait to start.
  Result<void> set_speed(double speed);
  /// Call it with World::shift_origin().
  void shift_origin(Vec3 origin);

  double time() const;
  double duration() const;
  bool has_started() const;
  /// What to draw, in the world. What has been handed over is absent.
  const CacheFrame& frame() const;
  /// Those that the last advance() passed, in the world.
  std::span<const CacheEvent> events() const;
  /// For a body that a query or an event names; none if it is not one of this playback's.
  std::optional<uint32_t> track_of(BodyId body) const;

  // These give one of the cache's objects to the solver, as it was in the nearest frame, while the
  // rest play on. The cache decides its shape, scale, pose and velocities, and `options` the rest.
  Result<DestructibleId> hand_over_destructible(uint32_t index,
                                                const DestructibleOptions& options = {});
  Result<BodyId> hand_over_body(uint32_t index, const BodyOptions& options = {});

 private:
  struct State;
  explicit Playback(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace rubble
