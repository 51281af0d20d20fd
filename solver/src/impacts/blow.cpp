#include "impacts/blow.hpp"

#include "breaking/impact.hpp"
#include "impacts/describe.hpp"

namespace rubble::impacts {

using breaking::Twist;

void Blow::describe_all(std::span<const uint32_t> bodies, float time) {
  described_.clear();
  parties_.resize(std::max(parties_.size(), bodies.size()));
  for (size_t i = 0; i < bodies.size(); ++i) {
    described_.push_back(describe(bodies[i], dynamics_, destructibles_, time));
    parties_[i].body = bodies[i];
  }
}

void Blow::run(std::span<const uint32_t> bodies, float time, breaking::Load load) {
  describe_all(bodies, time);
  if (load == breaking::Load::Passage)
    described_[1].slack = passing_slack(described_[0], described_[1]);
  wave_.run(described_, load_ = load);
  slowing_ = 1;
}

void Blow::press(std::span<const uint32_t> bodies, float speed) {
  describe_all(bodies, 0);
  const float haste = std::max(described_[0].cluster.network->crushing_speed / speed, 1.0f);
  described_[0].velocity = {};  // It is held, whatever the rigid solver made of the squeeze.
  for (breaking::Body& body : described_) body.velocity = body.velocity * haste;
  wave_.run(described_, load_ = breaking::Load::Press);
  slowing_ = 1 / haste;
}

/// The wave lists them in the order of each cluster's pieces, which a split changes.
void Blow::keep_velocities() {
  for (size_t i = 0; i < described_.size(); ++i) {
    const breaking::Cluster& cluster = described_[i].cluster;
    const std::span<const Twist> velocities = wave_.velocities(i);
    std::vector<Twist>& kept = parties_[i].velocities;
    kept.resize(std::max(kept.size(), cluster.network ? cluster.network->nodes.size() : 1));
    for (size_t row = 0; row < velocities.size(); ++row)
      kept[cluster.network ? cluster.pieces[row] : 0] = velocities[row] * slowing_;
  }
}

/// Wear alone breaks nothing: a bond that it would finish has broken in the wave.
void Blow::wear_out(size_t party) {
  wave_.list_wear(party, wear_);
  if (wear_.empty()) return;
  harms_.clear();
  for (const auto [bond, damage] : wear_) harms_.push_back({bond, damage});
  destructibles_.harm_bonds(parties_[party].body, harms_, BreakCause::Impact);
}

bool Blow::crack() {
  if (did_damage() || load_ == breaking::Load::Passage) keep_velocities();
  parts_.clear();
  for (size_t i = 0; i < described_.size(); ++i) {
    Party& party = parties_[i];
    party.parts.first = uint32_t(parts_.size());
    wear_out(i);
    if (wave_.breaks(i).empty()) {
      parts_.push_back(party.body);
    } else {
      const auto parts =
          destructibles_.break_bonds(party.body, wave_.breaks(i), BreakCause::Impact);
      parts_.insert(parts_.end(), parts.begin(), parts.end());
    }
    party.parts.count = uint32_t(parts_.size()) - party.parts.first;
  }
  return parts_.size() > described_.size();
}

bool Blow::did_damage() const {
  for (size_t i = 0; i < described_.size(); ++i)
    if (!wave_.breaks(i).empty()) return true;
  return false;
}

void Blow::report_contacts() {
  const uint32_t target = parties_[0].body;
  const auto collider_of = [&](uint32_t body, uint32_t hull) {
    return dynamics_.bodies.compound[body].first_collider + hull;
  };
  for (size_t i = 1; i < described_.size(); ++i) {
    const uint32_t other = parties_[i].body;
    for (const auto& [touch, speed, impulse] : wave_.pushes(i)) {
      if (impulse == Vec3{}) continue;
      events_.add({target, other},
                  {collider_of(target, touch.hulls[0]), collider_of(other, touch.hulls[1])},
                  {.position = described_[0].center_at(0) + touch.point,
                   .normal = normalized(impulse),
                   .impulse = length(impulse) * slowing_,
                   .speed = speed * slowing_});
    }
  }
}

void Blow::hand_over() {
  report_contacts();
  dynamics::Bodies& bodies = dynamics_.bodies;
  for (size_t i = 0; i < described_.size(); ++i) {
    const Party& party = parties_[i];
    const Quat into_body = inverse(described_[i].pose.rotation);
    for (const uint32_t part : party.parts.of(parts_)) {
      if (!bodies.is_dynamic(part)) continue;
      dynamics_.wake(part);
      Twist velocity = party.velocities[0];
      if (const clusters::Cluster* cluster = destructibles_.cluster_of(part))
        velocity = rigid_velocity(*described_[i].cluster.network, cluster->pieces, party.velocities,
                                  into_body, part);
      else
        velocity.angular = into_body * velocity.angular;
      bodies.velocity[part] = velocity.linear;
      bodies.angular_velocity[part] = bodies.rotation[part] * velocity.angular;
    }
  }
}

Twist Blow::rigid_velocity(const breaking::Network& network, std::span<const uint32_t> pieces,
                           std::span<const Twist> velocities, Quat into_body, uint32_t part) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  double mass = 0;
  Vec3d momentum;
  for (const uint32_t piece : pieces) {
    mass += network.nodes[piece].mass;
    momentum += Vec3d(velocities[piece].linear) * network.nodes[piece].mass;
  }
  const Vec3 linear(momentum / mass);

  Vec3d angular_momentum;
  for (const uint32_t piece : pieces) {
    const breaking::Node& node = network.nodes[piece];
    angular_momentum += Vec3d(cross(node.center - bodies.local_center[part],
                                    into_body * (velocities[piece].linear - linear) * node.mass) +
                              node.inertia * (into_body * velocities[piece].angular));
  }
  return {linear, Vec3(Mat3d(bodies.inverse_inertia[part]) * angular_momentum)};
}

}  // namespace rubble::impacts
