#include "standing/loading.hpp"

#include <algorithm>

namespace rubble::standing {
namespace {

/// The share by which a load may change unnoticed.
constexpr float kSlack = 0.02f;
/// The rigid solver's forces on supports wander, and matter only through their sum.
constexpr float kSupportSlack = 0.25f;

/// No less than the stress of any force and moment of these sizes; Pa.
float stress_bound(const Bond& bond, float force, float moment) {
  const float sum = trace(bond.spread);
  const float least_spread = (sum * sum - trace(bond.spread * bond.spread)) / (2 * sum);
  return (force + moment * std::sqrt(3 / least_spread)) / bond.area;
}

}  // namespace

void Likeness::assign(const Loading& loading, const breaking::Network& network) {
  gravity_ = loading.gravity;
  anchors_ = loading.anchors;
  grounded_.clear();
  sums_.clear();
  for (const Push& push : loading.pushes) order_.emplace_back(push.piece, uint32_t(order_.size()));
  std::sort(order_.begin(), order_.end());
  for (const auto& [piece, index] : order_) {
    const Push& push = loading.pushes[index];
    if (push.is_support() && !anchors_.empty()) grounded_.push_back(piece);
    if (sums_.empty() || sums_.back().piece != piece) sums_.push_back({piece});
    Sum& sum = sums_.back();
    sum.force += push.force;
    sum.torque += push.torque + cross(push.point - network.nodes[piece].center, push.force);
    sum.slack += (push.is_support() ? kSupportSlack : kSlack) *
                 (length(push.force) + length(push.torque) / network.nodes[piece].radius);
  }
  order_.clear();
}

bool Likeness::matches(const Likeness& other, const breaking::Network& network) const {
  const float gravity_slack = kSlack * length(gravity_);
  if (length(gravity_ - other.gravity_) > gravity_slack || anchors_ != other.anchors_ ||
      grounded_ != other.grounded_)
    return false;
  for (auto a = sums_.begin(), b = other.sums_.begin();
       a != sums_.end() || b != other.sums_.end();) {
    const uint32_t piece =
        std::min(a == sums_.end() ? ~0u : a->piece, b == other.sums_.end() ? ~0u : b->piece);
    const Sum mine = a != sums_.end() && a->piece == piece ? *a++ : Sum{};
    const Sum theirs = b != other.sums_.end() && b->piece == piece ? *b++ : Sum{};
    const breaking::Node& node = network.nodes[piece];
    const float slack = std::min(mine.slack, theirs.slack) + gravity_slack * node.mass;
    if (length(mine.force - theirs.force) > slack ||
        length(mine.torque - theirs.torque) > slack * node.radius)
      return false;
  }
  return true;
}

bool SafetyCheck::is_surely_safe(const clusters::Destructible& owner,
                                 const clusters::Cluster& cluster, const Loading& loading) {
  // Weight alone strains no free body, so the pushes bound all that can cross a section.
  float force = 0, moment = 0;
  for (const Push& push : loading.pushes) {
    force += length(push.force);
    moment += length(push.torque);
  }
  moment += force * length(cluster.bounds.size());

  reached_.assign(cluster.pieces.size(), false);
  held_.assign(1, cluster.pieces[0]);
  reached_[0] = true;
  for (size_t next = 0; next < held_.size(); ++next)
    for (const clusters::Asset::Link& link : owner.asset->links_of(held_[next])) {
      if (owner.broken[link.bond] || reached_[owner.pieces[link.piece].slot]) continue;
      const breaking::Fabric::Seam& seam = owner.fabric->seams[link.bond];
      const float strength =
          std::min({seam.tension, seam.shear, seam.compression}) * (1 - owner.damage_of(link.bond));
      if (!(stress_bound(owner.asset->collection.bonds()[link.bond], force, moment) < strength))
        continue;
      reached_[owner.pieces[link.piece].slot] = true;
      held_.push_back(link.piece);
    }
  return held_.size() == cluster.pieces.size();
}

}  // namespace rubble::standing
