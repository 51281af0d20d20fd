#include "dynamics/contact_kernels.hpp"

#include "simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/contact_kernels.cpp"
#include <hwy/foreach_target.h>

#include "dynamics/contact_lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::dynamics::HWY_NAMESPACE {
namespace {

constexpr float kMaxPushSpeed = 3;      // m/s
constexpr float kLeastBounceSpeed = 1;  // m/s; slower touches stay, so that things come to rest.

HWY_INLINE Floats inverse_or_zero(Floats x) {
  return hn::IfThenElseZero(x > splat(0), splat(1) / greatest(x, splat(1e-36f)));
}

/// Turns a quad for each lane into its four members.
HWY_INLINE void unpack(const Quads& quads, Floats* members) {
  members[0] = quads.v.x;
  members[1] = quads.v.y;
  members[2] = quads.v.z;
  members[3] = quads.w;
}

/// Sets the effective masses.
HWY_INLINE void prepare_masses(const ContactLanes& contact, uint32_t point_count, Constraints& c,
                               int lane) {
  const BodyLanes &a = contact.a, &b = contact.b;
  const Floats linear = a.inverse_mass + b.inverse_mass;
  const Symmetric angular{a.inverse_inertia.diagonal + b.inverse_inertia.diagonal,
                          a.inverse_inertia.off + b.inverse_inertia.off};

  const Vectors lever_a = cross(contact.arm_a, contact.normal),
                lever_b = cross(contact.arm_b, contact.normal);
  const Vectors spin_a = a.inverse_inertia * lever_a, spin_b = b.inverse_inertia * lever_b;
  const Vectors about_u = angular * contact.u;
  const Symmetric compliance{{linear + dot(lever_a, spin_a) + dot(lever_b, spin_b),
                              dot(contact.v, angular * contact.v), dot(contact.u, about_u)},
                             {hn::Neg(dot(contact.v, spin_a + spin_b)),
                              dot(contact.u, spin_a + spin_b), hn::Neg(dot(contact.v, about_u))}};
  store_vectors(compliance.diagonal, c.compliance, lane);
  store_vectors(compliance.off, c.compliance + 3, lane);
  for (Constraints::Point& point : std::span(c.points, point_count)) {
    const Vectors at{splat(1), load(point.u + lane), load(point.v + lane)};
    store(inverse_or_zero(greatest(dot(at, compliance * at), linear)), point.mass + lane);
  }

  const Vectors ua = cross(contact.arm_a, contact.u), ub = cross(contact.arm_b, contact.u);
  const Vectors va = cross(contact.arm_a, contact.v), vb = cross(contact.arm_b, contact.v);
  const Vectors spin_ua = a.inverse_inertia * ua, spin_ub = b.inverse_inertia * ub;
  const Floats uu = linear + dot(ua, spin_ua) + dot(ub, spin_ub),
               uv = dot(va, spin_ua) + dot(vb, spin_ub);
  const Floats vv = linear + dot(va, a.inverse_inertia * va) + dot(vb, b.inverse_inertia * vb);
  // The inverse of a 2 by 2 matrix, by way of ratios: its determinant could overflow for dust.
  const Floats mass_u = inverse_or_zero(uu), ratio = uv * mass_u;
  const Floats mass_v = inverse_or_zero(greatest(vv - uv * ratio, linear));
  store_vectors({mass_u + ratio * ratio * mass_v, hn::Neg(ratio * mass_v), mass_v}, c.friction_mass,
                lane);
  store(inverse_or_zero(dot(contact.normal, angular * contact.normal)), c.twist_mass + lane);
}

HWY_INLINE void prepare_lanes(const SolverData& data, const Batch& batch, Constraints& c,
                              int lane) {
  const Pair* pair[kLanes];
  const Patch* patch[kLanes];
  const ColliderState *a[kLanes], *b[kLanes];
  const Vec3 *center_a[kLanes], *center_b[kLanes];
  for (int i = 0; i < kLanes; ++i) {
    pair[i] = data.pairs + batch.pairs[lane + i];
    patch[i] = data.patches + batch.pairs[lane + i];
    a[i] = data.colliders + pair[i]->a;
    b[i] = data.colliders + pair[i]->b;
    center_a[i] = data.centers + batch.a[lane + i];
    center_b[i] = data.centers + batch.b[lane + i];
  }
  const Vectors position_a = load_quads(a, 0).v, position_b = load_quads(b, 0).v;
  const Quads rotation_a = load_quads(a, 1), rotation_b = load_quads(b, 1);
  const Quads center = load_quads(patch, 0), tangent = load_quads(patch, 1);
  const Vectors local_normal = load_quads(pair, 3).v;
  const Vectors from_b = rotate(rotation_b, center.v);

  ContactLanes contact{load_bodies(data, batch.a + lane), load_bodies(data, batch.b + lane)};
  contact.arm_a = position_b - load_quads(center_a, 0).v + from_b;
  contact.arm_b = position_b - load_quads(center_b, 0).v + from_b;
  contact.normal = rotate(rotation_a, local_normal);
  contact.u = rotate(rotation_a, tangent.v);
  contact.v = cross(contact.normal, contact.u);
  store_vectors(contact.arm_a, c.arm_a, lane);
  store_vectors(contact.arm_b, c.arm_b, lane);
  store_vectors(contact.normal, c.normal, lane);
  store_vectors(contact.u, c.tangent, lane);
  store(center.w, c.friction + lane);
  store(tangent.w, c.restitution + lane);
  if (data.bouncy) {
    store_vectors(contact.normal_velocity(), c.approach, lane);
    const Vectors foreseen = load_quads(b, 2).v - load_quads(a, 2).v;
    const Vectors present =
        contact.b.velocity + cross(contact.b.angular_velocity, contact.arm_b - from_b) -
        contact.a.velocity -
        cross(contact.a.angular_velocity, contact.arm_a - from_b + position_a - position_b);
    store(dot(foreseen - present, contact.normal), c.gain + lane);
  }

  // How far the patch has risen and tilted since it was made. The turn is found in b's frame.
  const Quads turn = turn_between(load_quads(pair, 2), turn_between(rotation_a, rotation_b));
  const Vectors turned =
      rotate(rotation_b, turn.v * hn::IfThenElse(turn.w < splat(0), splat(-2), splat(2)));
  const Vectors moved = position_b - position_a - rotate(rotation_a, load_quads(pair, 1).v);
  const Vectors risen = contact.along_normal(moved + cross(turned, from_b), turned);

  Floats u[4], v[4], separation[4], impulse[4];
  unpack(load_quads(patch, 2), u);
  unpack(load_quads(patch, 3), v);
  unpack(load_quads(patch, 4), separation);
  unpack(load_quads(patch, 5), impulse);
  const Floats warm = splat(data.warm_scale) * least(contact.a.warmth, contact.b.warmth);
  for (uint32_t i = 0; i < batch.point_count; ++i) {
    Constraints::Point& point = c.points[i];
    store(u[i], point.u + lane);
    store(v[i], point.v + lane);
    store(separation[i] + dot(risen, {splat(1), u[i], v[i]}), point.separation + lane);
    store(impulse[i] * warm, point.impulse + lane);
  }
  const Vectors friction = load_quads(patch, 6).v * warm;
  store(friction.x, c.impulse_u + lane);
  store(friction.y, c.impulse_v + lane);
  store(friction.z, c.twist + lane);
  store(splat(0), c.step_impulse + lane);
  prepare_masses(contact, batch.point_count, c, lane);
}

HWY_INLINE void warm_start_lanes(const SolverData& data, const Batch& batch, Constraints& c,
                                 int lane) {
  ContactLanes contact = load_contacts(data, batch, c, lane);
  Vectors total = splat(Vec3{});
  for (const Constraints::Point& point : std::span(c.points, batch.point_count))
    total = total + Vectors{splat(1), load(point.u + lane), load(point.v + lane)} *
                        load(point.impulse + lane);
  contact.apply(contact.normal * total.x + contact.u * load(c.impulse_u + lane) +
                    contact.v * load(c.impulse_v + lane),
                contact.u * total.z - contact.v * total.y + contact.normal * load(c.twist + lane));
  store_contacts(contact, data, batch, lane);
}

HWY_INLINE Symmetric compliance_of(const Constraints& c, int lane) {
  return {load_vectors(c.compliance, lane), load_vectors(c.compliance + 3, lane)};
}

/// Scales (u, v) down to a length of at most `most`.
HWY_INLINE void shorten(Floats& u, Floats& v, Floats most) {
  const Floats size = hn::Sqrt(u * u + v * v);
  const Floats scale = hn::IfThenElse(size > most, most / greatest(size, splat(1e-30f)), splat(1));
  u = u * scale;
  v = v * scale;
}

/// `leverage` is the sum of each point's normal impulse times its distance from the centre.
HWY_INLINE void solve_friction(ContactLanes& contact, Floats normal_impulse, Floats leverage,
                               Constraints& c, int lane) {
  const Floats friction = load(c.friction + lane);
  const Floats old_twist = load(c.twist + lane), most_twist = friction * leverage;
  const Floats spin = dot(contact.b.angular_velocity - contact.a.angular_velocity, contact.normal);
  const Floats twist = least(
      greatest(old_twist - spin * load(c.twist_mass + lane), hn::Neg(most_twist)), most_twist);
  // Before slip is measured: solved side by side the two overshoot, and a lopsided rock buzzes.
  contact.apply_twist(twist - old_twist);

  const Vectors slip = contact.slip(), mass = load_vectors(c.friction_mass, lane);
  const Floats slip_u = dot(slip, contact.u), slip_v = dot(slip, contact.v);
  const Floats old_u = load(c.impulse_u + lane), old_v = load(c.impulse_v + lane);
  Floats u = old_u - (mass.x * slip_u + mass.y * slip_v),
         v = old_v - (mass.y * slip_u + mass.z * slip_v);
  shorten(u, v, friction * normal_impulse);

  store(u, c.impulse_u + lane);
  store(v, c.impulse_v + lane);
  store(twist, c.twist + lane);
  contact.apply_friction(u - old_u, v - old_v);
}

/// What a pass asks of each point along the normal.
template <bool kPush>
class Goal {
 public:
  HWY_INLINE Goal(const SolverData& data, const ContactLanes& contact)
      : shift_(contact.normal_shift()), rate_(splat(1 / data.substep)) {
    const Mask fixed = least(contact.a.inverse_mass, contact.b.inverse_mass) == splat(0);
    bias_rate_ = hn::IfThenElse(fixed, splat(data.fixed.bias_rate), splat(data.moving.bias_rate));
    mass_scale_ =
        hn::IfThenElse(fixed, splat(data.fixed.mass_scale), splat(data.moving.mass_scale));
  }

