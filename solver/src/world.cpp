#include <rubble/world.hpp>

#include "clusters/validate.hpp"
#include "core/hash.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "placement.hpp"
#include "solver/checks.hpp"
#include "sorted.hpp"
#include "world_state.hpp"

namespace rubble {
namespace {

template <class T>
uint64_t hash_of(const std::vector<T>& values, uint64_t seed) {
  return hash_bytes(values.data(), values.size() * sizeof(T), seed);
}

template <class... Lists>
void clear(Lists&... lists) {
  (lists.clear(), ...);
}

}  // namespace

Result<BodyId> WorldState::add(const BodyOptions& wanted, bool was_dynamic) {
  if (auto valid = checks::of(wanted); !valid) return valid.error();
  Result<BodyId> body = ordinary.add(wanted, was_dynamic);
  if (!body) return body;
  if (wanted.sensor) sensors.add(*body);
  if (wanted.contact_events) contact_events.enable();
  nearby.forget();
  return body;
}

Result<DestructibleId> WorldState::add(const Collection& collection,
                                       const DestructibleOptions& wanted,
                                       const DestructibleState* state) {
  if (auto valid = checks::of(collection, wanted); !valid) return valid.error();
  if (wanted.contact_events) contact_events.enable();
  cuts.expect(wanted.cutting);
  nearby.forget();
  return destructibles.add(collection, wanted, state);
}

void WorldState::step() {
  clear(events.breaks, events.removals, events.contacts, events.overlaps, events.joint_breaks,
        events.collisions, events.trails, events.sleeps, events.cuts);
  stats.stages.clear();
  Stopwatch watch;
  const auto finished = [&](std::string_view stage) {
    stats.stages.push_back({stage, watch.lap_ms()});
  };

  orders.report();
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

void WorldState::publish() {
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

void WorldState::list_moved() {
  const dynamics::Bodies& bodies = dynamics.bodies;
  moved.clear();
  const auto list = [&](uint32_t body) {
    if (const clusters::Cluster* cluster = destructibles.cluster_of(body)) {
      const DestructibleId id = destructibles.all().id_at(cluster->destructible);
      for (const uint32_t piece : cluster->pieces) moved.emplace_back(id, piece);
    } else if (bodies.exists(body)) {
      moved.emplace_back(ordinary.id_of(body));
    }
  };
  for (const uint32_t body : bodies.awake) list(body);
  resting.assign(dynamics.just_slept().begin(), dynamics.just_slept().end());
  resting.insert(resting.end(), sweeper.shrunk().begin(), sweeper.shrunk().end());
  resting.insert(resting.end(), changed.begin(), changed.end());
  sort_and_unique(resting);
  for (const uint32_t body : resting)
    if (bodies.exists(body) && !bodies.is_awake(body)) list(body);
}

World::World(const WorldOptions& options) : state_(std::make_unique<State>(options)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

const WorldOptions& World::options() const { return state_->options; }

Result<void> World::set_options(const WorldOptions& options) {
  if (auto valid = validate_options(options); !valid) return valid;
  WorldOptions& own = state_->options;
  const auto kept = std::pair(own.simd, own.broad_phase);
  own = options;
  std::tie(own.simd, own.broad_phase) = kept;
  state_->dynamics.set_options(own);
  state_->standing.set_gravity(own.gravity);
  state_->sweeper.set_most(own.max_debris);
  return {};
}

Result<BodyId> World::add_body(const BodyOptions& options) { return state_->add(options); }

Result<DestructibleId> World::add_destructible(const Collection& collection,
                                               const DestructibleOptions& options) {
  return state_->add(collection, options, nullptr);
}

Result<DestructibleId> World::add_destructible(const Collection& collection,
                                               const DestructibleOptions& options,
                                               const DestructibleState& state) {
  if (auto valid = clusters::validate(collection, state); !valid) return valid.error();
  Result<DestructibleId> id = state_->add(collection, options, &state);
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

Result<void> World::set_pose(BodyOrPiece what, const Transform& pose) {
  if (auto set = state_->controls.set_pose(what, pose); !set) return set;
  state_->disturb(what.body);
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

Result<void> World::break_bonds(DestructibleId destructible, std::span<const uint32_t> bonds,
                                BreakCause cause) {
  if (auto done = state_->orders.break_bonds(destructible, bonds, cause); !done) return done;
  state_->joints.follow();
  state_->nearby.forget();
  return {};
}

Result<void> World::remove_pieces(DestructibleId destructible, std::span<const uint32_t> pieces) {
  if (auto done = state_->orders.remove_pieces(destructible, pieces); !done) return done;
  state_->joints.follow();
  state_->nearby.forget();
  return {};
}

Result<void> World::set_anchored(DestructibleId destructible, std::span<const uint32_t> pieces,
                                 bool anchored) {
  if (!state_->destructibles.all().find(destructible)) return stale("destructible");
  std::vector<uint32_t> sorted(pieces.begin(), pieces.end());
  sort_and_unique(sorted);
  if (sorted.empty()) return {};
  if (auto last = piece(destructible, sorted.back()); !last) return last.error();
  if (anchored)
    state_->destructibles.anchor(destructible, sorted, true);
  else
    state_->fields.release(destructible, sorted);
  state_->joints.follow();
  state_->nearby.forget();
  return {};
}

Result<void> World::set_velocity(BodyOrPiece what, Vec3 velocity, Vec3 angular_velocity) {
  return state_->controls.set_velocity(what, velocity, angular_velocity);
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
  state_->orders.shift_origin(origin);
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
  if (auto valid = checks::of_step(dt); !valid) return valid;
  if (auto valid = validate_options(state_->options); !valid) return valid;
  state_->dynamics.context.dt = dt;
  state_->step();
  return {};
}

double World::time() const { return state_->time; }
const Events& World::events() const { return state_->events; }
const StepStats& World::stats() const { return state_->stats; }
std::span<const BodyOrPiece> World::moved() const {
  state_->list_moved();
  return state_->moved;
}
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
  if (auto valid = checks::of_index("piece", piece, owner->pieces.size()); !valid)
    return valid.error();
  return state_->destructibles.state_of(*owner, piece);
}

Result<BondState> World::bond(DestructibleId destructible, uint32_t bond) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  if (!owner) return stale("destructible");
  if (auto valid = checks::of_index("bond", bond, owner->broken.size()); !valid)
    return valid.error();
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
