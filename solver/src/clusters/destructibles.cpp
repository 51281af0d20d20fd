#include "clusters/destructibles.hpp"

#include <algorithm>
#include <utility>

#include "sorted.hpp"

namespace rubble::clusters {
namespace {

/// Takes all of a state but the motion.
void take_state(Destructible& owner, const DestructibleState& state) {
  owner.resumed = true;
  for (size_t i = 0; i < state.pieces.size(); ++i) {
    const PieceState& piece = state.pieces[i];
    owner.transforms[i] = {piece.center, normalized(piece.rotation)};
    owner.scales[i] = piece.removed ? 0 : 1;
    owner.anchors[i] = piece.anchored && !piece.removed;
  }
  for (size_t i = 0; i < state.bonds.size(); ++i) {
    const BondState& bond = state.bonds[i];
    const auto [a, b] = owner.asset->collection.bonds()[i].pieces;
    owner.broken[i] = bond.broken_by || state.pieces[a].removed || state.pieces[b].removed;
    owner.causes.push_back(bond.broken_by.value_or(BreakCause::Removal));
    owner.damage.push_back(bond.damage);
  }
}

}  // namespace

Result<DestructibleId> Destructibles::add(const Collection& collection,
                                          const DestructibleOptions& options,
                                          const DestructibleState* state) {
  const Result<Library::Kit> kit = library_.find(collection, options, dynamics_.context);
  if (!kit) return kit.error();
  return add(*kit, options, state);
}

DestructibleId Destructibles::add(const Library::Kit& kit, const DestructibleOptions& options,
                                  const DestructibleState* state) {
  const std::span<const Piece> pieces = kit.asset->collection.pieces();
  const DestructibleId id =
      all_.add({.asset = kit.asset,
                .fabric = kit.fabric,
                .network = kit.network,
                .authored = kit,
                .options = options,
                .traits = {options.filter, options.damping, options.contact_events, false, true},
                .colliders = dynamics_.colliders.allocate(uint32_t(kit.asset->hulls.size())),
                .serial = ++last_serial_,
                .pieces = std::vector<Destructible::Member>(pieces.size()),
                .transforms = std::vector<Transform>(pieces.size()),
                .anchors = std::vector<uint32_t>(pieces.size()),
                .broken = std::vector<uint8_t>(kit.asset->collection.bonds().size()),
                .scales = std::vector<float>(pieces.size(), 1)});
  Destructible& added = all_[id.index];
  threshold_count_ += !added.fabric->physical;
  for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
    for (uint32_t hull = pieces[piece].hulls.first; hull < pieces[piece].hulls.end(); ++hull) {
      dynamics::Collider& collider = dynamics_.colliders.info[added.colliders.first + hull];
      collider = dynamics::Collider::of(added.asset->hulls[hull], pieces[piece].center,
                                        added.fabric->material_of(piece));
      collider.destructible = id.index;
      collider.piece = piece;
    }
  }

  if (state) take_state(added, *state);
  seeds_.clear();
  for (uint32_t piece = 0; piece < pieces.size(); ++piece)
    if (added.scales[piece] > 0) seeds_.push_back(piece);
  finder_.find(*added.asset, added.broken, seeds_, false);
  for (size_t part = 0; part < finder_.count(); ++part)
    assemble(id.index, finder_.pieces_of(part), state);
  return id;
}

void Destructibles::point_to_assets() {
  all_.for_each([&](DestructibleId, const Destructible& owner) {
    for (uint32_t hull = 0; hull < owner.asset->hulls.size(); ++hull)
      dynamics_.colliders.info[owner.colliders.first + hull].geometry = &owner.asset->hulls[hull];
  });
  for (uint32_t body = 0; body < clusters_.size(); ++body)
    if (const Cluster* cluster = cluster_of(body))
      dynamics_.bodies.compound[body].hierarchy = &all_[cluster->destructible].asset->hierarchy;
}