  struct Point {
    Vectors at;
    Floats bias;        ///< The speed at which it may close.
    Floats mass_scale;  ///< See Softness.
  };
  HWY_INLINE Point of(const Constraints::Point& point, int lane) const {
    const Vectors at{splat(1), load(point.u + lane), load(point.v + lane)};
    const Floats separation = load(point.separation + lane) + dot(shift_, at);
    // A point that is still apart may close its gap in this substep, and no more.
    const Mask apart = separation > splat(0);
    const Floats push = kPush ? greatest(separation * bias_rate_, splat(-kMaxPushSpeed)) : splat(0);
    return {at, hn::IfThenElse(apart, separation * rate_, push),
            kPush ? hn::IfThenElse(apart, splat(1), mass_scale_) : splat(1)};
  }

 private:
  Vectors shift_;
  Floats rate_, bias_rate_, mass_scale_;
};

/// Moves impulse from point to point, which tilts the patch and leaves its total load alone. Solved
/// singly, the points of a tall body would take hundreds of passes to share a blow.
template <bool kPush>
HWY_INLINE void share_load(const Goal<kPush>& goal, const Symmetric& compliance,
                           std::span<Constraints::Point> points, int lane, Mask landing,
                           Vectors& velocity, Vectors& applied) {
  typename Goal<kPush>::Point goals[collision::kMaxContactPoints];
  Floats give[collision::kMaxContactPoints];  // The speed that a soft point yields to an impulse.
  for (size_t i = 0; i < points.size(); ++i) {
    goals[i] = goal.of(points[i], lane);
    give[i] = (splat(1) - goals[i].mass_scale) *
              inverse_or_zero(goals[i].mass_scale * load(points[i].mass + lane));
    for (size_t j = 0; j < i; ++j) {
      const Floats mine = load(points[i].impulse + lane), theirs = load(points[j].impulse + lane);
      const Vectors lever = goals[i].at - goals[j].at, response = compliance * lever;
      const Floats excess = dot(velocity, lever) + (goals[i].bias - goals[j].bias) +
                            (give[i] * mine - give[j] * theirs);
      const Floats wanted = excess * inverse_or_zero(dot(lever, response) + give[i] + give[j]);
      const Floats moved = greatest(least(wanted, mine), hn::Neg(theirs));
      store(hn::IfThenElse(landing, mine - moved, mine), points[i].impulse + lane);
      store(hn::IfThenElse(landing, theirs + moved, theirs), points[j].impulse + lane);
      velocity = velocity - response * moved;
      applied = applied - lever * moved;
    }
  }
}

template <bool kPush, bool kEvenly>
HWY_INLINE void solve_lanes(const SolverData& data, const Batch& batch, Constraints& c, int lane) {
  constexpr bool kFriction = !kPush && !kEvenly;
  ContactLanes contact = load_contacts(data, batch, c, lane);
  const Goal<kPush> goal(data, contact);
  const Symmetric compliance = compliance_of(c, lane);
  const std::span points(c.points, batch.point_count);
  Vectors velocity = contact.normal_velocity(), applied = splat(Vec3{});
  Floats total = splat(0), leverage = splat(0);
  // An even pass leaves the other contacts of its batches as they are.
  const int count = kEvenly ? std::min(int(batch.landing_size) - lane, kLanes) : kLanes;
  const Mask landing = hn::FirstN(kFloats, size_t(count));
  for (Constraints::Point& point : points) {
    const auto [at, bias, mass_scale] = goal.of(point, lane);
    const Floats old = load(point.impulse + lane);
    Floats impulse = old - load(point.mass + lane) * (dot(velocity, at) + bias);
    if (kPush) impulse = impulse * mass_scale;
    impulse = greatest(impulse, splat(0));
    store(kEvenly ? hn::IfThenElse(landing, impulse, old) : impulse, point.impulse + lane);
    velocity = velocity + compliance * at * (impulse - old);
    applied = applied + at * (impulse - old);
    total = total + impulse;
    if (kFriction) leverage = leverage + impulse * hn::Sqrt(at.y * at.y + at.z * at.z);
  }
  if (kEvenly) share_load(goal, compliance, points, lane, landing, velocity, applied);
  contact.apply_normal(applied);
  if (kFriction) {
    solve_friction(contact, total, leverage, c, lane);
    store(load(c.step_impulse + lane) + total, c.step_impulse + lane);
  }
  store_contacts(contact, data, batch, lane, count);
}

template <bool kWarmStart>
HWY_INLINE void roll_lanes(const SolverData& data, const Batch& batch, Constraints& c, int lane) {
  constexpr int kQuad = offsetof(Patch, allowance) / (4 * sizeof(float));
  static_assert(offsetof(Patch, roll_v) == (4 * kQuad + 3) * sizeof(float));
  Patch nowhere;
  Patch* patch[kLanes];
  for (int i = 0; i < kLanes; ++i)
    patch[i] = uint32_t(lane + i) < batch.size ? data.patches + batch.pairs[lane + i] : &nowhere;
  const Quads old = load_quads(patch, kQuad);
  const Floats arm = old.v.y;
  ContactLanes contact = load_contacts(data, batch, c, lane);
  Floats u = old.v.z, v = old.w;
  if (kWarmStart) {
    const Floats warm = splat(data.warm_scale) * least(contact.a.warmth, contact.b.warmth);
    u = u * warm;
    v = v * warm;
    store(splat(0), c.spin_impulse + lane);
    contact.apply(splat(Vec3{}), contact.u * u + contact.v * v);
  } else {
    // One mass for both directions, so that at its limit the torque is straight against the roll.
    const Symmetric compliance = compliance_of(c, lane);
    const Floats mass = inverse_or_zero(greatest(compliance.diagonal.y, compliance.diagonal.z) +
                                        hn::Abs(compliance.off.z));
    const Vectors roll = contact.b.angular_velocity - contact.a.angular_velocity;
    u = u - mass * dot(roll, contact.u);
    v = v - mass * dot(roll, contact.v);
    Floats most = splat(0);
    for (const Constraints::Point& point : std::span(c.points, batch.point_count))
      most = most + arm * load(point.impulse + lane);
    shorten(u, v, most);
    // A ball that spins on the spot has no leverage for friction.
    const Floats old_spin = load(c.spin_impulse + lane),
                 wanted = old_spin - dot(roll, contact.normal) * load(c.twist_mass + lane);
    const Floats spin = least(greatest(wanted, hn::Neg(most)), most);
    store(spin, c.spin_impulse + lane);
    contact.apply(splat(Vec3{}), contact.u * (u - old.v.z) + contact.v * (v - old.w) +
                                     contact.normal * (spin - old_spin));
  }
  store_quads({{old.v.x, arm, u}, v}, patch, kQuad);
  store_contacts(contact, data, batch, lane);
}

HWY_INLINE void bounce_lanes(const SolverData& data, const Batch& batch, Constraints& c, int lane) {
  constexpr int kSweeps = 4;  // So that a flat landing leaves without spin.
  ContactLanes contact = load_contacts(data, batch, c, lane);
  const Floats zero = splat(0), restitution = load(c.restitution + lane);
  const Mask struck = hn::And(restitution > zero, load(c.step_impulse + lane) > zero);
  const Symmetric compliance = compliance_of(c, lane);
  const Vectors before = load_vectors(c.approach, lane), shift = contact.normal_shift();
  Vectors velocity = contact.normal_velocity(), applied = splat(Vec3{});
  Floats impulses[collision::kMaxContactPoints], rebounds[collision::kMaxContactPoints];
  for (uint32_t i = 0; i < batch.point_count; ++i) {
    Constraints::Point& point = c.points[i];
    const Vectors at{splat(1), load(point.u + lane), load(point.v + lane)};
    const Floats approach = dot(before, at);
    const Floats gap = load(point.separation + lane), gain = load(c.gain + lane);
    // Relaxing brakes a point that would arrive in the substep after this step. It bounces now,
    // with the speed that it would have at this height on its way back.
    const Mask arrived = gap + (approach + gain) * splat(data.dt + data.substep) < zero;
    const Floats pull = gain * splat(2 / data.dt), left = greatest(gap + dot(shift, at), zero);
    const Floats arrival_squared = approach * approach - gap * pull;
    const Floats rebound =
        hn::Sqrt(greatest(restitution * restitution * arrival_squared + left * pull, zero));
    const Mask bounces = hn::And(hn::And(struck, arrived), approach < splat(-kLeastBounceSpeed));
    rebounds[i] = hn::IfThenElseZero(bounces, rebound);
    impulses[i] = zero;
    // As a warm start, the impulse that stopped it would throw it higher.
    store(hn::IfThenZeroElse(bounces, load(point.impulse + lane)), point.impulse + lane);
  }
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (uint32_t i = 0; i < batch.point_count; ++i) {
      const Constraints::Point& point = c.points[i];
      const Vectors at{splat(1), load(point.u + lane), load(point.v + lane)};
      const Floats wanted =
          impulses[i] - load(point.mass + lane) * (dot(velocity, at) - rebounds[i]);
      const Floats change =
          hn::IfThenElseZero(rebounds[i] > zero, greatest(wanted, zero)) - impulses[i];
      impulses[i] = impulses[i] + change;
      velocity = velocity + compliance * at * change;
      applied = applied + at * change;
    }
  }
  contact.apply_normal(applied);
  store(load(c.step_impulse + lane) + applied.x, c.step_impulse + lane);
  store_contacts(contact, data, batch, lane);
}

