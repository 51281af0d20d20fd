#include "queries/sensors.hpp"

#include <algorithm>

#include "sorted.hpp"

namespace rubble::queries {

using collision::Placed;
using dynamics::kNone;

bool Sensors::senses(uint32_t sensor, uint32_t body) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const dynamics::Traits& traits = bodies.traits[body];
  const bool is_scenery = bodies.motion[body] == Motion::Static && !traits.breakable;
  return !traits.sensor && !is_scenery &&
         dynamics::admit_each_other(bodies.traits[sensor].filter, traits.filter);
}

bool Sensors::has_crossed(uint32_t sensor, uint32_t own, uint32_t body, uint32_t collider) {
  const dynamics::Colliders& colliders = dynamics_.colliders;
  if (colliders.state[collider].body != body) return false;
  const auto travel_of = [&](uint32_t owner, uint32_t part) {
    if (!dynamics_.bodies.is_awake(owner)) return Vec3{};
    return nearby_.place(owner, part).pose.position - colliders.state[part].position;
  };
  const Vec3 travel = travel_of(body, collider) - travel_of(sensor, own);
  const Placed mover = colliders.placed(collider);
  // Anything slower cannot get from one side to the other within a step.
  if (!is_convex(mover.geometry) || length(travel) <= mover.geometry.inner_radius()) return false;
  return prober_.cast(mover, normalized(travel), length(travel), colliders.placed(own)).has_value();
}

void Sensors::look(uint32_t sensor, uint32_t own) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const Placed volume = nearby_.place(sensor, own);
  Bounds region = nearby_.bounds_of(volume);
  if (bodies.is_awake(sensor)) region.add(nearby_.bounds_of(dynamics_.colliders.placed(own)));
  for (const uint32_t body : nearby_.bodies({region, {}})) {
    if (!senses(sensor, body)) continue;
    const collision::SweptBox passed{region, bodies.velocity[body] * dynamics_.context.dt};
    for (const uint32_t collider : nearby_.colliders(body, passed)) {
      if (prober_.overlap(volume, nearby_.place(body, collider)))
        inside_.push_back(directory_.owner_of(collider, body));
      else if (has_crossed(sensor, own, body, collider))
        crossed_.push_back(directory_.owner_of(collider, body));
    }
  }
}

void Sensors::report(Sensor& sensor) {
  sort_and_unique(inside_);
  sort_and_unique(crossed_);
  const auto was_inside = [&](BodyOrPiece what) {
    return std::ranges::binary_search(sensor.inside, what);
  };
  const auto is_inside = [&](BodyOrPiece what) {
    return std::ranges::binary_search(inside_, what);
  };
  for (const BodyOrPiece what : sensor.inside)
    if (!is_inside(what)) events_.overlaps.push_back({sensor.id, what, false});
  for (const BodyOrPiece what : inside_)
    if (!was_inside(what)) events_.overlaps.push_back({sensor.id, what, true});
  for (const BodyOrPiece what : crossed_) {
    if (was_inside(what) || is_inside(what)) continue;
    for (const bool began : {true, false}) events_.overlaps.push_back({sensor.id, what, began});
  }
  sensor.inside = inside_;
}

void Sensors::publish() {
  for (Sensor& sensor : sensors_) {
    inside_.clear();
    crossed_.clear();
    if (const uint32_t body = directory_.body_of(sensor.id); body != kNone)
      for (const uint32_t collider : dynamics_.bodies.compound[body].colliders)
        look(body, collider);
    report(sensor);
  }
  std::erase_if(sensors_,
                [&](const Sensor& sensor) { return directory_.body_of(sensor.id) == kNone; });
}

}  // namespace rubble::queries
