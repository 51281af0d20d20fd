// Breaking for a host that has its own rigid bodies. The host reports blows and loads, and is told
// which bodies to take away and which to make.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>
#include <rubble/materials.hpp>
#include <rubble/result.hpp>
#include <span>
#include <vector>

namespace rubble {

/// Names one set of pieces. It goes stale when Changes::removed lists it.
using ClusterId = Id<struct ClusterTag>;

struct BreakerOptions {
  Vec3 gravity{0, -9.81f, 0};
};

/// Use it from one thread at a time. A call that returns an error changes nothing.
class Breaker {
 public:
  /// Of a body's own frame, in the world.
  struct Movement {
    Vec3 position{};
    Quat rotation{};
    Vec3 velocity{};
    Vec3 angular_velocity{};  ///< rad/s
  };

  struct Hull {
    uint32_t piece = 0;
    std::vector<Vec3> points;  ///< In the cluster's frame.
  };

  /// A body for the host to make. Its frame is the scaled collection's, moved to `center`.
  struct Cluster {
    ClusterId id;
    DestructibleId destructible;
    std::vector<uint32_t> pieces;
    std::vector<Hull> hulls;  ///< Convex. Those of buried pieces are left out.
    Vec3 center;              ///< Of mass, in the scaled collection's frame.
    float mass = 0;           ///< kg
    Mat3 inertia;             ///< kg·m², in its own frame.
    Movement movement;
    bool fixed = false;  ///< It is anchored, and so static.
    /// What it was knocked out of, if anything. It would wedge there, so the two should not collide
    /// until it is clear, or slower than 1 m/s.
    ClusterId leaving;
  };

  /// One of the host's other bodies.
  struct Body {
    Shape shape{};
    float mass = 0;  ///< kg, spread evenly; zero if nothing can move it.
    float friction = 0.6f;
    Movement movement{};
  };

  /// A contact that has begun or is about to, as it was before the host's solver acted on it.
  struct Blow {
    ClusterId target{};
    Body striker{};
    ClusterId striking_cluster{};  ///< If there is one, it takes the place of `striker`.
    std::vector<Body> supports{};  ///< What the target lies on or leans on. They have no mass.
    float within = 1.0f / 60;      ///< s for which the two may coast before they touch; up to 1.
  };

  /// What became of a striker.
  struct Rebound {
    Movement movement;  ///< Where it touched, with the velocities that it is left with.
    /// It has gone through, and has paid for all that was in its way. So it should not collide with
    /// the target's parts until it is clear of them.
    bool passes = false;
  };

  /// A lasting force on a piece, in the world.
  struct Load {
    uint32_t piece = 0;
    Vec3 point{};
    Vec3 force{};   ///< N
    Vec3 torque{};  ///< N·m
    /// If the cluster rests here on something that does not give way: the normal, into the cluster.
    /// The stress solver then shares the weight among such points by how the cluster bends.
    Vec3 support{};
  };

  struct Changes {
    std::vector<ClusterId> removed;
    std::vector<Cluster> created;
    std::vector<BreakEvent> breaks;
    /// Only from a blow that broke something. It takes the place of the host's own response.
    std::optional<Rebound> rebound;
  };

  static Result<Breaker> create(const BreakerOptions& options = {});
  Breaker(Breaker&&) noexcept;
  Breaker& operator=(Breaker&&) noexcept;
  ~Breaker();

  /// The `anchored` pieces are held still. Damping, filters, contact events and debris are the
  /// host's affair, and are not read. It cannot have `damage_thresholds` or `cutting`.
  Result<Changes> add(const Collection& collection, const DestructibleOptions& options = {},
                      std::span<const uint32_t> anchored = {});
  /// Frees pieces from their anchors.
  Result<Changes> release(DestructibleId destructible, std::span<const uint32_t> pieces);
  /// A destructible goes with the last of its clusters.
  Result<void> remove(ClusterId cluster);

  /// Says where a cluster is now. Call it before a blow or loads on it, and before each step() for
  /// those that have loads.
  Result<void> set_movement(ClusterId cluster, const Movement& movement);
  /// Runs the stress waves of a blow, if it is hard enough to matter.
  Result<Changes> strike(const Blow& blow);
  /// Replaces all that acts on a cluster, apart from its weight and its anchors.
  Result<void> set_loads(ClusterId cluster, std::span<const Load> loads);
  /// Gives the stress solver the share of work that a World's step of `dt` seconds would, and
  /// breaks what is overloaded.
  Result<Changes> step(float dt);

  Result<BondState> bond(DestructibleId destructible, uint32_t bond) const;

 private:
  struct State;
  explicit Breaker(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace rubble