HWY_INLINE void store_lanes(const SolverData& data, const Batch& batch, Constraints& c, int lane) {
  Patch nowhere;
  Patch* patch[kLanes];
  for (int i = 0; i < kLanes; ++i)
    patch[i] = uint32_t(lane + i) < batch.size ? data.patches + batch.pairs[lane + i] : &nowhere;
  Floats impulse[4];
  for (uint32_t i = 0; i < 4; ++i)
    impulse[i] = i < batch.point_count ? load(c.points[i].impulse + lane) : splat(0);
  store_quads({{impulse[0], impulse[1], impulse[2]}, impulse[3]}, patch, 5);
  store_quads({{load(c.impulse_u + lane), load(c.impulse_v + lane), load(c.twist + lane)},
               load(c.step_impulse + lane)},
              patch, 6);
}

template <void (*kLaneKernel)(const SolverData&, const Batch&, Constraints&, int),
          uint32_t Batch::*kSize = &Batch::size>
void for_batches(const SolverData& shared, Range batches) {
  const SolverData data = shared;  // A copy, which stores to bodies cannot alias.
  for (uint32_t index = batches.first; index < batches.end(); ++index)
    for (uint32_t lane = 0; lane < data.batches[index].*kSize; lane += kLanes)
      kLaneKernel(data, data.batches[index], data.constraints[index], int(lane));
}

