#include <rubble/world.hpp>

#include "clusters/destructibles.hpp"
#include "clusters/validate.hpp"
#include "contact_events.hpp"
#include "controls.hpp"
#include "core/hash.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "cuts/cuts.hpp"
#include "debris/reporter.hpp"
#include "debris/sweeper.hpp"
#include "direction/damages.hpp"
#include "direction/thresholds.hpp"
#include "effects/fields.hpp"
#include "impacts/impacts.hpp"
#include "joints/joints.hpp"
#include "ordinary_bodies.hpp"
#include "placement.hpp"
#include "queries/queries.hpp"
#include "queries/sensors.hpp"
#include "standing/standing.hpp"

namespace rubble {
namespace {

/// For BodyOptions or DestructibleOptions.
template <class Options>
Result<void> validate_placement(const Options& options) {
  if (auto valid = validate_pose({options.position, options.rotation}); !valid) return valid;
  if (auto valid = validate_velocities(options.velocity, options.angular_velocity); !valid)
    return valid;
  for (const float rate : {options.damping.linear, options.damping.angular})
    if (!(rate >= 0 && rate <= kLargest)) return Error{"damping must be from 0 to 1e9 a second"};
  return validate(options.material);
}

template <class T>
uint64_t hash_of(const std::vector<T>& values, uint64_t seed) {
  return hash_bytes(values.data(), values.size() * sizeof(T), seed);
}

template <class... Lists>
void clear(Lists&... lists) {
  (lists.clear(), ...);
}

}  // namespace

struct World::State {
  explicit State(const WorldOptions& options) : options(options), dynamics(options) {}

  Result<DestructibleId> add(const Collection& collection, const DestructibleOptions& wanted,
                             const DestructibleState* state);
  void step();
  void publish();
  /// Call when a body is removed, moved or given another filter.
  void disturb(BodyId body) {
    if (ordinary.exists(body) && dynamics.bodies.motion[body.index] == Motion::Static)
      standing.doubt_ground();
  }

