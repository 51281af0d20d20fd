// A loose piece has no bonds for a wave to run through, so a passing striker simply shoves it.
#pragma once

#include "contact_events.hpp"
#include "impacts/ghosts.hpp"

namespace rubble::impacts {

/// Returns whether it shoved any.
bool shove_loose_pieces(dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles,
                        Ghosts& ghosts, ContactEvents& events);

}  // namespace rubble::impacts