/// A batch's pairs are anywhere in memory, so they are fetched while the one before is prepared.
void prepare(const SolverData& data, Range batches) {
  for (uint32_t index = batches.first; index < batches.end(); ++index) {
    if (index + 1 < batches.end()) {
      const Batch& next = data.batches[index + 1];
      for (const uint32_t pair : std::span(next.pairs, next.size)) {
        prefetch(data.pairs + pair);
        prefetch(data.patches + pair, sizeof(Patch));
      }
    }
    for_batches<prepare_lanes>(data, {index, 1});
  }
}

}  // namespace

const ContactKernels& kernels() {
  static constexpr ContactKernels kAll{prepare,
                                       for_batches<warm_start_lanes>,
                                       for_batches<solve_lanes<true, false>>,
                                       for_batches<solve_lanes<false, false>>,
                                       for_batches<solve_lanes<true, true>, &Batch::landing_size>,
                                       for_batches<solve_lanes<false, true>, &Batch::landing_size>,
                                       for_batches<roll_lanes<true>>,
                                       for_batches<roll_lanes<false>>,
                                       for_batches<bounce_lanes>,
                                       for_batches<store_lanes>};
  return kAll;
}

}  // namespace rubble::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rubble::dynamics {

const ContactKernels& contact_kernels(Simd simd) { return RUBBLE_KERNEL(simd, kernels)(); }

}  // namespace rubble::dynamics
#endif
