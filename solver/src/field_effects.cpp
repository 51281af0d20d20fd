#include "field_effects.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fields/region.hpp"

namespace rubble {
namespace {

using clusters::Cluster;
using clusters::Destructible;

template <class... Effects>
bool is(const Field& field) {
  return (std::holds_alternative<Effects>(field.effect) || ...);
}

/// The share of the step that falls within the field's time.
float share_of_step(const Field& field, double time, float dt) {
  return float(
      std::max(0.0, std::min(field.end - time, double(dt)) - std::max(field.start - time, 0.0)) /
      dt);
}

/// Whether the field acts in this step. One that is briefer than a step still acts once.
bool is_due(const Field& field, double time, float dt) {
  const double slack = 1e-3 * dt;  // Time is a sum of rounded steps.
  return field.start < time + dt - slack &&
         (field.end > time + slack || field.start >= time - slack);
}

collision::Geometry geometry_of(const Region& region) {
  if (region.kind == Region::Kind::Box) return collision::solid_of(Box{region.size}).geometry;
  if (region.kind == Region::Kind::Sphere) return collision::Geometry::sphere(region.radius);
  return collision::Geometry::plane();
}

std::vector<uint32_t> pieces_reaching(const Region& region, const Destructible& destructible,
                                      const collision::HullKernels& kernels) {
  const collision::Geometry shape = geometry_of(region);
  const auto reaches = [&](uint32_t piece) {
    const Transform& pose = destructible.transforms[piece];
    const auto hulls =
        destructible.asset->collection.pieces()[piece].hulls.of(destructible.asset->hulls);
    return std::any_of(hulls.begin(), hulls.end(), [&](const collision::Geometry& hull) {
      if (region.kind == Region::Kind::Everywhere) return true;
      if (!may_reach(region, pose * hull.center, hull.outer_radius())) return false;
      const Transform placed = inverse(region.pose) * Transform{pose * hull.center, pose.rotation};
      return collide(shape, hull, collision::Frame::of(placed), {}, {}, kernels).gap <= 0;
    });
  };
  std::vector<uint32_t> found;
  for (uint32_t piece = 0; piece < destructible.pieces.size(); ++piece)
    if (destructible.pieces[piece].body != dynamics::kNone && reaches(piece))
      found.push_back(piece);
  return found;
}

}  // namespace

FieldId FieldEffects::add(Field field) {
  field.region.pose.rotation = normalized(field.region.pose.rotation);
  return fields_.add({field});
}

void FieldEffects::remove(FieldId id) {
  if (fields_[id.index].active) stop(fields_[id.index]);
  fields_.remove(id);
}

void FieldEffects::shift_origin(Vec3 origin) {
  fields_.for_each([&](FieldId, Entry& entry) { entry.field.region.pose.position -= origin; });
}

void FieldEffects::update(double time) {
  // Anchors take hold before others let go, so that one can take over from another.
  fields_.for_each([&](FieldId, Entry& entry) {
    if (!is_due(entry.field, time, dynamics_.context.dt)) return;
    const bool starting = !std::exchange(entry.active, true);
    if (is<Force, Acceleration>(entry.field) && starting) wake_within(entry.field.region);
    if (is<Anchor>(entry.field)) anchor_newcomers(entry);
    if (!is<Kill>(entry.field)) return;

    // What stays where it is needs looking at only once.
    visited_ = dynamics_.bodies.awake;
    if (std::exchange(entry.last_serial, destructibles_.last_serial()) !=
            destructibles_.last_serial() ||
        starting) {
      visited_.resize(dynamics_.bodies.slot_count());
      std::iota(visited_.begin(), visited_.end(), 0);
    }
    for (const uint32_t body : visited_) kill(entry.field.region, body);
  });
  fields_.for_each([&](FieldId, Entry& entry) {
    if (entry.active && !is_due(entry.field, time, dynamics_.context.dt)) stop(entry);
  });
}

void FieldEffects::act(double time) {
  fields_.for_each([&](FieldId, const Entry& entry) {
    const Field& field = entry.field;
    if (!entry.active || is<Anchor, Kill>(field)) return;
    const float strength = share_of_step(field, time, dynamics_.context.dt);
    for (const uint32_t body : dynamics_.bodies.awake) {
      if (!dynamics_.bodies.is_dynamic(body) || !may_contain(field.region, body)) continue;
      if (!is<Sleep>(field))
        push(field, strength, body);
      else if (contains_center(field.region, body))
        dynamics_.lull(body, std::get<Sleep>(field.effect).speed);
    }
  });
}

void FieldEffects::sweep(double time) {
  const auto share_at = [&](double moment) {
    return float(std::clamp((moment - time) / dynamics_.context.dt, 0.0, 1.0));
  };
  traps_.clear();
  fields_.for_each([&](FieldId, const Entry& entry) {
    if (entry.active && is<Kill>(entry.field))
      traps_.push_back(
          {entry.field.region, share_at(entry.field.start), share_at(entry.field.end)});
  });
  if (traps_.empty()) return;
  visited_ = dynamics_.bodies.awake;
  visited_.insert(visited_.end(), dynamics_.just_slept().begin(), dynamics_.just_slept().end());
  for (const uint32_t body : visited_)
    if (dynamics_.bodies.is_dynamic(body)) kill_on_path(body);
}

void FieldEffects::stop(Entry& entry) {
  entry.active = false;
  if (is<Force, Acceleration>(entry.field)) wake_within(entry.field.region);
  for (const Hold& hold : std::exchange(entry.holds, {}))
    if (destructibles_.all().find(hold.destructible))
      destructibles_.anchor(hold.destructible, hold.pieces, false);
}

void FieldEffects::wake_within(const Region& region) {
  for (uint32_t body = 0; body < dynamics_.bodies.slot_count(); ++body)
    if (dynamics_.bodies.is_asleep(body) && may_contain(region, body)) dynamics_.wake(body);
}

void FieldEffects::anchor_newcomers(Entry& entry) {
  if (entry.last_serial == destructibles_.last_serial()) return;
  std::erase_if(entry.holds,
                [&](const Hold& hold) { return !destructibles_.all().find(hold.destructible); });
  destructibles_.all().for_each([&](DestructibleId id, const Destructible& destructible) {
    if (destructible.serial <= entry.last_serial) return;
    Hold hold{id,
              pieces_reaching(entry.field.region, destructible, *dynamics_.context.hull_kernels)};
    if (hold.pieces.empty()) return;
    destructibles_.anchor(id, hold.pieces, true);
    entry.holds.push_back(std::move(hold));
  });
  entry.last_serial = destructibles_.last_serial();
}

void FieldEffects::kill(const Region& region, uint32_t body) {
  if (!dynamics_.bodies.exists(body) || !may_contain(region, body)) return;
  if (destructibles_.cluster_of(body)) {
    find_pieces(region, body);
    if (!inside_.empty()) destructibles_.remove_pieces(body, inside_);
  } else if (dynamics_.bodies.is_dynamic(body) && contains_center(region, body)) {
    remove_ordinary(body);
  }
}

void FieldEffects::kill_on_path(uint32_t body) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  // Colliders are still where the step began.
  const uint32_t collider = bodies.compound[body].colliders[0];
  const dynamics::ColliderState& placed = dynamics_.colliders.state[collider];
  const Transform before{
      placed.position - placed.rotation * dynamics_.colliders.info[collider].offset,
      placed.rotation},
      after = bodies.frame(body);
  const auto is_caught = [&](Vec3 point) {
    const Vec3 from = before * point, travel = after * point - from;
    return std::ranges::any_of(traps_, [&](const Trap& trap) {
      return crosses(trap.region, from + travel * trap.start, from + travel * trap.end);
    });
  };

