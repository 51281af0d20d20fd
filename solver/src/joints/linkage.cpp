#include "joints/linkage.hpp"

#include "dynamics/free_motion.hpp"

namespace rubble::joints {
namespace {

constexpr int kMostBendings = 5;
/// Bends are known well enough once they change by less than this share, plus this speed.
constexpr double kBendShare = 0.01, kBendSpeed = 1e-4;
/// A flywheel holds the square of a flutter's radians in a substep to 1. Beyond 4 it would grow.
constexpr double kMostFlutter = 2;

dynamics::Spinning turned(const Linkage::Link& link, double time) {
  return dynamics::tumble({link.rotation, Vec3(link.spin)}, link.local_inverse_inertia,
                          float(time));
}

}  // namespace

void Linkage::load(const dynamics::Bodies& bodies, float dt, float substep) {
  dt_ = dt;
  substep_ = substep;
  for (Link& link : links_) {
    if (link.body == dynamics::kNone) continue;
    link.position = Vec3d(bodies.position[link.body]);
    link.local_center = Vec3d(bodies.local_center[link.body]);
    link.rotation = bodies.rotation[link.body];
    link.velocity = Vec3d(bodies.velocity[link.body]);
    link.spin = Vec3d(bodies.angular_velocity[link.body]);
    link.inverse_mass = bodies.inverse_mass[link.body] * link.mobility;
    link.local_inverse_inertia = bodies.inverse_inertia[link.body] * link.mobility;
  }
  least_inverse_mass_ = links_[0].inverse_mass;
  for (const Link& link : links())
    least_inverse_mass_ = std::min(least_inverse_mass_, link.inverse_mass);
  for (Member& member : members_) member.impulse = member.moment = member.pull = {};
  linearize();
}

void Linkage::linearize() {
  for (Link& link : links_) {
    link.next_position = link.position;
    link.next_rotation = matrix_of(link.rotation);
    link.inverse_inertia =
        link.next_rotation * Mat3d(link.local_inverse_inertia) * transposed(link.next_rotation);
  }
  for (Member& member : members_) {
    const auto& [a, b] = member.ends = {end_of(member, 0), end_of(member, 1)};
    Joint& joint = *member.joint;
    joint.position = axial_coordinate(joint, a, b, joint.position).value;
    const Coordinates found = coordinates_of(joint, a, b, a.axes, joint.position);
    for (uint32_t i = 0; i < found.count; ++i)
      static_cast<Coordinate&>(rows_[member.rows.first + i]) = found.all[i];
  }
  steady(false);
}

End Linkage::end_of(const Member& member, int side) const {
  const Link& link = links_[member.links[side]];
  return place(member.joint->mounts[side], link.local_center, link.next_position,
               link.next_rotation);
}

double Linkage::expected_position(const Member& member) const {
  const Joint& joint = *member.joint;
  const Vec3d spin = links_[member.links[1]].spin - links_[member.links[0]].spin;
  const bool hinge = std::holds_alternative<HingeJoint>(joint.options.type);
  return joint.position + (hinge ? dot(spin, member.ends[0].axes.z) * substep_ : 0);
}

double Linkage::measure_bends() {
  for (Link& link : links_) {
    link.next_position = link.position + link.velocity * substep_;
    link.next_rotation = matrix_of(turned(link, substep_).rotation);
  }
  double change = 0;
  for (const Member& member : members_) {
    const Coordinates next = coordinates_of(*member.joint, end_of(member, 0), end_of(member, 1),
                                            member.ends[0].axes, expected_position(member));
    for (uint32_t i = 0; i < next.count; ++i) {
      Row& row = rows_[member.rows.first + i];
      if (row.kind == Coordinate::Kind::Sway || member.joint->broken) continue;
      row.last_bend = row.bend;
      row.bend = (next.all[i].value - row.value) / substep_ - speed_of(row);
      if (row.solved) change = std::max(change, std::abs(row.bend - row.last_bend));
    }
  }
  return change;
}

double Linkage::nimbleness(const Member& member, int side) const {
  const auto across_arm = [&](int end) {
    const Mat3d& w = links_[member.links[end]].inverse_inertia;
    const Vec3d along = normalized(member.ends[end].arm);
    return (trace(w) - dot(along, w * along)) / 2;
  };
  // To turn, it must swing about the anchor or drag the other link's end aside.
  const double give = links_[member.links[0]].inverse_mass + links_[member.links[1]].inverse_mass +
                      across_arm(1 - side) * length_squared(member.ends[1 - side].arm);
  const double own = across_arm(side);
  return own / (1 + own * length_squared(member.ends[side].arm) / give);
}

bool Linkage::steady(bool only_if_short) {
  // Stiffness is scaled by the substep squared, which makes it an inertia; flutter is its ratio to
  // the link's own.
  const auto pull_of = [&](const Member& member) {
    return member.joint->broken
               ? 0
               : substep_ * std::max(member.tension * substep_, length(member.pull));
  };
  const auto needed = [](double stiffness, double flutter) {
    return flutter > 1 ? stiffness * (1 - 1 / flutter) : 0;
  };
  bool is_short = false;
  const auto fit = [&](Flywheel& flywheel, double stiffness, double flutter) {
    const bool lacks = flutter > kMostFlutter &&
                       stiffness > kMostFlutter * (flywheel.inertia + stiffness / flutter);
    if (lacks || !only_if_short) flywheel.resize(needed(stiffness, flutter));
    is_short |= lacks;
  };

  for (Link& link : links_) link.stiffness = link.flutter = 0;
  for (Member& member : members_) {
    const double pull = pull_of(member);
    for (const int side : {0, 1}) {
      Link& link = links_[member.links[side]];
      const double stiffness = pull * length(member.ends[side].arm);
      link.stiffness += stiffness;
      link.flutter += stiffness * nimbleness(member, side);
    }
    const Row& first = rows_[member.rows.first];
    if (first.kind != Coordinate::Kind::Sway) continue;
    // Twice over, as a bead has a string on either side.
    const double stiffness = 2 * pull / std::max(member.joint->position, 1e-4);
    fit(member.sway, stiffness,
        stiffness * (links_[member.links[0]].inverse_mass + links_[member.links[1]].inverse_mass));
  }
  for (Link& link : links()) fit(link.flywheel, link.stiffness, link.flutter);
  if (only_if_short && !is_short) return false;

  for (Link& link : links())
    link.response = link.inverse_inertia *
                    inverse(Mat3d::identity() + link.inverse_inertia * link.flywheel.inertia);
  factored_ = false;
  return true;
}

void Linkage::begin() {
  for (Link& link : links()) link.drag = {};
  for (Member& member : members_) member.pull = {};
  for (Row& row : rows_) row.impulse = row.bend = 0;
}

void Linkage::push() {
  solve(true);
  double first_change = 0, last_change = kUnlimited;
  for (int i = 0; i < kMostBendings; ++i) {
    const double change = measure_bends();
    if (i == 0) first_change = change;
    if (!(change < last_change)) {
      // No impulses along the present directions will do. Later substeps close what this leaves.
      for (Row& row : rows_) row.bend = 0;
      return solve(true);
    }
    solve(true);
    if (change < kBendShare * first_change + kBendSpeed) return;
    last_change = change;
  }
}

void Linkage::move() {
  for (Member& member : members_) {
    member.joint->position = expected_position(member);
    if (member.sway.inertia == 0) continue;
    const Row &u = rows_[member.rows.first], &v = rows_[member.rows.first + 1];
    member.sway.follow(u.linear * speed_of(u) + v.linear * speed_of(v));
  }
  for (Link& link : links_) {
    link.flywheel.follow(link.spin);
    const dynamics::Spinning next = turned(link, substep_);
    link.position += link.velocity * substep_;
    link.rotation = next.rotation;
    link.spin = Vec3d(next.spin);
  }
  linearize();
}

void Linkage::relax() {
  for (Row& row : rows_) row.bend = 0;
  solve(false);
  for (Member& member : members_) member.tension = length(member.pull) / substep_;
}

void Linkage::unload(dynamics::Bodies& bodies) {
  for (const Link& link : links()) {
    bodies.position[link.body] = Vec3(link.position);
    bodies.rotation[link.body] = link.rotation;
  }
  for (const Member& member : members_) {
    member.joint->force = member.impulse / dt_;
    member.joint->torque = member.moment / dt_;
  }
}

}  // namespace rubble::joints
