#include "dynamics/broad_phase.hpp"

#include <algorithm>
#include <utility>

namespace rubble::dynamics {
namespace {

using collision::operator+;

constexpr size_t kSearchesPerRun = 64;
/// How many steps of its present motion a body's leash allows for.
constexpr float kStepsAhead = 2.5f;
/// Each collider of a fast cluster would pair with all that is in its way, so that is looked at for
/// fewer steps: the next, and as many more as take it this many of its radii.
constexpr float kRadiiAhead = 2;
/// The longest sweep, in radians, that is nearly straight, and how much of it a body may stray by.
constexpr float kLongestSweep = 0.25f, kStray = 0.15f;
/// Up to this many colliders, looking at each is quicker than searching the hierarchy.
constexpr size_t kFewColliders = 24;
constexpr Bounds kEverywhere{{-Bounds::kFar, -Bounds::kFar, -Bounds::kFar},
                             {Bounds::kFar, Bounds::kFar, Bounds::kFar}};

Bounds common(const Bounds& a, const Bounds& b) { return {max(a.low, b.low), min(a.high, b.high)}; }

/// Bounds::overlaps, without branches.
int overlap(const Bounds& a, const Bounds& b) {
  const Vec3 room = min(a.high, b.high) - max(a.low, b.low);
  return std::min({room.x, room.y, room.z}) >= 0;
}

Vec3 step_velocity(uint32_t body, const Bodies& bodies, float dt) {
  return bodies.is_awake(body) ? bodies.velocity[body] + bodies.acceleration[body] * dt : Vec3{};
}

/// In one step, as a rotation vector.
Vec3 step_turn(uint32_t body, const Bodies& bodies, float dt) {
  return (bodies.angular_velocity[body] + bodies.angular_acceleration[body] * dt) * dt;
}

/// From the line between the origin and `end`.
float distance_from(Vec3 end, Vec3 point) {
  return length(point - end * std::clamp(dot(point, end) / length_squared(end), 0.0f, 1.0f));
}

bool is_plane(uint32_t body, const Bodies& bodies) { return bodies.grain[body] == Bounds::kFar; }

inline void place(uint32_t collider, uint32_t body, const Bodies& bodies,
                  const Colliders& colliders, float dt, ColliderState& state) {
  const Vec3 spin = bodies.angular_velocity[body];
  const Vec3 arm =
      bodies.rotation[body] * (colliders.info[collider].offset - bodies.local_center[body]);
  state.position = bodies.position[body] + arm;
  state.rotation = bodies.rotation[body];
  state.velocity = step_velocity(body, bodies, dt) + cross(spin, arm);
  state.angular_velocity = spin;
}

bool is_placed(uint32_t body, const Bodies& bodies, const Colliders& colliders, float dt) {
  const uint32_t collider = bodies.colliders_of(body)[0];
  ColliderState state = colliders.state[collider];
  place(collider, body, bodies, colliders, dt, state);
  return state == colliders.state[collider];
}

}  // namespace

bool may_meet(uint32_t a, uint32_t b, const Colliders& colliders) {
  const Bounds& box = colliders.bounds[b];
  if (!colliders.bounds[a].overlaps(box)) return false;
  if (box == kEverywhere) return colliders.bounds[a] != kEverywhere && may_meet(b, a, colliders);
  if (colliders.bounds[a] != kEverywhere) return true;
  const ColliderState& plane = colliders.state[a];
  const Vec3 up = plane.rotation * Vec3{0, 1, 0};
  return plane.velocity != Vec3{} || plane.angular_velocity != Vec3{} ||
         dot(up, box.center() - plane.position) <= dot(abs(up), box.size() * 0.5f);
}

void BroadPhase::invalidate(uint32_t body) {
  if (body >= leashes_.size()) {
    leashes_.resize(body + 1);
    paired_bounds_.resize(body + 1);
    stale_.resize(body + 1);
  }
  paired_bounds_[body] = {};
  if (!std::exchange(stale_[body], true)) invalid_.push_back(body);
}

void BroadPhase::remove(uint32_t body) {
  index_.remove(body);
  std::erase(planes_, body);
}

bool BroadPhase::holds(uint32_t body, const Bodies& bodies, float dt) const {
  const Leash& leash = leashes_[body];
  const Vec3 now = bodies.position[body], next = now + step_velocity(body, bodies, dt) * dt;
  if (!leash.range.contains({min(now, next), max(now, next)})) return false;
  const float radius = bodies.turning_radius[body];
  const Vec3 coming = step_turn(body, bodies, dt);
  if (leash.sweep == Vec3{}) {
    const float turned = turn_distance(leash.rotation, bodies.rotation[body]) + length(coming);
    return std::min(turned, 2.0f) * radius <= leash.slack;
  }
  const Quat turn = bodies.rotation[body] * inverse(leash.rotation);
  const Vec3 done = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -2.0f : 2.0f);
  return std::max(distance_from(leash.sweep, done), distance_from(leash.sweep, done + coming)) *
             radius <=
         leash.stray;
}

