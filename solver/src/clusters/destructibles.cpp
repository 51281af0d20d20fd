#include "clusters/destructibles.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sorted.hpp"

namespace rubble::clusters {

MassProperties mass_of(std::span<const uint32_t> ids, std::span<const Piece> pieces) {
  MassProperties whole;
  for (const uint32_t id : ids) {
    whole.volume += pieces[id].volume;
    whole.center += Vec3d(pieces[id].center) * pieces[id].volume;
  }
  whole.center = whole.center / whole.volume;
  for (const uint32_t id : ids) {
    const Vec3d arm = Vec3d(pieces[id].center) - whole.center;
    whole.gyration += (Mat3d(pieces[id].gyration) + Mat3d::identity() * length_squared(arm) -
                       Mat3d::outer(arm, arm)) *
                      (pieces[id].volume / whole.volume);
  }
  return whole;
}

Result<std::shared_ptr<const Asset>> Destructibles::asset_for(const Collection& collection) {
  const auto known = shared_.find(&collection.data());
  if (known != shared_.end()) return known->second.asset.lock();
  auto asset = Asset::of(collection, dynamics_.context);
  if (asset) shared_[&collection.data()].asset = *asset;
  return asset;
}

Result<DestructibleId> Destructibles::add(const Collection& collection,
                                          const DestructibleOptions& options) {
  const auto asset = asset_for(collection);
  if (!asset) return asset.error();
  const std::span<const Piece> pieces = collection.pieces();
  const auto fabric = std::make_shared<const breaking::Fabric>(collection, options);
  const DestructibleId id =
      all_.add({.asset = *asset,
                .fabric = fabric,
                .network = std::make_shared<const breaking::Network>(collection, *fabric),
                .options = options,
                .traits = {options.filter, options.damping, options.contact_events, false, true},
                .colliders = dynamics_.colliders.allocate(uint32_t((*asset)->hulls.size())),
                .serial = ++last_serial_,
                .pieces = std::vector<Destructible::Member>(pieces.size()),
                .transforms = std::vector<Transform>(pieces.size()),
                .anchors = std::vector<uint32_t>(pieces.size()),
                .broken = std::vector<uint8_t>(collection.bonds().size()),
                .scales = std::vector<float>(pieces.size(), 1)});
  Destructible& added = all_[id.index];
  for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
    for (uint32_t hull = pieces[piece].hulls.first; hull < pieces[piece].hulls.end(); ++hull) {
      dynamics::Collider& collider = dynamics_.colliders.info[added.colliders.first + hull];
      collider =
          dynamics::Collider::of(added.asset->hulls[hull], pieces[piece].center, options.material);
      collider.destructible = id.index;
      collider.piece = piece;
    }
  }

  seeds_.resize(pieces.size());
  std::iota(seeds_.begin(), seeds_.end(), 0);
  finder_.find(*added.asset, added.broken, seeds_, false);
  dynamics::Bodies& bodies = dynamics_.bodies;
  for (size_t part = 0; part < finder_.count(); ++part) {
    const uint32_t body = add_cluster(id.index);
    bodies.position[body] = options.position;
    bodies.rotation[body] = normalized(options.rotation);
    bodies.velocity[body] = options.velocity;
    bodies.angular_velocity[body] = options.angular_velocity;
    const auto members = finder_.pieces_of(part);
    const bool has_surface = std::any_of(members.begin(), members.end(),
                                         [&](uint32_t p) { return added.asset->on_surface[p]; });
    for (const uint32_t piece : members) {
      join(piece, body);
      if (added.asset->on_surface[piece] || !has_surface) expose(added, piece);
    }
    rebuild(body);
    publish(body);
  }
  return id;
}

void Destructibles::remove(DestructibleId id) {
  const Destructible& removed = all_[id.index];
  for (const Destructible::Member& piece : removed.pieces)
    if (piece.body != kNone && cluster_of(piece.body)) remove_cluster(piece.body);
  dynamics_.colliders.release(removed.colliders);
  if (removed.asset.use_count() == 1) shared_.erase(&removed.asset->collection.data());
  all_.remove(id);
}

