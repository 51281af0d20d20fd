// The impulses of a linkage's joints: a direct solve, repeated while limits and motors change over.
#include "joints/linkage.hpp"

namespace rubble::joints {
namespace {

/// A joint that has come apart closes by this share in a substep, at no more than this speed.
constexpr double kMending = 0.2, kMostMendingSpeed = 3;
constexpr int kMostRounds = 64;
/// A row that changes its mind this often is left as it is, so that rounds cannot go in circles.
constexpr int kMostReversals = 3;
/// As shares of a row's diagonal, were its bodies as heavy as the linkage's heaviest.
constexpr double kLoopSlack = 1e-5, kTreeSlack = 1e-10;
constexpr double kLeastSlack = 1e-13;

/// The speed, towards a limit that is `room` away, that is just allowed.
double speed_into(double room, double substep, bool pushing) {
  if (room >= 0) return room / substep;
  return pushing ? std::max(kMending * room / substep, -kMostMendingSpeed) : 0;
}

bool is_locked(const Coordinate& coordinate) {
  return coordinate.limit.low == coordinate.limit.high;
}

}  // namespace

double Linkage::speed_of(const Row& row) const {
  const Link &a = links_[members_[row.member].links[0]], &b = links_[members_[row.member].links[1]];
  return dot(row.linear, b.velocity - a.velocity) + dot(row.angular[0], a.spin) +
         dot(row.angular[1], b.spin);
}

/// The speed that one row gains from a unit impulse on the other.
double Linkage::coupling(const Row& first, const Row& second) const {
  double sum = 0;
  for (const int i : {0, 1}) {
    const uint32_t index = members_[first.member].links[i];
    for (const int j : {0, 1}) {
      if (index >= dynamic_count_ || index != members_[second.member].links[j]) continue;
      const Link& link = links_[index];
      sum += (i == j ? 1 : -1) * link.inverse_mass * dot(first.linear, second.linear) +
             dot(first.angular[i], link.response * second.angular[j]);
    }
  }
  return sum;
}

void Linkage::apply(Row& row, double impulse) {
  Member& member = members_[row.member];
  Link &a = links_[member.links[0]], &b = links_[member.links[1]];
  const Vec3d push = row.linear * impulse;
  a.velocity -= push * a.inverse_mass;
  b.velocity += push * b.inverse_mass;
  a.spin += a.response * row.angular[0] * impulse;
  b.spin += b.response * row.angular[1] * impulse;
  row.impulse += impulse;
  member.pull += push;
  member.impulse += push;
  member.moment += row.angular[1] * impulse - cross(member.ends[1].arm, push);
}

void Linkage::set_goals(bool pushing) {
  for (Row& row : rows_) {
    row.reversals = row.direction = 0;
    row.slowest = -speed_into(row.value - row.limit.low, substep_, pushing);
    row.fastest = speed_into(row.limit.high - row.value, substep_, pushing);
    if (is_locked(row)) {
      row.slowest = row.fastest = row.value < row.limit.low ? row.slowest : row.fastest;
      row.state = State::AtLow;
    }
    const Motor motor =
        row.kind == Coordinate::Kind::Axial ? members_[row.member].joint->options.motor : Motor{};
    row.goal = std::max(row.slowest, std::min<double>(motor.speed, row.fastest));
    row.most = motor.max_force * substep_;
    if (row.state == State::Forward && std::isinf(row.most)) row.state = State::Driven;
  }
}

void Linkage::factor() {
  for (Row& row : rows_) {
    const Member& member = members_[row.member];
    const bool solved = !member.joint->broken &&
                        (row.kind == Coordinate::Kind::Sway
                             ? member.sway.inertia > 0
                             : row.state != State::Forward && row.state != State::Backward);
    factored_ &= solved == row.solved;
    row.solved = solved;
  }
  if (factored_) return;
  factored_ = true;
  matrix_.factor([&](uint32_t i, uint32_t j) {
    Row& row = rows_[i];
    if (!row.solved || !rows_[j].solved) return 0.0;
    const double entry = coupling(row, rows_[j]);
    if (i != j) return entry;
    const Member& member = members_[row.member];
    const double lightness =
        (links_[member.links[0]].inverse_mass + links_[member.links[1]].inverse_mass) /
        least_inverse_mass_;
    row.slack = entry * std::max((has_loops_ ? kLoopSlack : kTreeSlack) / lightness, kLeastSlack);
    return entry + row.slack + (row.kind == Coordinate::Kind::Sway ? 1 / member.sway.inertia : 0);
  });
}

double Linkage::response(uint32_t body, Vec3d point, Vec3d direction) {
  double response = 0;
  for (Link& link : links_) {
    link.velocity = link.spin = {};
    if (link.body != body) continue;
    const Vec3d lever = cross(point - link.position, direction);
    link.velocity = direction * link.inverse_mass;
    link.spin = link.response * lever;
    response = link.inverse_mass + dot(lever, link.spin);
  }
  // A motor of finite force gives way to a blow, as does a limit that would have to pull.
  for (bool released = true; released;) {
    factor();
    for (size_t i = 0; i < rows_.size(); ++i)
      impulses_[i] = rows_[i].solved ? speed_of(rows_[i]) : 0;
    matrix_.solve(impulses_);
    released = false;
    for (size_t i = 0; i < rows_.size(); ++i) {
      Row& row = rows_[i];
      if (!row.solved || is_locked(row) || row.kind == Coordinate::Kind::Sway ||
          std::isinf(row.most))
        continue;
      if (row.state != State::Driven && (row.state == State::AtLow) == (impulses_[i] <= 0))
        continue;
      row.state = State::Forward;
      released = true;
    }
  }
  for (size_t i = 0; i < rows_.size(); ++i)
    if (rows_[i].solved) response -= impulses_[i] * speed_of(rows_[i]);
  return response;
}

void Linkage::solve_linear(bool pushing) {
  factor();
  const auto drag_on = [](const Link& link) {
    return (link.flywheel.velocity - link.spin) * link.flywheel.inertia;
  };
  if (pushing)
    for (Link& link : links()) link.spin += link.response * (drag_on(link) - link.drag);
  for (Row& row : rows_) {
    if (row.solved) continue;
    const double motor = row.state == State::Forward ? row.most : -row.most;
    apply(row, (members_[row.member].joint->broken ? 0 : motor) - row.impulse);
  }

  for (size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    const Flywheel& sway = members_[row.member].sway;
    if (!row.solved || (row.kind == Coordinate::Kind::Sway && !pushing)) {
      impulses_[i] = 0;
    } else if (row.kind == Coordinate::Kind::Sway) {
      impulses_[i] = dot(sway.velocity, row.linear) - row.impulse / sway.inertia - speed_of(row);
    } else {
      const double goal = row.state == State::AtLow    ? row.slowest
                          : row.state == State::AtHigh ? row.fastest
                                                       : row.goal;
      impulses_[i] = goal - row.bend - speed_of(row);
    }
  }
  matrix_.solve(impulses_);
  if (has_loops_) {
    // Redundant rows that disagree would fight with great impulses that move nothing. Those are
    // just what the slack bears, so this takes them out, and leaves the load evenly shared.
    for (size_t i = 0; i < rows_.size(); ++i) excess_[i] = impulses_[i] * rows_[i].slack;
    matrix_.solve(excess_);
  }
  for (size_t i = 0; i < rows_.size(); ++i)
    if (rows_[i].solved) apply(rows_[i], impulses_[i] - excess_[i]);
  for (Link& link : links()) link.drag = drag_on(link);
}

bool Linkage::revise_states() {
  bool changed = false;
  for (Row& row : rows_) {
    if (is_locked(row) || row.kind == Coordinate::Kind::Sway || members_[row.member].joint->broken)
      continue;
    const double speed = speed_of(row) + row.bend;
    const bool motor = row.most > 0;
    State next = row.state;
    switch (row.state) {
      case State::AtLow:
        if (row.impulse < row.most) next = motor ? State::Driven : State::Forward;
        break;
      case State::AtHigh:
        if (row.impulse > -row.most) next = motor ? State::Driven : State::Backward;
        break;
      case State::Driven:
        if (row.impulse > row.most) next = row.goal > row.slowest ? State::Forward : State::AtLow;
        if (row.impulse < -row.most)
          next = row.goal < row.fastest ? State::Backward : State::AtHigh;
        break;
      case State::Forward:
      case State::Backward:
        if (motor && (row.state == State::Forward ? speed > row.goal : speed < row.goal))
          next = State::Driven;
        else if (speed < row.slowest)
          next = State::AtLow;
        else if (speed > row.fastest)
          next = State::AtHigh;
        break;
    }
    // A row that cannot decide ends at its limit, or else with no more than its motor's force.
    const bool may_rest =
        row.state != State::Driven && next != State::AtLow && next != State::AtHigh;
    if (next == row.state || (row.reversals >= kMostReversals && may_rest)) continue;
    const int direction = next > row.state ? 1 : -1;
    row.reversals += direction == -row.direction;
    row.direction = direction;
    row.state = next;
    changed = true;
  }
  return changed;
}

/// In mid-step, so that a weak joint does not first stop what breaks it.
bool Linkage::break_weakest() {
  Joint* weakest = nullptr;
  double worst = 1;
  for (const Member& member : members_) {
    const JointOptions& options = member.joint->options;
    const double strain = std::max(length(member.impulse) / (options.break_force * dt_),
                                   length(member.moment) / (options.break_torque * dt_));
    if (member.joint->broken || !(strain > worst)) continue;
    worst = strain;
    weakest = member.joint;
  }
  if (weakest) weakest->broken = true;
  return weakest != nullptr;
}

void Linkage::solve(bool pushing) {
  set_goals(pushing);
  for (int round = 0; round < kMostRounds; ++round) {
    solve_linear(pushing);
    if (!revise_states() && !(pushing && steady(true)) && !break_weakest()) return;
  }
}

}  // namespace rubble::joints
