#include <algorithm>
#include <rubble/breaker.hpp>
#include <string>

#include "clusters/validate.hpp"
#include "hosted/guest.hpp"
#include "hosted/loads.hpp"
#include "hosted/roster.hpp"
#include "hosted/strikes.hpp"
#include "solver/checks.hpp"
#include "sorted.hpp"

namespace rubble {
namespace {

using impacts::kLeavingSpeed;
using impacts::kRemainderRatio;

}  // namespace

/// It keeps its clusters as a World does, but never looks for contacts or solves them.
struct Breaker::State {
  explicit State(Vec3 gravity) : gravity(gravity) {}

  /// All that has happened since the last call. The `moved` bodies are replaced in any case.
  Changes collect(std::vector<uint32_t> moved = {});
  /// Says what each of the new clusters is leaving.
  void let_out(const hosted::Strikes::Outcome& outcome, Changes& changes) const;
  Result<std::vector<uint32_t>> list_bodies(const Blow& blow,
                                            std::vector<std::unique_ptr<hosted::Guest>>& guests);

  Vec3 gravity;
  Events events;
  dynamics::Dynamics dynamics{WorldOptions{}};
  clusters::Destructibles destructibles{dynamics, events};
  hosted::Roster roster{dynamics, destructibles};
  hosted::Strikes strikes{dynamics, destructibles, events};
  hosted::Loads loads{dynamics.bodies, destructibles, gravity};
};

Breaker::Changes Breaker::State::collect(std::vector<uint32_t> moved) {
  std::vector<uint32_t> changed;
  destructibles.take_changed(changed);
  for (const uint32_t body : changed) {
    loads.note_change(body);
    if (roster.is_outdated(body)) moved.push_back(body);
  }
  sort_and_unique(moved);
  Changes changes;
  for (const uint32_t body : moved) roster.replace(body, changes);

  std::swap(changes.breaks, events.breaks);
  events.removals.clear();
  for (BreakEvent& event : changes.breaks) {
    const clusters::Destructible& owner = destructibles.all()[event.destructible.index];
    const Collection& collection = owner.asset->collection;
    const uint32_t piece =
        clusters::smaller_piece(collection.bonds()[event.bond], collection.pieces());
    const uint32_t body = owner.pieces[piece].body;
    event.velocity = dynamics.bodies.velocity_at(
        body, dynamics.bodies.pose_of(body, collection.pieces()[piece].center).position);
  }
  return changes;
}

void Breaker::State::let_out(const hosted::Strikes::Outcome& outcome, Changes& changes) const {
  const auto volume_of = [&](uint32_t body) {
    const clusters::Cluster* cluster = destructibles.cluster_of(body);
    return cluster ? cluster->volume : 0;
  };
  const dynamics::Bodies& bodies = dynamics.bodies;
  for (const std::vector<uint32_t>& parts : outcome.parts) {
    const uint32_t remainder = std::ranges::max(parts, {}, volume_of);
    for (const uint32_t part : parts) {
      if (part == remainder || !bodies.is_dynamic(part)) continue;
      const Vec3 velocity =
          bodies.velocity[part] - bodies.velocity_at(remainder, bodies.position[part]);
      if (length(velocity) > kLeavingSpeed &&
          (outcome.bent || volume_of(remainder) > kRemainderRatio * volume_of(part)))
        std::ranges::lower_bound(changes.created, roster.id_of(part), {}, &Cluster::id)->leaving =
            roster.id_of(remainder);
    }
  }
}

Result<std::vector<uint32_t>> Breaker::State::list_bodies(
    const Blow& blow, std::vector<std::unique_ptr<hosted::Guest>>& guests) {
  std::vector<uint32_t> bodies;
  const auto take = [&](const Result<uint32_t>& body) -> Result<void> {
    if (!body) return body.error();
    bodies.push_back(*body);
    return {};
  };
  const auto invite = [&](const Body& body, const std::string& role) -> Result<uint32_t> {
    auto guest = hosted::Guest::create(body, dynamics);
    if (!guest) return Error{role + ": " + guest.error().message};
    return guests.emplace_back(*std::move(guest))->body();
  };
  Result<void> done = take(roster.find(blow.target));
  if (done)
    done = take(blow.striking_cluster ? roster.find(blow.striking_cluster)
                                      : invite(blow.striker, "the striker"));
  for (const Body& support : blow.supports)
    if (done)
      done = take(support.mass == 0 ? invite(support, "a support")
                                    : Error{"a support cannot have a mass"});
  if (!done) return done.error();
  return bodies;
}

Result<Breaker> Breaker::create(const BreakerOptions& options) {
  if (!in_range(options.gravity)) return Error{"gravity must be finite and under 1e9"};
  return Breaker(std::make_unique<State>(options.gravity));
}

Breaker::Breaker(std::unique_ptr<State> state) : state_(std::move(state)) {}
Breaker::Breaker(Breaker&&) noexcept = default;
Breaker& Breaker::operator=(Breaker&&) noexcept = default;
Breaker::~Breaker() = default;

Result<Breaker::Changes> Breaker::add(const Collection& collection,
                                      const DestructibleOptions& options,
                                      std::span<const uint32_t> anchored) {
  if (!options.damage_thresholds.empty() || options.cutting.pieces > 0)
    return Error{"damage_thresholds and cutting need a World"};
  for (const Result<void>& valid :
       {hosted::validate(
            {options.position, options.rotation, options.velocity, options.angular_velocity}),
        validate(options.material), clusters::validate(collection, options),
        checks::of_indices("piece", anchored, collection.pieces().size())})
    if (!valid) return valid.error();
  const Result<DestructibleId> id = state_->destructibles.add(collection, options);
  if (!id) return id.error();
  state_->destructibles.anchor(*id, anchored, true);
  return state_->collect();
}

Result<Breaker::Changes> Breaker::release(DestructibleId destructible,
                                          std::span<const uint32_t> pieces) {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  if (!owner) return stale("destructible");
  if (auto valid = checks::of_indices("piece", pieces, owner->pieces.size()); !valid)
    return valid.error();
  std::vector<uint32_t> distinct(pieces.begin(), pieces.end()), holds;
  sort_and_unique(distinct);
  for (const uint32_t piece : distinct) holds.insert(holds.end(), owner->anchors[piece], piece);
  state_->destructibles.anchor(destructible, holds, false);
  return state_->collect();
}

Result<void> Breaker::remove(ClusterId cluster) {
  const Result<uint32_t> body = state_->roster.find(cluster);
  if (!body) return body.error();
  clusters::Destructibles& destructibles = state_->destructibles;
  const clusters::Cluster removed = *destructibles.cluster_of(*body);
  destructibles.remove_pieces(*body, removed.pieces);
  if (std::ranges::all_of(destructibles.all()[removed.destructible].scales,
                          [](float scale) { return scale == 0; })) {
    destructibles.remove(destructibles.all().id_at(removed.destructible));
    state_->dynamics.colliders.recycle();
  }
  state_->collect();
  return {};
}

Result<void> Breaker::set_movement(ClusterId cluster, const Movement& movement) {
  const Result<uint32_t> body = state_->roster.find(cluster);
  if (!body) return body.error();
  if (auto valid = hosted::validate(movement); !valid) return valid;
  dynamics::Bodies& bodies = state_->dynamics.bodies;
  bodies.position[*body] = movement.position;
  bodies.rotation[*body] = normalized(movement.rotation);
  if (!bodies.is_dynamic(*body)) return {};
  bodies.velocity[*body] = movement.velocity;
  bodies.angular_velocity[*body] = movement.angular_velocity;
  return {};
}

Result<Breaker::Changes> Breaker::strike(const Blow& blow) {
  if (!(blow.within >= 0 && blow.within <= 1)) return Error{"within must be from 0 to 1 s"};
  if (blow.target && blow.target == blow.striking_cluster)
    return Error{"a cluster cannot strike itself"};
  std::vector<std::unique_ptr<hosted::Guest>> guests;
  const Result<std::vector<uint32_t>> bodies = state_->list_bodies(blow, guests);
  if (!bodies) return bodies.error();
  const std::optional<hosted::Strikes::Outcome> outcome = state_->strikes.run(*bodies, blow.within);
  if (!outcome) return state_->collect();

  std::vector<uint32_t> moved;
  for (const uint32_t body : std::span(*bodies).first(blow.striking_cluster ? 2 : 1))
    if (state_->dynamics.bodies.is_dynamic(body)) moved.push_back(body);
  Changes changes = state_->collect(moved);
  state_->let_out(*outcome, changes);
  changes.rebound = {
      blow.striking_cluster ? state_->roster.movement_of((*bodies)[1]) : guests[0]->movement(),
      outcome->passes};
  return changes;
}

Result<void> Breaker::set_loads(ClusterId cluster, std::span<const Load> loads) {
  const Result<uint32_t> body = state_->roster.find(cluster);
  if (!body) return body.error();
  const clusters::Destructible& owner =
      state_->destructibles.all()[state_->destructibles.cluster_of(*body)->destructible];
  const Transform into = inverse(state_->dynamics.bodies.frame(*body));
  std::vector<standing::Push> pushes;
  std::map<uint32_t, float> supports;  // How many each piece has.
  for (const Load& load : loads) {
    if (load.piece >= owner.pieces.size() || owner.pieces[load.piece].body != *body)
      return Error{"piece " + std::to_string(load.piece) + " is not in the cluster"};
    if (!in_range(load.point) || !in_range(load.support) || !in_range(load.force * 1e-6f) ||
        !in_range(load.torque * 1e-6f))
      return Error{"a load must be finite and under 1e15, at a point under 1e9"};
    standing::Push& push = pushes.emplace_back(standing::Push{
        load.piece, into * load.point, into.rotation * load.force, into.rotation * load.torque});
    if (!standing::is_upright(normalized(load.support), state_->gravity)) continue;
    push.normal = into.rotation * normalized(load.support);
    ++supports[load.piece];
  }
  for (standing::Push& push : pushes)
    if (push.normal != Vec3{}) push.share = 1 / supports[push.piece];
  state_->loads.set(*body, std::move(pushes));
  return {};
}

Result<Breaker::Changes> Breaker::step(float dt) {
  if (auto valid = checks::of_step(dt); !valid) return valid.error();
  state_->loads.run(dt);
  return state_->collect();
}

Result<BondState> Breaker::bond(DestructibleId destructible, uint32_t bond) const {
  const clusters::Destructible* owner = state_->destructibles.all().find(destructible);
  if (!owner) return stale("destructible");
  if (auto valid = checks::of_index("bond", bond, owner->broken.size()); !valid)
    return valid.error();
  BondState state = clusters::Destructibles::bond_state(*owner, bond);
  const uint32_t piece = owner->asset->collection.bonds()[bond].pieces[0];
  if (!state.broken_by) state_->loads.describe(owner->pieces[piece].body, bond, state);
  return state;
}

}  // namespace rubble