void Destructibles::assemble(uint32_t destructible, std::span<const uint32_t> pieces,
                             const DestructibleState* state) {
  Destructible& owner = all_[destructible];
  const uint32_t body = add_cluster(destructible);
  const auto set_motion = [&](Vec3 position, const auto& source) {
    dynamics::Bodies& bodies = dynamics_.bodies;
    bodies.position[body] = position;
    bodies.rotation[body] = normalized(source.rotation);
    bodies.velocity[body] = source.velocity;
    bodies.angular_velocity[body] = source.angular_velocity;
  };
  if (state) {
    const uint32_t first = std::ranges::min(pieces);
    dynamics_.bodies.local_center[body] = owner.asset->collection.pieces()[first].center;
    set_motion(state->pieces[first].center, state->pieces[first]);
  } else {
    set_motion(owner.options.position, owner.options);
  }

  for (const uint32_t piece : pieces) join(piece, body);
  const bool has_surface =
      std::ranges::any_of(pieces, [&](uint32_t piece) { return owner.asset->on_surface[piece]; });
  for (const uint32_t piece : pieces) {
    const bool bared = std::ranges::any_of(
        owner.asset->links_of(piece),
        [&](const Asset::Link& link) { return owner.pieces[link.piece].body != body; });
    clusters_[body].loose |= bared;
    if (bared || owner.asset->on_surface[piece] || !has_surface) expose(owner, piece);
  }
  rebuild(body);
  publish(body);
}

void Destructibles::remove(DestructibleId id) {
  const Destructible& removed = all_[id.index];
  for (const Destructible::Member& piece : removed.pieces)
    if (piece.body != kNone && cluster_of(piece.body)) remove_cluster(piece.body);
  dynamics_.colliders.release(removed.colliders);
  threshold_count_ -= !removed.fabric->physical;
  all_.remove(id);
}

void Destructibles::shift_origin(Vec3 origin) {
  all_.for_each([&](DestructibleId, Destructible& owner) {
    for (Transform& transform : owner.transforms) transform.position -= origin;
  });
}

void Destructibles::set_scale(uint32_t body, float scale) {
  for (const uint32_t piece : clusters_[body].pieces)
    all_[clusters_[body].destructible].scales[piece] = scale;
}

void Destructibles::take_changed(std::vector<uint32_t>& bodies) {
  bodies.clear();
  std::swap(bodies, changed_);
  sort_and_unique(bodies);
}

BondState Destructibles::bond_state(const Destructible& owner, uint32_t bond) {
  BondState state{.damage = owner.damage_of(bond)};
  if (owner.broken[bond]) state.broken_by = owner.causes[bond];
  return state;
}

PieceState Destructibles::state_of(const Destructible& owner, uint32_t piece) const {
  const Transform& pose = owner.transforms[piece];
  PieceState state{
      .center = pose.position, .rotation = pose.rotation, .mass = owner.mass_of(piece)};
  const uint32_t body = owner.pieces[piece].body;
  state.removed = body == kNone;
  // Named after one of its pieces, so a removed piece is in a cluster of its own.
  state.cluster = state.removed ? piece : clusters_[body].pieces[0];
  if (state.removed) return state;
  const dynamics::Bodies& bodies = dynamics_.bodies;
  state.velocity = bodies.velocity_at(body, pose.position);
  state.angular_velocity = bodies.angular_velocity[body];
  state.fixed = !bodies.is_dynamic(body);
  state.sleeping = bodies.is_asleep(body);
  state.anchored = owner.anchors[piece] > 0;
  return state;
}

void Destructibles::publish(uint32_t body) {
  const Cluster* cluster = cluster_of(body);
  if (!cluster) return;
  Destructible& owner = all_[cluster->destructible];
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const Transform about_center{bodies.position[body], bodies.rotation[body]};
  for (const uint32_t piece : cluster->pieces)
    owner.transforms[piece] = {
        about_center * (owner.asset->collection.pieces()[piece].center - bodies.local_center[body]),
        about_center.rotation};
}

}  // namespace rubble::clusters