uint32_t Destructibles::add_cluster(uint32_t destructible) {
  const uint32_t body = dynamics_.bodies.add();
  clusters_.resize(dynamics_.bodies.slot_count());
  clusters_[body].destructible = destructible;
  dynamics_.bodies.traits[body] = all_[destructible].traits;
  dynamics_.bodies.compound[body].hierarchy = &all_[destructible].asset->hierarchy;
  dynamics_.bodies.compound[body].first_collider = all_[destructible].colliders.first;
  return body;
}

void Destructibles::remove_cluster(uint32_t body) {
  dynamics_.remove(body);
  clusters_[body] = {};
  changed_.push_back(body);
}

void Destructibles::join(uint32_t piece, uint32_t body) {
  Cluster& cluster = clusters_[body];
  Destructible::Member& member = all_[cluster.destructible].pieces[piece];
  member.body = body;
  member.slot = uint32_t(cluster.pieces.size());
  cluster.pieces.push_back(piece);
}

void Destructibles::leave(Destructible& owner, uint32_t piece) {
  Destructible::Member& member = owner.pieces[piece];
  std::vector<uint32_t>& list = clusters_[member.body].pieces;
  list[member.slot] = list.back();
  owner.pieces[list.back()].slot = member.slot;
  list.pop_back();
  member.body = kNone;

  const Range hulls = owner.asset->collection.pieces()[piece].hulls;
  for (uint32_t collider = owner.colliders.first + hulls.first;
       collider < owner.colliders.first + hulls.end(); ++collider) {
    if (dynamics_.colliders.state[collider].body == kNone) continue;
    dynamics_.wake_around(collider);
    dynamics_.detach(collider);
  }
}

void Destructibles::expose(Destructible& owner, uint32_t piece) {
  const Range hulls = owner.asset->collection.pieces()[piece].hulls;
  for (uint32_t collider = owner.colliders.first + hulls.first;
       collider < owner.colliders.first + hulls.end(); ++collider)
    if (dynamics_.colliders.state[collider].body == kNone)
      dynamics_.attach(collider, owner.pieces[piece].body);
}

void Destructibles::rebuild(uint32_t body) {
  Cluster& cluster = clusters_[body];
  const Destructible& owner = all_[cluster.destructible];
  const MassProperties mass = mass_of(cluster.pieces, owner.asset->collection.pieces());
  bool fixed = false;
  cluster.volume = float(mass.volume);
  cluster.bounds = {};
  for (const uint32_t piece : cluster.pieces) {
    fixed |= owner.anchors[piece] > 0;
    cluster.bounds.add(owner.asset->bounds[piece]);
  }
  if (!fixed && !dynamics_.bodies.is_dynamic(body))
    for (const uint32_t collider : dynamics_.bodies.compound[body].colliders)
      dynamics_.wake_around(collider);
  dynamics_.set_mass(body, fixed ? Motion::Static : Motion::Dynamic, mass,
                     owner.options.material.density);
  dynamics_.commit(body);
  changed_.push_back(body);
}

void Destructibles::split(uint32_t body) {
  const uint32_t destructible = clusters_[body].destructible;
  Destructible& owner = all_[destructible];
  finder_.find(*owner.asset, owner.broken, seeds_, true);
  parts_.assign(1, body);
  if (finder_.count() == 0) return;
  dynamics_.wake(body);

  dynamics::Bodies& bodies = dynamics_.bodies;
  for (size_t index = 0; index < finder_.count(); ++index) {
    const uint32_t part = parts_.emplace_back(add_cluster(destructible));
    clusters_[part].loose = clusters_[body].loose = true;
    bodies.traits[part] = bodies.traits[body];
    bodies.position[part] = bodies.position[body];
    bodies.rotation[part] = bodies.rotation[body];
    bodies.local_center[part] = bodies.local_center[body];
    bodies.velocity[part] = bodies.velocity[body];
    bodies.angular_velocity[part] = bodies.angular_velocity[body];
    for (const uint32_t piece : finder_.pieces_of(index)) {
      leave(owner, piece);
      join(piece, part);
    }
  }

  for (const uint32_t part : std::span(parts_).subspan(1)) {
    for (const uint32_t piece : clusters_[part].pieces) {
      if (owner.asset->on_surface[piece]) expose(owner, piece);
      for (const Asset::Link& link : owner.asset->links_of(piece)) {
        const uint32_t other = owner.pieces[link.piece].body;
        if (other == part) continue;
        expose(owner, piece);
        if (other == body) expose(owner, link.piece);
      }
    }
  }
}

