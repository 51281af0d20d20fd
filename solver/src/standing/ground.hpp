// What the level does for an anchored cluster. Neither moves, so they have no contacts to tell.
#pragma once

#include "standing/loading.hpp"

namespace rubble::standing {

/// Appends a support wherever a piece that is not anchored lies on a static, ordinary body.
/// Returns how many pairs of shapes it looked at.
size_t list_ground_supports(const dynamics::Dynamics& dynamics, const clusters::Destructible& owner,
                            uint32_t body, Vec3 gravity, std::vector<Push>& pushes);

}  // namespace rubble::standing