  const Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster) {
    if (is_caught(bodies.local_center[body])) remove_ordinary(body);
    return;
  }
  const float reach = length(bodies.position[body] - before * bodies.local_center[body]) +
                      bodies.turning_radius[body];
  if (std::ranges::none_of(traps_, [&](const Trap& trap) {
        return may_reach(trap.region, bodies.position[body], reach);
      }))
    return;
  const auto pieces = destructibles_.all()[cluster->destructible].asset->collection.pieces();
  inside_.clear();
  for (const uint32_t piece : cluster->pieces)
    if (is_caught(pieces[piece].center)) inside_.push_back(piece);
  if (!inside_.empty()) destructibles_.remove_pieces(body, inside_);
}

void FieldEffects::remove_ordinary(uint32_t body) {
  events_.removals.push_back(ordinary_.removal_of(body));
  ordinary_.remove(body);
}

void FieldEffects::push(const Field& field, float strength, uint32_t body) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  float share = 1;  // Of the body's mass that is in the region.
  Vec3 arm;         // From the body's centre of mass to that of the part in the region.
  if (const Cluster* cluster = destructibles_.cluster_of(body)) {
    find_pieces(field.region, body);
    if (inside_.empty()) return;
    if (inside_.size() < cluster->pieces.size()) {
      const Destructible& owner = destructibles_.all()[cluster->destructible];
      const MassProperties part = clusters::mass_of(inside_, owner.asset->collection.pieces());
      share = float(part.volume * owner.options.material.density * bodies.inverse_mass[body]);
      arm = bodies.rotation[body] * (Vec3(part.center) - bodies.local_center[body]);
    }
  } else if (!contains_center(field.region, body)) {
    return;
  }
  const Vec3 acceleration =
      strength * (is<Force>(field) ? std::get<Force>(field.effect).value * bodies.inverse_mass[body]
                                   : std::get<Acceleration>(field.effect).value * share);
  bodies.acceleration[body] += acceleration;
  if (arm != Vec3{})
    bodies.angular_acceleration[body] +=
        bodies.world_inverse_inertia(body) * cross(arm, acceleration) / bodies.inverse_mass[body];
}

void FieldEffects::find_pieces(const Region& region, uint32_t body) {
  const Cluster& cluster = *destructibles_.cluster_of(body);
  const Destructible& owner = destructibles_.all()[cluster.destructible];
  points_.clear();
  for (const uint32_t piece : cluster.pieces) points_.push_back(owner.transforms[piece].position);
  flags_.resize(points_.size());
  contains(region, points_, flags_);
  inside_.clear();
  for (size_t i = 0; i < flags_.size(); ++i)
    if (flags_[i]) inside_.push_back(cluster.pieces[i]);
}

bool FieldEffects::contains_center(const Region& region, uint32_t body) const {
  return may_reach(region, dynamics_.bodies.position[body], 0);
}

bool FieldEffects::may_contain(const Region& region, uint32_t body) const {
  return may_reach(region, dynamics_.bodies.position[body], dynamics_.bodies.turning_radius[body]);
}

}  // namespace rubble
