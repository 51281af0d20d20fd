#include "effects/breaks.hpp"

#include <algorithm>
#include <cmath>

#include "effects/pushes.hpp"

namespace rubble::effects {
namespace {

using dynamics::kNone;

/// How much more a fragment heads for the nearest free face than straight away from the charge.
constexpr float kVenting = 3;

/// 1 at the charge, and 0 from its radius on.
float closeness(const Explosion& charge, float distance) {
  return std::clamp(1 - distance / charge.radius, 0.0f, 1.0f);
}

}  // namespace

const clusters::Destructible& Breaks::owner_of(uint32_t body) const {
  return destructibles_.all()[destructibles_.cluster_of(body)->destructible];
}

void Breaks::note_parts(std::span<const uint32_t> parts) {
  if (parts.size() < 2) return;
  reach_.forget();
  for (const uint32_t part : parts)
    if (dynamics_.bodies.is_dynamic(part)) fragments_.push_back(part);
}

void Breaks::overload(std::span<const Reach::Group> groups) {
  for (const Reach::Group& group : groups) {
    const clusters::Destructible& owner = owner_of(group.body);
    failing_.clear();
    for (uint32_t i = group.items.first; i < group.items.end(); ++i) {
      const uint32_t bond = reach_.item(i).id;
      const float strength = owner.fabric->seams[bond].tension * (1 - owner.damage_of(bond));
      if (amounts_[i] > 0 && amounts_[i] >= strength) failing_.push_back(bond);
    }
    if (failing_.empty()) continue;
    note_parts(destructibles_.break_bonds(group.body, failing_, BreakCause::Field));
  }
}

void Breaks::strain(const Moment& moment, const Strain& strain) {
  const auto groups = reach_.bonds(moment, reach_.bodies(moment, true));
  reach_.sample(moment, strain.stress, amounts_);
  overload(groups);
}

void Breaks::decay(const Moment& moment, const Decay& decay) {
  const auto groups = reach_.bonds(moment, reach_.bodies(moment, true));
  reach_.sample(moment, decay.rate, amounts_);
  for (const Reach::Group& group : groups) {
    harms_.clear();
    for (uint32_t i = group.items.first; i < group.items.end(); ++i)
      if (amounts_[i] > 0) harms_.push_back({reach_.item(i).id, amounts_[i] * moment.duration()});
    if (harms_.empty()) continue;
    note_parts(destructibles_.harm_bonds(group.body, harms_, BreakCause::Field));
  }
}

// Thrown straight away from a charge inside a wall, fragments would jam against the rest of it. So
// they also head along the normals of the ellipsoid that fits what the blast reaches: out of a
// wall's faces, or a column's sides.
void Breaks::plan_throws(const Moment& moment, const Explosion& charge, const Reach::Group& group) {
  const clusters::Cluster* cluster = destructibles_.cluster_of(group.body);
  const size_t first = throws_.size();
  double mass = 0;
  Vec3d sum;
  Mat3d spread;
  for (uint32_t i = group.items.first; i < group.items.end(); ++i) {
    const Reach::Item& item = reach_.item(i);
    const Vec3 offset = item.position - moment.frame.position;
    const float speed = charge.speed * closeness(charge, length(offset));
    if (speed == 0) continue;
    const Vec3 outward =
        length(offset) > 0 ? normalized(offset) : moment.frame.rotation * Vec3{0, 1, 0};
    throws_.push_back({group.body, cluster ? cluster->destructible : kNone, item.id, item.position,
                       speed * item.mass, outward, outward});
    if (!cluster) continue;
    const Mat3d turn(to_matrix(dynamics_.bodies.rotation[group.body]));
    const Mat3d inertia(owner_of(group.body).network->nodes[item.id].inertia);
    mass += item.mass;
    sum += Vec3d(offset) * item.mass;
    spread += Mat3d::outer(Vec3d(offset), Vec3d(offset)) * item.mass +
              turn * (Mat3d::identity() * (trace(inertia) / 2) - inertia) * transposed(turn);
  }
  if (mass == 0) return;
  const Mat3d thinness = inverse(spread - Mat3d::outer(sum, sum / mass));
  // Twice, so that even a piece that is nearly level with the charge picks a side.
  for (Throw& thrown : std::span(throws_).subspan(first))
    thrown.vent = Vec3(normalized(thinness * (thinness * Vec3d(thrown.outward))));
}

void Breaks::explode(const Moment& moment, const Explosion& charge) {
  const std::vector<uint32_t>& bodies = reach_.bodies(moment, true);
  throws_.clear();
  for (const Reach::Group& group : reach_.pieces(moment, bodies))
    plan_throws(moment, charge, group);

  // A bond counts from its near edge, so that coarse pieces come loose as far out as fine ones.
  const auto groups = reach_.bonds(moment, bodies);
  amounts_.clear();
  for (const Reach::Group& group : groups) {
    const auto bonds = owner_of(group.body).asset->collection.bonds();
    for (uint32_t i = group.items.first; i < group.items.end(); ++i) {
      const Reach::Item& bond = reach_.item(i);
      const float x = closeness(charge, length(bond.position - moment.frame.position) -
                                            std::sqrt(bonds[bond.id].area) / 2);
      amounts_.push_back(charge.pressure * x * x);
    }
  }
  overload(groups);

  for (const Throw& thrown : throws_) {
    const uint32_t body = thrown.destructible == kNone
                              ? thrown.body
                              : destructibles_.all()[thrown.destructible].pieces[thrown.piece].body;
    const Vec3 impulse =
        normalized(thrown.outward + thrown.vent * (body != thrown.body ? kVenting : 0)) *
        thrown.impulse;
    kick(dynamics_, body, impulse,
         cross(thrown.position - dynamics_.bodies.position[body], impulse));
  }
}

}  // namespace rubble::effects