void BroadPhase::refit(uint32_t body, const Bodies& bodies, Colliders& colliders,
                       const StepContext& context) {
  Leash& leash = leashes_[body];
  if (is_plane(body, bodies)) {
    leash.bounds = colliders.bounds[bodies.colliders_of(body)[0]] = kEverywhere;
    return;
  }
  const float margin = contact_margin(bodies.grain[body]),
              play = bodies.is_awake(body) ? 1.5f * margin : 0;
  const Vec3 now = bodies.position[body], spin = step_turn(body, bodies, context.dt);
  const Vec3 travel = step_velocity(body, bodies, context.dt) * context.dt;
  const float radius = bodies.turning_radius[body], swing = length(spin) * radius;
  const bool is_large = bodies.colliders_of(body).size() > kFewColliders;
  const float room = kRadiiAhead * bodies.grain[body], pace = length(travel) + swing;
  const float steps = is_large && room < (kStepsAhead - 1) * pace ? 1 + room / pace : kStepsAhead;

  leash.range = Bounds{min(now, now + travel * steps), max(now, now + travel * steps)}.grown(play);
  leash.rotation = bodies.rotation[body];
  const bool sweeps = is_large && steps * swing > play && steps * length(spin) < kLongestSweep;
  leash.sweep = sweeps ? spin * steps : Vec3{};
  leash.stray = std::min(play + (sweeps ? kStray : 1) * steps * swing, 2 * radius);
  const float angle = length(leash.sweep), bend = 0.6f * angle * angle;
  leash.slack = leash.stray + (angle + bend) * radius;
  leash.bounds = {};

  const Mat3 turn = to_matrix(leash.rotation);
  for (const uint32_t collider : bodies.colliders_of(body)) {
    const Collider& info = colliders.info[collider];
    const Vec3 arm = turn * (info.offset - bodies.local_center[body]);
    Bounds turned = bounds_of(*info.geometry, turn, *context.hull_kernels) + arm;
    if (is_large && radius > 0) {
      const float own = colliders.state[collider].turning_radius, out = length(arm) + own;
      const Vec3 path = cross(leash.sweep, arm);
      turned = turned.grown((leash.stray / radius + bend) * out + angle * own) +
               Bounds{min(path, {}), max(path, {})};
    } else {
      turned = turned.grown(leash.slack);
    }
    const Bounds any_turn = Bounds{{}, {}}.grown(length(arm) + info.geometry->outer_radius());
    colliders.bounds[collider] = common(turned, any_turn).grown(margin / 2) + leash.range;
    leash.bounds.add(colliders.bounds[collider]);
  }
}

void BroadPhase::update(const Bodies& bodies, Colliders& colliders, const StepContext& context) {
  update(bodies.awake, bodies, colliders, context);
}

