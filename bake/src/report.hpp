#pragma once

#include <string>

#include "simulation.hpp"

namespace rubble::baking {

/// The state and costs of a simulation that has taken a step, as docs/commands.md describes.
std::string report_json(const Simulation& simulation, const History& history);

}  // namespace rubble::baking
