#include "dynamics/narrow_phase.hpp"

#include "core/parallel.hpp"

namespace rubble::dynamics {
namespace {

using collision::ContactPoint;
using collision::Frame;
using collision::Manifold;

constexpr size_t kPairsPerRun = 256;
/// Impulses are forgotten when the normal turns by more than this, about 35 degrees.
constexpr float kSameContactCosine = 0.8f;
/// Points land together if they arrive within this time of each other; s.
constexpr float kTogether = 2.5e-4f;
/// The step of the blow, and the next, which starts from its impulses and must take them back.
constexpr uint8_t kLandingSteps = 2;

/// Collider b and its motion, as a sees them.
struct Relative {
  Transform pose;
  Frame frame;
  collision::Reach reach;
};

Relative relative(const Pair& pair, const Colliders& colliders, float dt) {
  const ColliderState &a = colliders.state[pair.a], &b = colliders.state[pair.b];
  const Quat into_a = inverse(a.rotation);
  const Vec3 offset = b.position - a.position;
  const Transform pose{into_a * offset, into_a * b.rotation};
  const Vec3 velocity = b.velocity - a.velocity - cross(a.angular_velocity, offset);
  const float turn = std::min(length(b.angular_velocity - a.angular_velocity) * dt, 1.0f);
  return {pose,
          Frame::of(pose),
          {pair.margin + turn * b.turning_radius, into_a * velocity * dt, 0.1f * pair.margin}};
}

Manifold collide(const Pair& pair, const Relative& b, const Colliders& colliders,
                 const StepContext& context) {
  return collide_moving(*colliders.info[pair.a].geometry, *colliders.info[pair.b].geometry, b.frame,
                        b.reach, pair.point_count == 0 ? pair.normal : Vec3{},
                        *context.hull_kernels);
}

/// Any unit vector across a unit `normal` (Duff et al., 2017).
Vec3 across(Vec3 normal) {
  const float sign = normal.z < 0 ? -1 : 1, scale = -1 / (sign + normal.z);
  return {1 + sign * normal.x * normal.x * scale, sign * normal.x * normal.y * scale,
          -sign * normal.x};
}

/// Hands each old point's impulse to the nearest new point, so that the total is kept however the
/// points come and go. `shift` is from the new centre to the old, in a's frame.
void inherit_impulses(const Pair& old_pair, const Patch& old, Vec3 shift, Vec3 normal,
                      uint32_t count, Patch& patch) {
  const Vec3 old_u = old.tangent, old_v = cross(old_pair.normal, old_u);
  const Vec3 new_u = patch.tangent, new_v = cross(normal, new_u);
  for (uint32_t i = 0; i < old_pair.point_count; ++i) {
    const Vec3 offset = shift + old_u * old.u[i] + old_v * old.v[i];
    const float u = dot(offset, new_u), v = dot(offset, new_v);
    uint32_t nearest = 0;
    float least = Bounds::kFar;
    for (uint32_t j = 0; j < count; ++j) {
      const float distance =
          (patch.u[j] - u) * (patch.u[j] - u) + (patch.v[j] - v) * (patch.v[j] - v);
      nearest = distance < least ? j : nearest;
      least = std::min(least, distance);
    }
    patch.impulse[nearest] += old.impulse[i];
  }
  const Vec3 friction = old_u * old.impulse_u + old_v * old.impulse_v;
  patch.impulse_u = dot(friction, new_u);
  patch.impulse_v = dot(friction, new_v);
  patch.twist = old.twist;
  const Vec3 roll = old_u * old.roll_u + old_v * old.roll_v;
  patch.roll_u = dot(roll, new_u);
  patch.roll_v = dot(roll, new_v);
}

void rebuild_patch(const Manifold& manifold, const Frame& b, const Pair& pair, Patch& patch) {
  const Patch old = patch;
  Vec3 center;
  for (const ContactPoint& point : manifold.touching()) center += point.position;
  center = center / float(manifold.count);

  patch = {.center = b.unrotate(center - b.position),
           .friction = old.friction,
           .tangent = across(manifold.normal),
           .restitution = old.restitution,
           .allowance = std::clamp(-manifold.gap, 0.0f, old.allowance),
           .rolling_arm = old.rolling_arm};
  patch.separation.fill(Patch::kAbsent);
  const Vec3 v_direction = cross(manifold.normal, patch.tangent);
  for (uint32_t i = 0; i < manifold.count; ++i) {
    const ContactPoint& point = manifold.points[i];
    patch.u[i] = dot(point.position - center, patch.tangent);
    patch.v[i] = dot(point.position - center, v_direction);
    patch.separation[i] = point.separation + patch.allowance;
  }
  if (pair.point_count > 0 && dot(pair.normal, manifold.normal) > kSameContactCosine)
    inherit_impulses(pair, old, b * old.center - center, manifold.normal, manifold.count, patch);
}

bool are_siblings(const Pair& pair, const Colliders& colliders) {
  const uint32_t destructible = colliders.info[pair.a].destructible;
  return destructible != kNone && destructible == colliders.info[pair.b].destructible;
}

bool is_landing(const Manifold& manifold, const collision::Reach& reach, float dt) {
  const float closing = -dot(manifold.normal, reach.travel);
  if (closing < landing_speed(dt) * dt) return false;
  const float level = manifold.gap + closing * (kTogether / dt);
  return std::ranges::count_if(manifold.touching(), [&](const ContactPoint& point) {
           return point.separation <= level;
         }) > 1;
}

void refresh(Pair& pair, Patch& patch, const Colliders& colliders, const StepContext& context) {
  const Relative b = relative(pair, colliders, context.dt);
  const Manifold manifold = collide(pair, b, colliders, context);
  if (manifold.count > 0) {
    // Hulls of concave pieces can overlap at birth; pushing them apart would be an explosion.
    if (pair.normal == Vec3{} && are_siblings(pair, colliders)) patch.allowance = Bounds::kFar;
    rebuild_patch(manifold, b.frame, pair, patch);
    if (is_landing(manifold, b.reach, context.dt)) pair.landing_steps = kLandingSteps;
  }
  pair.point_count = uint16_t(manifold.count);
  pair.position = b.pose.position;
  pair.rotation = b.pose.rotation;
  pair.normal = manifold.normal;
  pair.gap = manifold.gap;
}

}  // namespace

Manifold collide_pair(const Pair& pair, const Colliders& colliders, const StepContext& context) {
  return collide(pair, relative(pair, colliders, context.dt), colliders, context);
}

void NarrowPhase::run(const Colliders& colliders, Pairs& pairs, const StepContext& context,
                      std::vector<Contact>& contacts) {
  const ScreenKernel screen = screen_kernel(context.simd);
  found_.resize(std::max(found_.size(), pairs.size()));
  counts_.resize((pairs.size() + kPairsPerRun - 1) / kPairsPerRun);
  parallel_for(context.executor, pairs.size(), kPairsPerRun, [&](size_t begin, size_t end, int) {
    Verdict verdicts[kPairsPerRun];
    screen(&pairs.pairs[begin], end - begin, colliders.state.data(), context.dt, verdicts);
    uint32_t count = 0;
    for (size_t i = begin; i < end; ++i) {
      Pair& pair = pairs.pairs[i];
      const Verdict verdict = verdicts[i - begin];
      pair.landing_steps -= pair.landing_steps > 0;
      if (verdict == Verdict::Collide) refresh(pair, pairs.patches[i], colliders, context);
      pair.point_count = verdict == Verdict::Apart ? 0 : pair.point_count;
      pair.ghost &= pair.point_count > 0;
      if (pair.point_count == 0) continue;
      const std::array<float, 4>& impulse = pairs.patches[i].impulse;
      found_[begin + count++] = {
          uint32_t(i),
          colliders.state[pair.a].body,
          colliders.state[pair.b].body,
          pair.point_count,
          pair.ghost,
          pair.landing_steps > 0,
          (impulse[0] + impulse[1] + impulse[2] + impulse[3]) / context.last_substep};
    }
    counts_[begin / kPairsPerRun] = count;
  });

  contacts.clear();
  for (size_t run = 0; run < counts_.size(); ++run) {
    const Contact* first = &found_[run * kPairsPerRun];
    contacts.insert(contacts.end(), first, first + counts_[run]);
  }
}

}  // namespace rubble::dynamics