void BroadPhase::update_changed(const Bodies& bodies, Colliders& colliders,
                                const StepContext& context) {
  changed_.assign(bodies.slot_count(), false);
  for (const uint32_t body : invalid_) changed_[body] = true;
  const auto found = sieve_.keep(context.executor, bodies.awake, kBodiesPerRun, [&](uint32_t body) {
    return stale_[body] || !is_placed(body, bodies, colliders, context.dt);
  });
  changed_awake_.assign(found.begin(), found.end());
  for (const uint32_t body : changed_awake_) changed_[body] = true;
  update(changed_awake_, bodies, colliders, context);
}

void BroadPhase::update(std::span<const uint32_t> awake, const Bodies& bodies, Colliders& colliders,
                        const StepContext& context) {
  const auto visit = [&](uint32_t body) {
    for (const uint32_t collider : bodies.colliders_of(body))
      place(collider, body, bodies, colliders, context.dt, colliders.state[collider]);
    if (!stale_[body] && holds(body, bodies, context.dt)) return false;
    refit(body, bodies, colliders, context);
    return true;
  };
  const auto strays = sieve_.keep(context.executor, awake, kBodiesPerRun, visit);
  refitted_.assign(strays.begin(), strays.end());
  for (const uint32_t body : invalid_) {
    if (!bodies.exists(body)) {
      stale_[body] = false;
    } else if (!bodies.is_awake(body)) {
      visit(body);
      refitted_.push_back(body);
    }
  }
  invalid_.clear();

  for (size_t i = 0; i < refitted_.size(); ++i) {
    prefetch(&leashes_[refitted_[std::min(i + 8, refitted_.size() - 1)]].bounds);
    const uint32_t body = refitted_[i];
    stale_[body] = true;
    if (!is_plane(body, bodies))
      index_.set(body, leashes_[body].bounds);
    else if (std::find(planes_.begin(), planes_.end(), body) == planes_.end())
      planes_.push_back(body);
  }
  index_.take_in();
}

void BroadPhase::query(const Bounds& box, std::vector<uint32_t>& found) const {
  const size_t first = found.size();
  index_.query(box, found);
  found.insert(found.end(), planes_.begin(), planes_.end());
  std::sort(found.begin() + first, found.end());
}

void BroadPhase::query(const collision::SweptBox& box, std::vector<uint32_t>& found) const {
  const size_t first = found.size();
  index_.query(box, found);
  found.insert(found.end(), planes_.begin(), planes_.end());
  std::sort(found.begin() + first, found.end());
}

void BroadPhase::find_unindexed(const Bodies& bodies, std::vector<uint32_t>& found) const {
  for (const uint32_t body : invalid_)
    if (bodies.exists(body)) found.push_back(body);
  for (const uint32_t body : bodies.awake)
    if (!stale_[body] && !holds(body, bodies, 0)) found.push_back(body);
}

void BroadPhase::colliders_near(uint32_t body, const Bounds& box, const Bodies& bodies,
                                const Colliders& colliders, std::vector<uint32_t>& found) const {
  const ColliderSet& compound = bodies.compound[body];
  const Leash& leash = leashes_[body];
  if (compound.colliders.size() <= kFewColliders || box.contains(leash.bounds)) {
    for (const uint32_t collider : compound.colliders)
      if (colliders.bounds[collider].overlaps(box)) found.push_back(collider);
    return;
  }
  // The box as the cluster could see it from anywhere on its leash.
  const Bounds seen = (common(box, leash.bounds) + Bounds{-leash.range.high, -leash.range.low})
                          .grown(leash.slack + contact_margin(bodies.grain[body]));
  const size_t first = found.size();
  compound.hierarchy->query(
      collision::rotated(seen, to_matrix(inverse(leash.rotation))) + bodies.local_center[body],
      found);
  size_t kept = first;
  for (size_t i = first; i < found.size(); ++i) {
    const uint32_t collider = compound.first_collider + found[i];
    if (colliders.state[collider].body == body && colliders.bounds[collider].overlaps(box))
      found[kept++] = collider;
  }
  found.resize(kept);
}

