// The simulation: rigid bodies, destructibles and fields.
#pragma once

#include <cstdint>
#include <memory>
#include <rubble/collection.hpp>
#include <rubble/executor.hpp>
#include <rubble/field.hpp>
#include <rubble/id.hpp>
#include <rubble/material.hpp>
#include <rubble/math.hpp>
#include <rubble/result.hpp>
#include <rubble/shape.hpp>
#include <span>
#include <string_view>
#include <vector>

namespace rubble {

using BodyId = Id<struct BodyTag>;
using DestructibleId = Id<struct DestructibleTag>;
using FieldId = Id<struct FieldTag>;

/// Instruction sets. All give the same bits.
enum class Simd : uint8_t { Best, Portable, Sse4, Avx2, Avx512 };

/// Whether this build, on this processor, can use `simd`.
bool is_supported(Simd simd);
/// "best", "portable", "sse4", "avx2" or "avx512".
std::string_view name_of(Simd simd);

struct WorldOptions {
  Vec3 gravity{0, -9.81f, 0};
  bool sleep = true;                     ///< Whether bodies at rest stop costing time.
  std::shared_ptr<Executor> executor{};  ///< Null for the calling thread alone.
  Simd simd = Simd::Best;                ///< One that is not supported counts as Best.
};

enum class Motion : uint8_t {
  Dynamic,
  Static,
  Kinematic,  ///< Keeps its velocity, whatever it meets.
};

/// Positions and velocities are those of the body's own frame.
struct BodyOptions {
  Shape shape{};
  Motion motion = Motion::Dynamic;
  Material material{};
  Vec3 position{};
  Quat rotation{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  ///< rad/s
};

/// Positions and velocities are those of the collection's frame.
struct DestructibleOptions {
  Material material{};
  Vec3 position{};
  Quat rotation{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  ///< rad/s
};

struct BodyState {
  Vec3 position;
  Quat rotation;
  Vec3 velocity;
  Vec3 angular_velocity;
  float mass = 0;  ///< kg; zero unless the body is dynamic.
  bool sleeping = false;
};

/// A removed piece keeps the pose that it last had.
struct PieceState {
  Vec3 center;  ///< Of mass, in the world.
  Quat rotation;
  Vec3 velocity;
  Vec3 angular_velocity;
  float mass = 0;        ///< kg
  uint32_t cluster = 0;  ///< Equal for pieces of one destructible that move as one.
  bool fixed = false;    ///< Its cluster is anchored.
  bool sleeping = false;
  bool removed = false;
};

/// A bond that broke.
struct BreakEvent {
  DestructibleId destructible;
  uint32_t bond = 0;
  Vec3 position;   ///< Of the bond's centre, in the world.
  Vec3 normal;     ///< Of the crack, in the world.
  float area = 0;  ///< m²
};

/// A body or a piece that a kill field took.
struct RemovalEvent {
  BodyId body;                  ///< Set for an ordinary body, and stale from now on.
  DestructibleId destructible;  ///< Set for a piece.
  uint32_t piece = 0;
  Transform transform;  ///< Where it last was.
};

/// What happened in the last step, in a fixed order.
struct Events {
  std::vector<BreakEvent> breaks;
  std::vector<RemovalEvent> removals;
};

/// What the last step cost.
struct StepStats {
  struct Stage {
    std::string_view name;
    double ms = 0;
  };
  std::vector<Stage> stages;  ///< In the order in which they ran.
  uint32_t awake_bodies = 0;  ///< A cluster counts as one.
  uint32_t pairs = 0;         ///< Of shapes near enough to be tracked.
  uint32_t contacts = 0;      ///< Pairs that were solved.
  uint32_t waves = 0;
};

/// Use a world from one thread at a time. A call that returns an error changes nothing.
class World {
 public:
  explicit World(const WorldOptions& options = {});
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  Result<BodyId> add_body(const BodyOptions& options);
  Result<DestructibleId> add_destructible(const Collection& collection,
                                          const DestructibleOptions& options = {});
  Result<FieldId> add_field(const Field& field);

  Result<void> remove(BodyId body);
  Result<void> remove(DestructibleId destructible);
  Result<void> remove(FieldId field);

  /// Advances by `dt` seconds, from a microsecond to 10 s.
  Result<void> step(float dt);

  double time() const;
  const Events& events() const;
  const StepStats& stats() const;
  /// The instruction set in use; never Best.
  Simd simd() const;
  /// Of every pose, velocity and bond: equal hashes mean equal simulations.
  uint64_t state_hash() const;

  Result<BodyState> body(BodyId body) const;
  Result<PieceState> piece(DestructibleId destructible, uint32_t piece) const;

  // Both are empty for a stale handle, and valid until the world next changes.
  /// For each piece, from its own frame to the world.
  std::span<const Transform> piece_transforms(DestructibleId destructible) const;
  /// For each bond, 1 if it is broken.
  std::span<const uint8_t> broken_bonds(DestructibleId destructible) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rubble
