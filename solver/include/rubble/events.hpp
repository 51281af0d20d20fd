// What a step reports.
#pragma once

#include <cstdint>
#include <rubble/break_cause.hpp>
#include <rubble/handles.hpp>
#include <rubble/math.hpp>
#include <vector>

namespace rubble {

// Below, a size is the edge of a cube of the same volume, in m, and a tag is Material::tag.

/// A bond that broke.
struct BreakEvent {
  DestructibleId destructible;
  uint32_t bond = 0;
  Vec3 position;   ///< Of the bond's centre, in the world.
  Vec3 normal;     ///< Of the crack, in the world.
  float area = 0;  ///< m²
  BreakCause cause = BreakCause::Impact;
  float size = 0;    ///< Of the smaller of its pieces.
  Vec3 velocity{};   ///< Of that piece, at the end of the step.
  uint32_t tag = 0;  ///< Of that piece.
};

/// A body or a piece that a kill field or debris control took.
struct RemovalEvent {
  BodyOrPiece what;  ///< A body's handle is stale from now on.
  Transform pose;    ///< Where it last was.
  float size = 0;
  Vec3 velocity{};
  uint32_t tag = 0;
};

/// A cluster that hit something, is flying fast, or fell asleep.
struct DebrisEvent {
  BodyOrPiece what;  ///< The piece that was hit, or else any one of the cluster.
  Vec3 position;     ///< Of the hit, or else of the cluster's centre of mass.
  float size = 0;    ///< Of the cluster.
  Vec3 velocity{};   ///< The cluster's. In a collision, that of its approach, along the normal.
  uint32_t tag = 0;
};

/// A piece was cut into new ones, and counts as removed from now on, with no RemovalEvent.
struct CutEvent {
  DestructibleId destructible;
  uint32_t piece = 0;
  uint32_t first = 0, count = 0;  ///< The new pieces, which World::collection() has.
  uint32_t tag = 0;
};

/// Two things that pushed on each other, at least one of which asked for `contact_events`.
struct ContactEvent {
  BodyOrPiece a, b;   ///< If only one of them asked, it is `a`.
  Vec3 position;      ///< In the world.
  Vec3 normal;        ///< From `a` to `b`.
  float impulse = 0;  ///< N·s, along the normal, over the whole step.
  float speed = 0;    ///< m/s at which they were closing: next to none for a resting contact.
};

/// Something began or ceased to overlap a sensor. Each beginning gets its end, even if that is
/// because one of the two was removed.
struct OverlapEvent {
  BodyId sensor;
  BodyOrPiece what;
  bool began = false;
};

/// A joint gave way. Its handle is stale from now on.
struct JointBreakEvent {
  JointId joint;
  Vec3 position;  ///< Of its anchor, in the world.
};

/// What happened in the last step, in a fixed order.
struct Events {
  std::vector<BreakEvent> breaks;
  std::vector<RemovalEvent> removals;
  std::vector<ContactEvent> contacts;
  std::vector<OverlapEvent> overlaps;
  std::vector<JointBreakEvent> joint_breaks;
  std::vector<DebrisEvent> collisions;  ///< At most one for a cluster in a step: its hardest.
  std::vector<DebrisEvent> trails;      ///< In every step, for each fast cluster.
  std::vector<DebrisEvent> sleeps;
  std::vector<CutEvent> cuts;
};

}  // namespace rubble
