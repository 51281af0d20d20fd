// What a program has put in a world, and what has become of it. Every release can read this.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>
#include <rubble/field.hpp>
#include <rubble/world_options.hpp>
#include <vector>

#include "joints/joint.hpp"

namespace rubble {

struct WorldState;

namespace snapshot {

/// Things that have handles are listed in the order of those.
struct Inventory {
  struct Body {
    BodyId id;
    BodyOptions options;
    bool solid = false;  ///< A mesh collides as hulls.
  };
  struct Target {
    BodyId body;
    Transform pose;
  };
  struct Overlap {
    BodyId sensor;
    BodyOrPiece what;
  };
  struct Destructible {
    DestructibleId id;
    uint32_t collection = 0;
    uint32_t grown = dynamics::kNone;  ///< The collection after scaling and cuts, if any were made.
    DestructibleOptions options;       ///< Its pose and velocities are not read.
    uint64_t serial = 0;
    bool resumed = false;
  };
  struct Piece {
    PieceState state;
    float scale = 1;
    uint32_t holds = 0;
    uint32_t origin = 0;  ///< The authored piece that it is or was cut from.
    Filter filter;
  };
  struct Bond {
    float damage = 0;
    bool broken = false;
    BreakCause cause{};
  };
  struct Joint {
    JointId id;
    JointOptions options;
    joints::Mount mount_a, mount_b;
    double position = 0;
    std::vector<uint32_t> fragments_a, fragments_b;
  };
  struct Field {
    FieldId id;
    rubble::Field field;
    bool waiting = false, fresh = false, begun = false;
    uint64_t last_serial = 0;
  };
  struct Hold {
    DestructibleId destructible;
    FieldId field;
    std::vector<uint32_t> pieces;
  };

  WorldOptions options;
  double time = 0;
  uint64_t last_serial = 0;
  // Of every slot, so that stale handles stay so.
  std::vector<uint32_t> body_generations, destructible_generations, joint_generations,
      field_generations;
  std::vector<Body> bodies;
  std::vector<Target> targets;
  std::vector<Overlap> overlaps;
  std::vector<Collection> collections;
  std::vector<Destructible> destructibles;
  std::vector<Piece> pieces;  ///< Of one destructible after another, as are the bonds.
  std::vector<Bond> bonds;
  std::vector<Damage> damages;
  std::vector<Joint> joints;
  std::vector<Field> fields;
  std::vector<FieldId> active_fields;
  std::vector<Hold> holds;
};

Inventory inventory_of(const WorldState& world);
/// Into a new world with the inventory's options, which is of no use after an error. It checks
/// everything.
Result<void> resume(const Inventory& inventory, WorldState& world);

}  // namespace snapshot
}  // namespace rubble
