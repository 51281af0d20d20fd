#include "hosted/roster.hpp"

#include <algorithm>

#include "directory.hpp"

namespace rubble::hosted {

Result<uint32_t> Roster::find(ClusterId cluster) const {
  if (!cluster || cluster.index >= entries_.size() || id_of(cluster.index) != cluster)
    return stale("cluster");
  return cluster.index;
}

Breaker::Movement Roster::movement_of(uint32_t body) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  return {bodies.position[body], bodies.rotation[body], bodies.velocity[body],
          bodies.angular_velocity[body]};
}

bool Roster::is_outdated(uint32_t body) const {
  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  return !cluster || body >= entries_.size() ||
         entries_[body].piece_count != cluster->pieces.size() ||
         entries_[body].fixed == dynamics_.bodies.is_dynamic(body);
}

Breaker::Cluster Roster::describe(uint32_t body) const {
  const clusters::Cluster& source = *destructibles_.cluster_of(body);
  const clusters::Destructible& owner = destructibles_.all()[source.destructible];
  const CollectionData& data = owner.asset->collection.data();
  const clusters::Mass mass = clusters::mass_of(source.pieces, owner);
  Breaker::Cluster cluster;
  cluster.id = id_of(body);
  cluster.destructible = destructibles_.all().id_at(source.destructible);
  cluster.pieces = source.pieces;
  cluster.center = dynamics_.bodies.local_center[body];
  cluster.mass = float(mass.mass);
  cluster.inertia = Mat3(mass.gyration * mass.mass);
  cluster.movement = movement_of(body);
  cluster.fixed = entries_[body].fixed;

  std::ranges::sort(cluster.pieces);
  for (const uint32_t id : cluster.pieces) {
    const Piece& piece = data.pieces[id];
    if (dynamics_.colliders.state[owner.colliders.first + piece.hulls.first].body != body) continue;
    for (const Hull& hull : piece.hulls.of(data.hulls)) {
      std::vector<Vec3>& points = cluster.hulls.emplace_back(Breaker::Hull{id, {}}).points;
      for (const Vec3 point : hull.points.of(data.hull_points))
        points.push_back(point + (piece.center - cluster.center));
    }
  }
  return cluster;
}

void Roster::replace(uint32_t body, Breaker::Changes& changes) {
  entries_.resize(dynamics_.bodies.slot_count());
  if (id_of(body)) changes.removed.push_back(id_of(body));
  entries_[body] = {};
  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster) return;
  entries_[body] = {++last_serial_, cluster->pieces.size(), !dynamics_.bodies.is_dynamic(body)};
  changes.created.push_back(describe(body));
}

}  // namespace rubble::hosted