  WorldOptions options;
  double time = 0;
  Events events;
  StepStats stats;
  dynamics::Dynamics dynamics;
  OrdinaryBodies ordinary{dynamics};
  clusters::Destructibles destructibles{dynamics, events};
  Directory directory{dynamics, ordinary, destructibles};
  joints::Joints joints{dynamics, directory, events};
  effects::Fields fields{dynamics, ordinary, destructibles, events};
  direction::Damages damages{dynamics, destructibles};
  standing::Standing standing{dynamics, destructibles, joints, fields, options.gravity};
  cuts::Cuts cuts{dynamics, destructibles};
  debris::Sweeper sweeper{dynamics, destructibles, options.max_debris};
  debris::Reporter reporter{dynamics, destructibles, options, events};
  std::vector<uint32_t> changed;  // Clusters, in this step.
  Controls controls{dynamics, destructibles, directory};
  ContactEvents contact_events{dynamics, directory, events};
  impacts::Impacts impacts{dynamics, destructibles, contact_events};
  direction::Thresholds thresholds{dynamics, destructibles, impacts.ghosts(), contact_events};
  queries::Nearby nearby{dynamics, destructibles};
  queries::Queries queries{dynamics, directory, nearby};
  queries::Sensors sensors{dynamics, directory, nearby, events};
};

Result<DestructibleId> World::State::add(const Collection& collection,
                                         const DestructibleOptions& wanted,
                                         const DestructibleState* state) {
  if (auto valid = validate_placement(wanted); !valid) return valid.error();
  if (auto valid = clusters::validate(collection, wanted); !valid) return valid.error();
  if (wanted.contact_events) contact_events.enable();
  cuts.expect(wanted.cutting);
  nearby.forget();
  return destructibles.add(collection, wanted, state);
}

void World::State::step() {
  clear(events.breaks, events.removals, events.contacts, events.overlaps, events.joint_breaks,
        events.collisions, events.trails, events.sleeps, events.cuts);
  stats.stages.clear();
  Stopwatch watch;
  const auto finished = [&](std::string_view stage) {
    stats.stages.push_back({stage, watch.lap_ms()});
  };

  fields.update(time);
  damages.apply();
  finished("commands");
  standing.run();
  joints.follow();
  finished("standing_loads");
  controls.depart();
  dynamics.apply_gravity();
  fields.act();
  finished("integrate");
  dynamics.update_bounds();
  finished("spatial_update");
  dynamics.find_pairs();
  finished("broad_phase");
  dynamics.find_contacts();
  finished("narrow_phase");
  reporter.before_impacts();
  if (cuts.run()) {
    fields.follow_cuts();
    joints.follow_cuts(destructibles);
    dynamics.refresh_contacts();
  }
  thresholds.run();
  for (const uint32_t body : fields.fragments()) impacts.ghosts().let_out(body);
  stats.waves = impacts.run();
  joints.follow();
  finished("breaking");
  dynamics.color_contacts();
  finished("islands");
  dynamics.solve();
  controls.arrive();
  finished("solve");
  dynamics.stop_strays();
  finished("ccd");
  publish();
  finished("publish");
}

void World::State::publish() {
  const std::vector<uint32_t>& awake = dynamics.bodies.awake;
  parallel_for(dynamics.context.executor, destructibles.last_serial() > 0 ? awake.size() : 0, 1024,
               [&](size_t begin, size_t end, int) {
                 for (size_t i = begin; i < end; ++i) destructibles.publish(awake[i]);
               });
  stats.pairs = uint32_t(dynamics.pairs.size());
  stats.contacts = uint32_t(dynamics.contacts.size());
  contact_events.publish();
  joints.publish();
  nearby.forget();
  sensors.publish();
  destructibles.take_changed(changed);
  standing.observe(changed);
  sweeper.observe(changed);
  dynamics.settle();
  reporter.after_settling();
  fields.sweep(time);
  sweeper.run();
  if (!events.removals.empty()) joints.follow();
  nearby.forget();
  stats.awake_bodies = uint32_t(awake.size());
  time += dynamics.context.dt;
}

World::World(const WorldOptions& options) : state_(std::make_unique<State>(options)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<BodyId> World::add_body(const BodyOptions& options) {
  if (auto valid = validate(options.shape); !valid) return valid.error();
  if (auto valid = validate_placement(options); !valid) return valid.error();
  if (options.sensor && options.motion == Motion::Dynamic)
    return Error{"a sensor cannot be dynamic"};
  Result<BodyId> body = state_->ordinary.add(options);
  if (!body) return body;
  if (options.sensor) state_->sensors.add(*body);
  if (options.contact_events) state_->contact_events.enable();
  state_->nearby.forget();
  return body;
}

Result<DestructibleId> World::add_destructible(const Collection& collection,
                                               const DestructibleOptions& options) {
  return state_->add(collection, options, nullptr);
}

Result<DestructibleId> World::add_destructible(const Collection& collection,
                                               const DestructibleOptions& options,
                                               const DestructibleState& state) {
  if (auto valid = clusters::validate(collection, state); !valid) return valid.error();
  const Result<DestructibleId> id = state_->add(collection, options, &state);
  if (!id) return id;
  // Fragments may be on their way out of their holes.
  for (const clusters::Destructible::Member& piece : state_->destructibles.all()[id->index].pieces)
    if (piece.body != dynamics::kNone) state_->impacts.ghosts().let_out(piece.body);
  return id;
}

Result<FieldId> World::add_field(const Field& field) {
  if (auto valid = validate(field); !valid) return valid.error();
  return state_->fields.add(field);
}

Result<void> World::remove(BodyId body) {
  if (!state_->ordinary.exists(body)) return stale("body");
  state_->disturb(body);
  state_->ordinary.remove(body.index);
  state_->joints.follow();
  return {};
}

Result<void> World::remove(DestructibleId destructible) {
  if (!state_->destructibles.all().find(destructible)) return stale("destructible");
  state_->destructibles.remove(destructible);
  state_->joints.follow();
  return {};
}

Result<void> World::remove(FieldId field) {
  if (!state_->fields.exists(field)) return stale("field");
  state_->fields.remove(field);
  return {};
}

Result<JointId> World::add_joint(const JointOptions& options) {
  return state_->joints.add(options);
}
Result<void> World::remove(JointId joint) { return state_->joints.remove(joint); }
Result<void> World::set_motor(JointId joint, const Motor& motor) {
  return state_->joints.set_motor(joint, motor);
}
Result<JointState> World::joint(JointId joint) const { return state_->joints.state(joint); }

Result<void> World::set_target(BodyId body, const Transform& target) {
  return state_->controls.set_target(body, target);
}

Result<void> World::set_pose(BodyId body, const Transform& pose) {
  if (auto set = state_->controls.set_pose(body, pose); !set) return set;
  state_->disturb(body);
  state_->joints.follow();
  state_->nearby.forget();
  return {};
}

Result<void> World::set_pose(FieldId field, const Transform& pose) {
  if (!state_->fields.exists(field)) return stale("field");
  if (auto valid = validate_pose(pose); !valid) return valid;
  state_->fields.set_pose(field, pose);
  return {};
}

Result<void> World::damage(const Damage& damage) { return state_->damages.add(damage); }

Result<void> World::set_velocity(BodyId body, Vec3 velocity, Vec3 angular_velocity) {
  return state_->controls.set_velocity(body, velocity, angular_velocity);
}

Result<void> World::apply_impulse(BodyOrPiece what, Vec3 impulse, Vec3 point) {
  return state_->controls.apply_impulse(what, impulse, point);
}

Result<void> World::set_filter(BodyId body, const Filter& filter) {
  state_->disturb(body);
  return state_->controls.set_filter(body, filter);
}

Result<void> World::set_filter(DestructibleId destructible, const Filter& filter) {
  return state_->controls.set_filter(destructible, filter);
}

Result<void> World::shift_origin(Vec3 origin) {
  if (!in_range(origin)) return Error{"the origin must be finite and under 1e9"};
  state_->dynamics.shift_origin(origin);
  state_->destructibles.shift_origin(origin);
  state_->fields.shift_origin(origin);
  state_->damages.shift_origin(origin);
  state_->joints.shift_origin(origin);
  state_->controls.shift_origin(origin);
  state_->nearby.forget();
  return {};
}

Result<std::vector<Hit>> World::cast_ray(const Ray& ray, const QueryFilter& filter) const {
  return state_->queries.cast_ray(ray, filter);
}

Result<std::vector<Hit>> World::sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                      const QueryFilter& filter) const {
  return state_->queries.sweep(shape, rotation, ray, filter);
}

Result<std::vector<BodyOrPiece>> World::overlap(const Shape& shape, const Transform& pose,
                                                const QueryFilter& filter) const {
  return state_->queries.overlap(shape, pose, filter);
}

Result<void> World::step(float dt) {
  if (!(dt >= 1e-6f && dt <= 10)) return Error{"a step must last from a microsecond to 10 seconds"};
  if (!in_range(state_->options.gravity)) return Error{"gravity must be finite and under 1e9"};
  if (!(state_->options.collision_speed >= 0 && state_->options.trail_speed >= 0))
    return Error{"collision_speed and trail_speed must be zero or more"};
  state_->dynamics.context.dt = dt;
  state_->step();
  return {};
}

double World::time() const { return state_->time; }
const Events& World::events() const { return state_->events; }
const StepStats& World::stats() const { return state_->stats; }
Simd World::simd() const { return state_->dynamics.context.simd; }

uint64_t World::state_hash() const {
  const dynamics::Bodies& bodies = state_->dynamics.bodies;
  uint64_t hash = hash_of(bodies.generation, 0);
  hash = hash_of(bodies.position, hash);
  hash = hash_of(bodies.rotation, hash);
  hash = hash_of(bodies.velocity, hash);
  hash = hash_of(bodies.angular_velocity, hash);
  state_->destructibles.all().for_each(
      [&](DestructibleId, const clusters::Destructible& destructible) {
        hash = hash_of(destructible.damage, hash_of(destructible.broken, hash));
      });
  return hash;
}

Result<BodyState> World::body(BodyId body) const {
  if (!state_->ordinary.exists(body)) return stale("body");
  return state_->ordinary.state(body.index);
}

Result<PieceState> World::piece(DestructibleId destructible, uint32_t piece) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  if (!owner) return stale("destructible");
  if (piece >= owner->pieces.size())
    return Error{"no piece " + std::to_string(piece) + ": there are " +
                 std::to_string(owner->pieces.size())};
  return state_->destructibles.state_of(*owner, piece);
}

Result<BondState> World::bond(DestructibleId destructible, uint32_t bond) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  if (!owner) return stale("destructible");
  if (bond >= owner->broken.size())
    return Error{"no bond " + std::to_string(bond) + ": there are " +
                 std::to_string(owner->broken.size())};
  BondState state = clusters::Destructibles::bond_state(*owner, bond);
  if (!state.broken_by) state_->standing.describe(destructible, bond, state);
  return state;
}

Result<Collection> World::collection(DestructibleId destructible) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  if (!owner) return stale("destructible");
  return owner->asset->collection;
}

std::span<const float> World::piece_scales(DestructibleId destructible) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  return owner ? std::span(owner->scales) : std::span<const float>();
}

std::span<const Transform> World::piece_transforms(DestructibleId destructible) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  return owner ? std::span(owner->transforms) : std::span<const Transform>();
}

std::span<const uint8_t> World::broken_bonds(DestructibleId destructible) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  return owner ? std::span(owner->broken) : std::span<const uint8_t>();
}

}  // namespace rubble