std::span<const uint32_t> Destructibles::break_bonds(uint32_t body, std::span<const uint32_t> bonds,
                                                     BreakCause cause) {
  const uint32_t destructible = clusters_[body].destructible;
  Destructible& owner = all_[destructible];
  const Transform frame = dynamics_.bodies.frame(body);
  const std::span<const Piece> pieces = owner.asset->collection.pieces();
  owner.causes.resize(owner.broken.size());
  changed_.push_back(body);
  seeds_.clear();
  for (const uint32_t index : bonds) {
    if (std::exchange(owner.broken[index], 1)) continue;
    const Bond& bond = owner.asset->collection.bonds()[index];
    const uint32_t smaller = smaller_piece(bond, pieces);
    owner.causes[index] = cause;
    events_.breaks.push_back({all_.id_at(destructible),
                              index,
                              frame * bond.center,
                              frame.rotation * bond.normal,
                              bond.area,
                              cause,
                              edge_of_cube(pieces[smaller].volume),
                              {},
                              owner.fabric->material_of(smaller).tag});
    seeds_.insert(seeds_.end(), bond.pieces.begin(), bond.pieces.end());
  }
  split(body);
  if (parts_.size() > 1)
    for (const uint32_t part : parts_) rebuild(part);
  return parts_;
}

std::span<const uint32_t> Destructibles::harm_bonds(uint32_t body, std::span<const Harm> harms,
                                                    BreakCause cause) {
  Destructible& owner = all_[clusters_[body].destructible];
  owner.damage.resize(owner.broken.size());
  failing_.clear();
  for (const auto [bond, amount] : harms) {
    if (owner.broken[bond] || !owner.fabric->seams[bond].is_breakable()) continue;
    owner.damage[bond] = std::min(owner.damage[bond] + amount, 1.0f);
    if (owner.damage[bond] == 1) failing_.push_back(bond);
  }
  return break_bonds(body, failing_, cause);
}

void Destructibles::remove_pieces(uint32_t body, std::span<const uint32_t> pieces) {
  const uint32_t destructible = clusters_[body].destructible;
  Destructible& owner = all_[destructible];
  dynamics_.wake(body);
  owner.causes.resize(owner.broken.size());
  clusters_[body].loose = true;
  for (const uint32_t piece : pieces) {
    const Transform& pose = owner.transforms[piece];
    events_.removals.push_back({{all_.id_at(destructible), piece},
                                pose,
                                edge_of_cube(owner.asset->collection.pieces()[piece].volume),
                                dynamics_.bodies.velocity_at(body, pose.position),
                                owner.fabric->material_of(piece).tag});
    leave(owner, piece);
    owner.scales[piece] = 0;
    for (const Asset::Link& link : owner.asset->links_of(piece))
      if (!std::exchange(owner.broken[link.bond], 1)) owner.causes[link.bond] = BreakCause::Removal;
  }
  if (clusters_[body].pieces.empty()) return remove_cluster(body);

  seeds_.clear();
  for (const uint32_t piece : pieces) {
    for (const Asset::Link& link : owner.asset->links_of(piece)) {
      if (owner.pieces[link.piece].body != body) continue;
      seeds_.push_back(link.piece);
      expose(owner, link.piece);
    }
  }
  split(body);
  for (const uint32_t part : parts_) rebuild(part);
}

void Destructibles::anchor(DestructibleId id, std::span<const uint32_t> pieces, bool hold) {
  Destructible& owner = all_[id.index];
  parts_.clear();
  for (const uint32_t piece : pieces) {
    owner.anchors[piece] += hold ? 1 : -1;
    if (owner.pieces[piece].body != kNone) parts_.push_back(owner.pieces[piece].body);
  }
  sort_and_unique(parts_);
  for (const uint32_t body : parts_) {
    dynamics_.wake(body);
    rebuild(body);
  }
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
      .center = pose.position,
      .rotation = pose.rotation,
      .mass = owner.asset->collection.pieces()[piece].volume * owner.options.material.density};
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
