#include "runtime/dust.hpp"

#include "core/cube_root.hpp"

namespace rubble::recording {

DebrisEvent dust_of(const World& world, const BreakEvent& event) {
  const Collection collection = *world.collection(event.destructible);
  const auto [a, b] = collection.bonds()[event.bond].pieces;
  const uint32_t smaller = collection.pieces()[b].volume < collection.pieces()[a].volume ? b : a;
  return {{event.destructible, smaller}, event.position, event.size, event.velocity, event.tag};
}

DebrisEvent dust_of(const World& world, const CutEvent& cut) {
  const float volume = world.collection(cut.destructible)->pieces()[cut.piece].volume;
  return {.what = {cut.destructible, cut.piece},
          .position = world.piece(cut.destructible, cut.piece)->center,
          .size = edge_of_cube(volume),
          .velocity = world.piece(cut.destructible, cut.first)->velocity,
          .tag = cut.tag};
}

DebrisEvent dust_of(const RemovalEvent& event) {
  return {event.what, event.pose.position, event.size, event.velocity, event.tag};
}

}  // namespace rubble::recording
