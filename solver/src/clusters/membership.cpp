// Which pieces are in which cluster, and the bodies that follow from that.
#include "clusters/destructibles.hpp"
#include "sorted.hpp"

namespace rubble::clusters {

Mass mass_of(std::span<const uint32_t> ids, const Destructible& owner) {
  const std::span<const Piece> pieces = owner.asset->collection.pieces();
  // Pieces are weighed in volumes of the first one's material, which is exact if they all have it.
  const double density = owner.fabric->material_of(ids[0]).density;
  const auto weight_of = [&](uint32_t id) {
    return pieces[id].volume * (owner.fabric->material_of(id).density / density);
  };
  Mass whole;
  double weight = 0;
  for (const uint32_t id : ids) {
    whole.volume += pieces[id].volume;
    weight += weight_of(id);
    whole.center += Vec3d(pieces[id].center) * weight_of(id);
  }
  whole.mass = weight * density;
  whole.center = whole.center / weight;
  for (const uint32_t id : ids) {
    const Vec3d arm = Vec3d(pieces[id].center) - whole.center;
    whole.gyration += (Mat3d(pieces[id].gyration) + Mat3d::identity() * length_squared(arm) -
                       Mat3d::outer(arm, arm)) *
                      (weight_of(id) / weight);
  }
  return whole;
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

void Destructibles::note_change(uint32_t body) {
  clusters_[body].revision = ++last_revision_;
  changed_.push_back(body);
}

void Destructibles::remove_cluster(uint32_t body) {
  dynamics_.remove(body);
  clusters_[body] = {};
  note_change(body);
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
  const Mass mass = mass_of(cluster.pieces, owner);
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
  dynamics_.set_mass(body, fixed ? Motion::Static : Motion::Dynamic,
                     {mass.volume, mass.center, mass.gyration}, mass.mass / mass.volume);
  dynamics_.commit(body);
  note_change(body);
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
      const uint32_t hull = owner.asset->collection.pieces()[piece].hulls.first;
      const bool exposed = dynamics_.colliders.state[owner.colliders.first + hull].body != kNone;
      leave(owner, piece);
      join(piece, part);
      if (exposed) expose(owner, piece);
    }
  }

  for (const uint32_t part : std::span(parts_).subspan(1)) {
    for (const uint32_t piece : clusters_[part].pieces) {
      for (const Asset::Link& link : owner.asset->links_of(piece)) {
        const uint32_t other = owner.pieces[link.piece].body;
        if (other == part) continue;
        expose(owner, piece);
        if (other == body) expose(owner, link.piece);
      }
    }
  }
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

}  // namespace rubble::clusters
