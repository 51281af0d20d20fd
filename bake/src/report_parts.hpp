// What the parts of a bake's report share.
#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "simulation.hpp"

namespace rubble::baking {

/// Single precision, so that a number is written with the digits that it has and no more.
using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, int64_t,
                                  uint64_t, float>;

template <class T>
Json json_of(const T& value) {
  return value;
}
inline Json json_of(Vec3 v) { return {v.x, v.y, v.z}; }
inline Json json_of(Quat q) { return {q.x, q.y, q.z, q.w}; }

/// In the order of BreakCause.
inline constexpr std::array<const char*, 6> kCauseNames{"impact", "load",   "threshold",
                                                        "field",  "damage", "removal"};

void add_destructibles(const Simulation& simulation, Json& report);
void add_cast(const Cast& cast, Json& report);
void add_events(const Simulation& simulation, const History& history, Json& report);

}  // namespace rubble::baking
