// Which bonds give way in an overloaded structure.
#pragma once

#include "standing/structure.hpp"

namespace rubble::standing {

/// One crack starts at the worst bond of each overloaded region, and runs across the section there
/// for as long as what is left cannot bear what the section bore. So a beam parts in one solve
/// rather than one for each bond, and along one line. `loads` has each link's, as a share of its
/// strength. Appends to `bonds`, maybe more than once.
Work run_cracks(const Structure& structure, const clusters::Destructible& owner,
                std::span<const Screw> motions, std::span<const float> loads,
                std::vector<uint32_t>& bonds);

}  // namespace rubble::standing
