#include "impacts/ghosts.hpp"

#include <algorithm>
#include <utility>

#include "breaking/impact.hpp"

namespace rubble::impacts {
namespace {

using clusters::Cluster;
using dynamics::Contact;

/// Calls visit(body, other) for both ends of a contact.
template <class Visit>
void both_ways(const Contact& contact, const Visit& visit) {
  visit(contact.body_a, contact.body_b);
  visit(contact.body_b, contact.body_a);
}

bool ray_meets(const Bounds& box, Vec3 start, Vec3 direction) {
  float enter = 0, leave = Bounds::kFar;
  for (int axis = 0; axis < 3; ++axis) {
    const float low = box.low[axis] - start[axis], high = box.high[axis] - start[axis];
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    enter = std::max(enter, std::min(low / direction[axis], high / direction[axis]));
    leave = std::min(leave, std::max(low / direction[axis], high / direction[axis]));
  }
  return enter <= leave;
}

}  // namespace

void Ghosts::let_pass(uint32_t striker, uint32_t target, Vec3 path, float time) {
  const Cluster& struck = *destructibles_.cluster_of(target);
  if (const Passage* old = passage(striker, target)) {
    // Hitting its own debris changes neither the striker's path nor what it is going through.
    if (const Cluster* known = target_of(*old); known && known->volume > struck.volume) {
      target = old->target;
      path = old->path;
    }
    passages_.erase(passages_.begin() + (old - passages_.data()));
  }
  passages_.push_back({striker, dynamics_.bodies.generation[striker], target,
                       destructibles_.all().id_at(struck.destructible), path, time});
  roles_.resize(dynamics_.bodies.slot_count());
  roles_[striker].passing = true;
}

void Ghosts::let_out(uint32_t fragment) {
  roles_.resize(dynamics_.bodies.slot_count());
  if (!std::exchange(roles_[fragment].leaving, true)) leavers_.push_back(fragment);
}

void Ghosts::let_fold(uint32_t part) {
  let_out(part);
  roles_[part].folding = true;
}

const Ghosts::Passage* Ghosts::passage(uint32_t striker, uint32_t body) const {
  if (striker >= roles_.size() || !roles_[striker].passing) return nullptr;
  const Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster) return nullptr;
  const DestructibleId id = destructibles_.all().id_at(cluster->destructible);
  for (const Passage& passage : passages_)
    if (passage.striker == striker && passage.destructible == id) return &passage;
  return nullptr;
}

bool Ghosts::ignores(uint32_t fragment, uint32_t body) const {
  if (!roles_[fragment].leaving) return false;
  const Cluster *small = destructibles_.cluster_of(fragment),
                *big = destructibles_.cluster_of(body);
  return small && big && small->destructible == big->destructible && big->pieces.size() > 1 &&
         (big->volume > kRemainderRatio * small->volume ||
          (roles_[fragment].folding && roles_[body].folding));
}

bool Ghosts::passes(uint32_t striker, uint32_t body) const {
  // An anchored piece on its own can neither break nor give way.
  return passage(striker, body) &&
         (dynamics_.bodies.is_dynamic(body) || destructibles_.cluster_of(body)->pieces.size() > 1);
}

const Cluster* Ghosts::target_of(const Passage& passage) const {
  const Cluster* cluster = destructibles_.cluster_of(passage.target);
  return cluster && destructibles_.all().id_at(cluster->destructible) == passage.destructible
             ? cluster
             : nullptr;
}

bool Ghosts::goes_on(const Passage& passage) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const Cluster* target = target_of(passage);
  if (!target || bodies.generation[passage.striker] != passage.generation) return false;
  const Vec3 center = bodies.position[passage.striker];
  const Vec3 velocity =
      bodies.velocity[passage.striker] - bodies.velocity_at(passage.target, center);
  if (!(dot(velocity, passage.path) >
        piercing_speed(*destructibles_.all()[target->destructible].network)))
    return false;
  const Transform into_target = inverse(bodies.frame(passage.target));
  const Bounds reach =
      target->bounds.grown(bodies.turning_radius[passage.striker] + bodies.grain[passage.striker]);
  return ray_meets(reach, into_target * center, into_target.rotation * velocity);
}

void Ghosts::end_passages() {
  for (const Passage& passage : passages_) roles_[passage.striker].passing = false;
  std::erase_if(passages_, [&](const Passage& passage) { return !goes_on(passage); });
  for (const Passage& passage : passages_) roles_[passage.striker].passing = true;
}

void Ghosts::end_departures() {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const size_t count = leavers_.size();
  for (const Contact& contact : dynamics_.contacts)
    both_ways(contact, [&](uint32_t fragment, uint32_t body) {
      if (!ignores(fragment, body)) return;
      const dynamics::Pair& pair = dynamics_.pairs.pairs[contact.pair];
      const Vec3 velocity =
          bodies.velocity[fragment] - bodies.velocity_at(body, bodies.position[fragment]);
      if (pair.gap < bodies.grain[fragment] && length(velocity) > kLeavingSpeed)
        leavers_.push_back(fragment);
    });

  for (size_t i = 0; i < count; ++i) roles_[leavers_[i]].leaving = false;
  size_t kept = count;
  for (size_t i = count; i < leavers_.size(); ++i)
    if (!std::exchange(roles_[leavers_[i]].leaving, true)) leavers_[kept++] = leavers_[i];
  leavers_.resize(kept);
  for (size_t i = 0; i < count; ++i) roles_[leavers_[i]].folding &= roles_[leavers_[i]].leaving;
  leavers_.erase(leavers_.begin(), leavers_.begin() + std::ptrdiff_t(count));
}

void Ghosts::start_step() {
  for (Passage& passage : passages_) passage.time = 0;
}

void Ghosts::update() {
  roles_.resize(dynamics_.bodies.slot_count());
  if (!passages_.empty()) end_passages();
  if (!leavers_.empty()) end_departures();
  const bool any = !passages_.empty() || !leavers_.empty();
  for (Contact& contact : dynamics_.contacts) {
    const uint32_t a = contact.body_a, b = contact.body_b;
    const bool ghost = any && (ignores(a, b) || ignores(b, a) || passes(a, b) || passes(b, a));
    if (ghost != contact.ghost) dynamics_.set_ghost(contact, ghost);
  }
}

}  // namespace rubble::impacts
