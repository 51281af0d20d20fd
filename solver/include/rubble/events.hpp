// What a step reports.
#pragma once

#include <cstdint>
#include <rubble/handles.hpp>
#include <rubble/math.hpp>
#include <vector>

namespace rubble {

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
  BodyOrPiece what;     ///< A body's handle is stale from now on.
  Transform transform;  ///< Where it last was.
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
};

}  // namespace rubble