template <class Consider>
void BroadPhase::match_colliders(uint32_t few, uint32_t many, const Bodies& bodies,
                                 const Colliders& colliders, Scratch& scratch,
                                 const Consider& consider) const {
  scratch.few.clear();
  colliders_near(few, leashes_[many].bounds, bodies, colliders, scratch.few);
  // A long list is searched for each collider, and a short one once for them all.
  const size_t group = bodies.colliders_of(many).size() > kFewColliders ? 1 : scratch.few.size();
  for (size_t first = 0; first < scratch.few.size(); first += group) {
    const auto some = std::span(scratch.few).subspan(first, group);
    Bounds reach;
    for (const uint32_t a : some) reach.add(colliders.bounds[a]);
    scratch.many.clear();
    colliders_near(many, reach, bodies, colliders, scratch.many);
    for (const uint32_t a : some)
      for (const uint32_t b : scratch.many)
        if (colliders.bounds[a].overlaps(colliders.bounds[b])) consider(a, b);
  }
}

void BroadPhase::find_candidates(uint32_t body, const Bodies& bodies, const Colliders& colliders,
                                 const Pairs& pairs, Scratch& scratch,
                                 std::vector<Couple>& found) const {
  if (bodies.traits[body].sensor) return;
  const auto consider = [&](uint32_t a, uint32_t b) {
    if (!may_meet(a, b, colliders)) return;
    pairs.keys.expect(a, b);
    found.push_back({a, b});
  };
  scratch.bodies.assign(planes_.begin(), planes_.end());
  index_.query(leashes_[body].bounds, scratch.bodies);

  // Most have had their own turn, or are paired already, in no order that a branch could foresee.
  size_t count = 0;
  for (const uint32_t other : scratch.bodies) {
    scratch.bodies[count] = other;
    count +=
        !((stale_[other] & (other <= body)) | overlap(paired_bounds_[body], paired_bounds_[other]));
  }

  const size_t first = found.size();
  for (const uint32_t other : std::span(scratch.bodies).first(count)) {
    if (!can_collide(body, other, bodies)) continue;
    if (bodies.sole_collider[body] != kNone && bodies.sole_collider[other] != kNone)
      consider(bodies.sole_collider[body], bodies.sole_collider[other]);
    else if (bodies.colliders_of(body).size() < bodies.colliders_of(other).size())
      match_colliders(body, other, bodies, colliders, scratch, consider);
    else
      match_colliders(other, body, bodies, colliders, scratch, consider);
  }
  // The order of pairs affects results, so it must not depend on the index.
  std::sort(found.begin() + first, found.end());
}

void BroadPhase::find_pairs(const Bodies& bodies, const Colliders& colliders, Pairs& pairs,
                            const StepContext& context) {
  const size_t runs = (refitted_.size() + kSearchesPerRun - 1) / kSearchesPerRun;
  if (couples_.size() < runs) couples_.resize(runs);
  scratch_.resize(worker_count(context.executor));
  sweep(context.executor, refitted_.size(), kSearchesPerRun,
        [&](size_t begin, size_t end, int worker) {
          std::vector<Couple>& found = couples_[begin / kSearchesPerRun];
          found.clear();
          for (size_t i = begin; i < end; ++i)
            find_candidates(refitted_[i], bodies, colliders, pairs, scratch_[worker], found);
          std::erase_if(found, [&](Couple c) { return pairs.keys.contains(c.a, c.b); });
        });
  for (size_t run = 0; run < runs; ++run) pairs.add(couples_[run]);
  for (const uint32_t body : refitted_) {
    stale_[body] = false;
    if (bodies.sole_collider[body] != kNone && !is_plane(body, bodies))
      paired_bounds_[body] = leashes_[body].bounds;
  }
  refitted_.clear();
}

}  // namespace rubble::dynamics
