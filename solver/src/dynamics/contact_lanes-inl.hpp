// The two bodies of each lane's contact, and how impulses at its patch move them.
#if defined(RUBBLE_CONTACT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RUBBLE_CONTACT_LANES_INL
#undef RUBBLE_CONTACT_LANES_INL
#else
#define RUBBLE_CONTACT_LANES_INL
#endif

#include "dynamics/contact_kernels.hpp"
#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::dynamics::HWY_NAMESPACE {

using namespace lanes::HWY_NAMESPACE;

HWY_INLINE Vectors load_vectors(const Constraints::Column* columns, int lane) {
  return {load(columns[0] + lane), load(columns[1] + lane), load(columns[2] + lane)};
}

HWY_INLINE void store_vectors(const Vectors& v, Constraints::Column* columns, int lane) {
  store(v.x, columns[0] + lane);
  store(v.y, columns[1] + lane);
  store(v.z, columns[2] + lane);
}

struct Symmetric {
  Vectors diagonal;
  Vectors off;  ///< xy, xz, yz
};

HWY_INLINE Vectors operator*(const Symmetric& m, const Vectors& v) {
  return {m.diagonal.x * v.x + m.off.x * v.y + m.off.y * v.z,
          m.off.x * v.x + m.diagonal.y * v.y + m.off.z * v.z,
          m.off.y * v.x + m.off.z * v.y + m.diagonal.z * v.z};
}

struct BodyLanes {
  Vectors velocity, angular_velocity, shift, turn;
  Floats inverse_mass;
  Symmetric inverse_inertia;
  Floats warmth;
};

HWY_INLINE BodyLanes load_bodies(const SolverData& data, const uint32_t* slots) {
  const SolverBody* from[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) from[lane] = data.bodies + slots[lane];
  const Quads linear = load_quads(from, 0), angular = load_quads(from, 1);
  const Quads shift = load_quads(from, 2), turn = load_quads(from, 3), rest = load_quads(from, 4);
  return {linear.v, angular.v, shift.v, turn.v, linear.w, {{shift.w, turn.w, angular.w}, rest.v},
          rest.w};
}

HWY_INLINE void store_velocities(const BodyLanes& body, const SolverData& data,
                                 const uint32_t* slots, int count) {
  // Bodies that cannot move are shared between lanes and threads, so their writes go nowhere.
  SolverBody nowhere;
  SolverBody* to[kLanes];
  for (int lane = 0; lane < kLanes; ++lane)
    to[lane] =
        slots[lane] < data.first_dynamic || lane >= count ? &nowhere : data.bodies + slots[lane];
  store_quads({body.velocity, body.inverse_mass}, to, 0);
  store_quads({body.angular_velocity, body.inverse_inertia.diagonal.z}, to, 1);
}

/// Motion and impulses along the normal are written (n, u, v): a point at (u, v) on the patch moves
/// at dot(motion, {1, u, v}), and an impulse there is {1, u, v} times its size.
struct ContactLanes {
  BodyLanes a, b;
  Vectors arm_a, arm_b, normal, u, v;

  HWY_INLINE Vectors slip() const {
    return b.velocity + cross(b.angular_velocity, arm_b) - a.velocity -
           cross(a.angular_velocity, arm_a);
  }
  HWY_INLINE Vectors along_normal(const Vectors& linear, const Vectors& angular) const {
    return {dot(linear, normal), hn::Neg(dot(angular, v)), dot(angular, u)};
  }
  HWY_INLINE Vectors normal_velocity() const {
    return along_normal(slip(), b.angular_velocity - a.angular_velocity);
  }
  HWY_INLINE Vectors normal_shift() const {
    return along_normal(b.shift + cross(b.turn, arm_b) - a.shift - cross(a.turn, arm_a),
                        b.turn - a.turn);
  }

  /// On b at the patch's centre, and the opposite on a.
  HWY_INLINE void apply(const Vectors& impulse, const Vectors& moment) {
    a.velocity = a.velocity - impulse * a.inverse_mass;
    a.angular_velocity = a.angular_velocity - a.inverse_inertia * (cross(arm_a, impulse) + moment);
    b.velocity = b.velocity + impulse * b.inverse_mass;
    b.angular_velocity = b.angular_velocity + b.inverse_inertia * (cross(arm_b, impulse) + moment);
  }
  HWY_INLINE void apply_normal(const Vectors& impulse) {
    apply(normal * impulse.x, u * impulse.z - v * impulse.y);
  }
  HWY_INLINE void apply_friction(Floats along_u, Floats along_v) {
    apply(u * along_u + v * along_v, splat(Vec3{}));
  }
  HWY_INLINE void apply_twist(Floats twist) {
    a.angular_velocity = a.angular_velocity - a.inverse_inertia * (normal * twist);
    b.angular_velocity = b.angular_velocity + b.inverse_inertia * (normal * twist);
  }
};

HWY_INLINE ContactLanes load_contacts(const SolverData& data, const Batch& batch,
                                      const Constraints& c, int lane) {
  const Vectors normal = load_vectors(c.normal, lane), u = load_vectors(c.tangent, lane);
  return {load_bodies(data, batch.a + lane),
          load_bodies(data, batch.b + lane),
          load_vectors(c.arm_a, lane),
          load_vectors(c.arm_b, lane),
          normal,
          u,
          cross(normal, u)};
}

HWY_INLINE void store_contacts(const ContactLanes& contact, const SolverData& data,
                               const Batch& batch, int lane, int count = kLanes) {
  store_velocities(contact.a, data, batch.a + lane, count);
  store_velocities(contact.b, data, batch.b + lane, count);
}

}  // namespace rubble::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
