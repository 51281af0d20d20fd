#include "breaking/meeting.hpp"

#include <algorithm>

#include "breaking/impact.hpp"

namespace rubble::breaking {
namespace {

/// A press goes on until the surface is crushed firm, and its contact is this much stiffer.
constexpr float kFirm = 50;
/// No two faces are quite true, and a brittle one cannot crush to fit. So it lands on a low ridge,
/// which falls away by up to this share of its size, at one size's distance.
constexpr float kWarp = 0.05f;

float friction_of(const Body& body, uint32_t piece) {
  return body.is_cluster() ? body.cluster.network->nodes[piece].friction : body.friction;
}

}  // namespace

void Meeting::start(Parties parties, Load load) {
  parties_ = parties;
  load_ = load;
  contacts_.clear();
  pushes_.clear();
  crown_.reset();
}

Meeting::Contact Meeting::make_contact(const Touch& touch, float time) {
  Contact contact{.touch = touch};
  const Body &target = parties_[0]->body, &striker = parties_[1]->body;
  contact.shared_stiffness =
      contact_stiffness(target, striker, touch.pieces) * (load_ == Load::Press ? kFirm : 1);
  contact.stiffness = face_stiffness(target, striker, touch);
  contact.friction =
      std::sqrt(friction_of(target, touch.pieces[0]) * friction_of(striker, touch.pieces[1]));
  contact.sliding = target.velocity.at(touch.point - target.center_at(time)) -
                    striker.velocity.at(touch.point - striker.center_at(time));
  contact.coasting = dot(contact.sliding, touch.normal);
  for (int i = 0; i < 2; ++i) {
    const Body& body = parties_[i]->body;
    Lattice& lattice = parties_[i]->lattice;
    const Vec3 away = i == 0 ? -touch.normal : touch.normal;
    const Quat to_body = inverse(body.pose.rotation);
    const Vec3 arm = to_body * touch.arms[i] + lattice.offset_of(touch.pieces[i]);

    Side& side = contact.sides[i];
    side.piece = touch.pieces[i];
    side.node = lattice.touch(side.piece);
    side.normal = to_body * away;
    side.arm = arm;
    side.lever = cross(arm, side.normal);
    side.response = lattice.response(side.node, arm, side.normal);
    contact.inverse_mass +=
        dot(side.response.linear, side.normal) + dot(side.response.angular, side.lever);
  }
  return contact;
}

float Meeting::unevenness(const Touch& touch) const {
  const Body& target = parties_[0]->body;
  if (load_ != Load::Blow || !crown_) return 0;
  const Node& node = target.cluster.network->nodes[touch.pieces[0]];
  // The ridge runs from the first touch, and under the centre of mass.
  const Vec3 across = cross(target.center_at(0) - *crown_, touch.normal);
  if (!(length_squared(across) > 0)) return 0;
  const float aside = dot(touch.point - *crown_, across) / length(across);
  return kWarp * (1 - node.modulus / node.hardness) * aside * aside / length(target.bounds.size());
}

void Meeting::refresh(std::span<const Touch> touches, float time) {
  if (!crown_ && !touches.empty()) crown_ = std::ranges::max(touches, {}, &Touch::depth).point;
  old_contacts_.swap(contacts_);
  contacts_.clear();
  for (const Touch& touch : touches) {
    Contact contact = make_contact(touch, time);
    if (!(contact.inverse_mass > 0)) continue;
    const auto old =
        std::partition_point(old_contacts_.begin(), old_contacts_.end(),
                             [&](const Contact& c) { return c.touch.hulls < touch.hulls; });
    contact.excused = std::max(touch.depth, 0.0f);
    if (old != old_contacts_.end() && old->touch.hulls == touch.hulls) {
      contact.excused = std::min(contact.excused, old->excused);
      contact.push = old->push;
    }
    contact.depth = touch.depth - contact.excused - unevenness(touch);
    contacts_.push_back(contact);
  }
  std::sort(contacts_.begin(), contacts_.end(),
            [](const Contact& a, const Contact& b) { return a.touch.hulls < b.touch.hulls; });
}

float Meeting::closing_speed(const Contact& contact) const {
  float speed = contact.coasting;
  for (int i = 0; i < 2; ++i) {
    const Side& side = contact.sides[i];
    const Twist velocity = parties_[i]->lattice.velocity(side.node);
    speed -= dot(velocity.linear, side.normal) + dot(velocity.angular, side.lever);
  }
  return speed;
}

void Meeting::apply(Contact& contact, float impulse) {
  for (int i = 0; i < 2; ++i) {
    const Side& side = contact.sides[i];
    parties_[i]->lattice.add_velocity(
        side.node, {side.response.linear * impulse, side.response.angular * impulse});
    if (!contact.push) parties_[i]->struck.push_back(side.piece);
  }
  if (!contact.push) {
    contact.push = uint32_t(pushes_.size());
    pushes_.push_back({contact.touch, std::max(contact.coasting, 0.0f)});
  }
  pushes_[*contact.push].impulse += contact.touch.normal * impulse;
}

void Meeting::rub(const Contact& contact, float pushed) {
  const auto velocity_of = [&](int i) {
    const Side& side = contact.sides[i];
    return parties_[i]->body.pose.rotation * parties_[i]->lattice.velocity(side.node).at(side.arm);
  };
  Vec3 slip = contact.sliding + velocity_of(0) - velocity_of(1);
  slip -= contact.touch.normal * dot(slip, contact.touch.normal);
  const float speed = length(slip);
  if (!(speed > 0)) return;

  const Vec3 along = slip / speed;
  std::array<Twist, 2> responses;
  float inverse_mass = 0;
  for (int i = 0; i < 2; ++i) {
    const Side& side = contact.sides[i];
    const Vec3 direction = inverse(parties_[i]->body.pose.rotation) * (i == 0 ? -along : along);
    responses[i] = parties_[i]->lattice.response(side.node, side.arm, direction);
    inverse_mass += dot(responses[i].at(side.arm), direction);
  }
  const float impulse = std::min(speed / inverse_mass, contact.friction * pushed);
  for (int i = 0; i < 2; ++i)
    parties_[i]->lattice.add_velocity(contact.sides[i].node, responses[i] * impulse);
}

float Meeting::push(float dt) {
  float deepest = 0, shares = 0, total = 0;
  for (Contact& contact : contacts_) {
    contact.share = std::max(contact.depth + closing_speed(contact) * dt, 0.0f);
    deepest = std::max(deepest, contact.share);
    shares += contact.share;
  }
  for (Contact& contact : contacts_) {
    if (contact.share == 0) continue;
    const float too_fast = closing_speed(contact) + std::min(contact.depth, 0.0f) / dt;
    const float force =
        (contact.shared_stiffness * (deepest / shares) + contact.stiffness) * contact.share;
    const float impulse = std::min(too_fast / contact.inverse_mass, force * dt);
    if (!(impulse > 0)) continue;
    apply(contact, impulse);
    if (load_ == Load::Blow) rub(contact, impulse);
    total += impulse;
  }
  for (Contact& contact : contacts_) contact.depth += closing_speed(contact) * dt;
  return total;
}

}  // namespace rubble::breaking
