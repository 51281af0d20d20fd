// Each kind of event, as what it has in common with the rest.
#pragma once

#include <rubble/world.hpp>

namespace rubble::recording {

DebrisEvent dust_of(const World& world, const BreakEvent& event);
DebrisEvent dust_of(const World& world, const CutEvent& cut);
DebrisEvent dust_of(const RemovalEvent& event);

}  // namespace rubble::recording
