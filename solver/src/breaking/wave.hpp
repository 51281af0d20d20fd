// The stress wave of an impact. It advances no world time: bodies go in at the moment they touch,
// and come out in the same poses with new velocities and broken bonds.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "breaking/balance.hpp"
#include "breaking/body.hpp"
#include "breaking/lattice.hpp"
#include "breaking/meeting.hpp"
#include "breaking/touches.hpp"

namespace rubble::breaking {

/// What is left of a wave in its target, when nothing pushes on it any more.
struct Tail {
  Lattice lattice;
  float dt = 0;
  uint32_t steps = 0;
};

/// Use one for many waves, since it keeps its memory.
class Wave {
 public:
  /// `simd` must be resolved.
  explicit Wave(Simd simd) : simd_(simd), finder_(simd) {}

  /// The first body is the target, a cluster that can break. The second strikes it and any others
  /// support it; they do not meet each other. Those that are clusters carry the wave and may break
  /// too.
  void run(std::span<const Body> bodies, Load load = Load::Blow);

  // What the last run did to the body with this index. The spans in each Body must still be valid.
  /// The bonds that broke, in the order in which they did.
  std::span<const uint32_t> breaks(size_t body) const { return parties_[body].lattice.breaks(); }
  void list_wear(size_t body, std::vector<Wear>& wear) const {
    parties_[body].lattice.list_wear(wear);
  }
  /// The pieces that another body pushed on, in rising order.
  std::span<const uint32_t> struck(size_t body) const { return parties_[body].struck; }
  /// Between the target and this other body. Points are from the target's centre of mass.
  std::span<const Push> pushes(size_t body);
  /// In the world: one for each of a cluster's pieces, in their order, or one for an ordinary body.
  std::span<const Twist> velocities(size_t body);

  float duration() const { return time_; }  ///< s
  /// What the last run cost, in spring steps. It stops at kMostWork, whatever is left to do.
  uint64_t work() const { return work_; }
  static constexpr uint64_t kMostWork = 100'000'000;
  /// Past this cost, a wave whose striker has pierced an anchored target leaves the rest as a tail.
  static constexpr uint64_t kStepWork = 150'000;

  /// Whether the last run went on through a lull, because its striker still bore down.
  bool has_bent() const { return bent_; }
  bool has_tail() const { return tail_steps_ > 0; }
  /// After this, the last run can no longer be asked about its target.
  Tail take_tail();

 private:
  struct Schedule {
    float dt = 0;
    float speed = 0;  ///< At which the bodies pass each other, at most.
    int steps_between_searches = 1;
    float margin = 0;    ///< Wider than any gap that can close between searches.
    float crossing = 0;  ///< The time that a wave takes to cross the biggest cluster.
    /// When a target that held would have stopped the striker, or sooner, when it is a piece deep.
    float stopping = 0;
  };

  void start(std::span<const Body> bodies, Load load);
  Schedule plan(Load load) const;
  /// For the bodies from this index on.
  void find_contacts(const Schedule& schedule, size_t first);
  bool is_pierced() const;
  /// Whether the target is held, and the striker keeps much of its speed into it.
  bool is_bearing_down();
  void list_movers(const Party& party);
  void settle();

  std::span<Party> parties() { return {parties_.data(), count_}; }
  std::span<const Party> parties() const { return {parties_.data(), count_}; }
  std::span<Meeting> meetings() { return {meetings_.data(), count_ - 1}; }

  Simd simd_;
  size_t count_ = 0;  ///< Of bodies; the vectors may be longer.
  std::vector<Party> parties_;
  std::vector<Meeting> meetings_;     ///< For each body after the target.
  std::vector<Vicinity> vicinities_;  ///< Likewise. They hold until `horizon_`.
  float horizon_ = 0;
  TouchFinder finder_;
  float time_ = 0;
  uint64_t work_ = 0;
  float dt_ = 0;
  uint32_t tail_steps_ = 0;
  bool bent_ = false;

  // Filled when velocities are first asked for.
  std::vector<Twist> velocities_;  ///< For each piece or ordinary body.
  std::vector<Range> rows_;        ///< Each body's velocities.
  std::vector<Mover> movers_;      ///< Of those, all that may move.
  std::vector<uint32_t> mover_rows_;
};

}  // namespace rubble::breaking
