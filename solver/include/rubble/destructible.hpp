// Destructibles: how they are made and directed, and how their pieces and bonds are doing.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <rubble/body.hpp>
#include <rubble/events.hpp>
#include <rubble/region.hpp>
#include <string>
#include <vector>

namespace rubble {

/// As a factor of strength.
inline constexpr float kUnbreakable = std::numeric_limits<float>::infinity();
/// As the time or the speed at which something is to happen.
inline constexpr float kNever = std::numeric_limits<float>::infinity();

/// Some of a collection's pieces, made different: those that match all of the first three members.
struct Zone {
  Region region{};                 ///< Holds the piece's centre; in the scaled collection's frame.
  std::string surface{};           ///< The mesh material that covers most of it; empty for any.
  std::vector<uint32_t> pieces{};  ///< Empty for any.

  std::optional<Material> material{};  ///< The last zone that has one decides.
  float strength = 1;                  ///< A factor. Those of zones that overlap multiply.
};

/// When loose clusters leave the world. Only those under `max_size` count as debris. A cluster's
/// size is the edge of a cube of its volume.
struct Debris {
  float after_sleep = kNever;   ///< s asleep, after which it starts to shrink.
  float after_break = kNever;   ///< s since it came loose, after which it starts to shrink.
  float shrink_time = 0.5f;     ///< s
  float min_size = 0;           ///< m; anything smaller goes as soon as it comes loose.
  float max_size = kUnlimited;  ///< m
};

/// Cutting pieces further at run time, around a hit that is hard enough to break them.
struct Cutting {
  uint32_t pieces = 0;         ///< From each cut; zero for no cutting.
  float min_size = 0.02f;      ///< m; a smaller piece is not cut.
  uint32_t max_pieces = 2000;  ///< That all the cuts together may add.
  uint64_t seed = 1;
};

/// Positions and velocities are those of the collection's frame.
struct DestructibleOptions {
  Material material{};
  Vec3 position{};
  Quat rotation{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  ///< rad/s
  Damping damping{};
  Filter filter{};
  bool contact_events = false;  ///< Whether its contacts appear in Events::contacts.

  Vec3 scale{1, 1, 1};  ///< Along the collection's axes. A negative factor mirrors.
  std::vector<Zone> zones{};
  /// For each level, from the pieces up: a factor for the bonds between two of its chunks that are
  /// in one chunk of the next level, if there is one. Levels left out have 1.
  std::vector<float> level_strengths{};
  /// For each level, from the pieces up: the impulse of a hit, in N·s, that frees the struck chunk.
  /// If there are any, they take the place of waves and standing loads. The last serves for the
  /// levels left out.
  std::vector<float> damage_thresholds{};
  Debris debris{};
  Cutting cutting{};
};

/// Harm to the bonds that are within `radius` of the line from `position` to `position + path`.
/// With neither, it takes the bonds of the piece at that point.
struct Damage {
  Vec3 position{};
  Vec3 path{};
  float radius = 0;  ///< m
  float amount = 1;  ///< Added to each bond's damage. A bond breaks at 1, unless it is unbreakable.
  DestructibleId only{};  ///< By default, every destructible.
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
  bool anchored = false;  ///< It is itself held by an anchor.
};

/// Stresses are those of the standing load, as last solved, at the worst place on the face.
struct BondState {
  float tension = 0, compression = 0, shear = 0;  ///< Pa; none is negative.
  float load = 0;    ///< The greatest of those, as a share of what would break the bond now.
  float damage = 0;  ///< The share of its strength that it has lost.
  std::optional<BreakCause> broken_by{};
};

/// A destructible part of the way through its life, as World::piece() and World::bond() tell it.
/// Whole bonds decide the clusters, and each takes the pose and velocities of its first piece.
/// Masses, stresses, `cluster`, `fixed` and `sleeping` are not read.
struct DestructibleState {
  std::vector<PieceState> pieces;
  std::vector<BondState> bonds;
};

}  // namespace rubble
