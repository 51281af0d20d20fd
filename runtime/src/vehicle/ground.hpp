// What a wheel stands on.
#pragma once

#include <optional>
#include <rubble/vehicle.hpp>

namespace rubble::driving {

struct Ground {
  Hit hit;
  float compression = 0;  ///< m; more than the wheel's travel if it has sunk in.
  Vec3 velocity{};
  float inverse_mass = 0;  ///< Zero for what does not give way.
  float push = 1;          ///< The share of the wheel's force that it is given.
};

/// Casts a wheel's ray. `filter` leaves the chassis out.
std::optional<Ground> find_ground(const World& world, const BodyState& chassis, const Wheel& wheel,
                                  const QueryFilter& filter);

}  // namespace rubble::driving
