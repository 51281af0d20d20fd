// Plays a cache, without a solver.
#pragma once

#include <memory>
#include <rubble/cache.hpp>
#include <rubble/result.hpp>
#include <span>

namespace rubble {

/// A position in a cache. Several players may share one cache. Times are in seconds, and stop at
/// either end. A call that returns an error changes nothing.
class Player {
 public:
  /// At time 0.
  static Result<Player> create(const Cache& cache);
  Player(Player&&) noexcept;
  Player& operator=(Player&&) noexcept;
  ~Player();

  double time() const;
  double duration() const;

  /// Plays on, or back if `seconds` is negative, and fires the events on the way.
  Result<void> advance(double seconds);
  /// Jumps, and fires nothing.
  Result<void> seek(double time);

  // Both are valid until the player next moves.
  /// The tracks now. Between two frames, each cluster turns as one about its centre.
  const CacheFrame& frame() const;
  /// Those that the last advance() passed, in the order in which it met them.
  std::span<const CacheEvent> events() const;

 private:
  struct State;
  explicit Player(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace rubble
