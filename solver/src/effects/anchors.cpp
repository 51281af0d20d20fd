#include "effects/anchors.hpp"

#include <algorithm>
#include <utility>

#include "fields/region.hpp"

namespace rubble::effects {
namespace {

using clusters::Cluster;
using clusters::Destructible;

collision::Geometry geometry_of(const Region& region) {
  if (region.kind == Region::Kind::Box) return collision::solid_of(Box{region.size}).geometry;
  if (region.kind == Region::Kind::Sphere) return collision::Geometry::sphere(region.radius);
  return collision::Geometry::plane();
}

}  // namespace

Anchors::Grip::Grip(const Moment& moment, const collision::HullKernels& kernels)
    : moment(moment), shape(geometry_of(moment.region)), kernels(kernels) {}

bool Anchors::Grip::takes(const Destructible& owner, uint32_t piece) const {
  const Region& region = moment.region;
  const Transform& pose = owner.transforms[piece];
  const auto reaches = [&](const collision::Geometry& hull) {
    if (region.kind == Region::Kind::Everywhere) return true;
    if (!may_reach(region, pose * hull.center, hull.outer_radius())) return false;
    const Transform placed = inverse(region.pose) * Transform{pose * hull.center, pose.rotation};
    return collide(shape, hull, collision::Frame::of(placed), {}, {}, kernels).gap <= 0;
  };
  const auto hulls = owner.asset->collection.pieces()[piece].hulls.of(owner.asset->hulls);
  return std::ranges::any_of(hulls, reaches) && allows(moment, pose.position);
}

template <class Wanted>
Anchors::Pieces Anchors::find(const Moment& moment, const Wanted& wanted) {
  const Grip grip(moment, *dynamics_.context.hull_kernels);
  Pieces found;
  for (const uint32_t body : reach_.bodies(moment, true)) {
    const Cluster* cluster = destructibles_.cluster_of(body);
    if (!cluster) continue;
    const Destructible& owner = destructibles_.all()[cluster->destructible];
    for (const uint32_t piece : reach_.pieces_near(body, moment.bounds))
      if (wanted(owner, piece) && grip.takes(owner, piece))
        found[destructibles_.all().id_at(cluster->destructible)].push_back(piece);
  }
  for (auto& entry : found) std::ranges::sort(entry.second);
  return found;
}

void Anchors::hold(FieldId field, const Moment& moment, uint64_t last_serial, bool begins) {
  std::erase_if(holds_, [&](const auto& entry) { return !destructibles_.all().find(entry.first); });
  const auto is_new = [&](const Destructible& owner, uint32_t) {
    return owner.serial > last_serial && (begins || !owner.resumed);
  };
  for (auto& [id, pieces] : find(moment, is_new)) {
    destructibles_.anchor(id, pieces, true);
    holds_[id].push_back({field, std::move(pieces)});
  }
}

void Anchors::let_go(FieldId field) {
  for (auto& [id, holds] : holds_) {
    const auto hold = std::ranges::find(holds, field, &Hold::field);
    if (hold == holds.end()) continue;
    if (destructibles_.all().find(id)) destructibles_.anchor(id, hold->pieces, false);
    holds.erase(hold);
  }
}

void Anchors::release(const Moment& moment) {
  const auto is_held = [](const Destructible& owner, uint32_t piece) {
    return owner.anchors[piece] > 0;
  };
  for (const auto& [id, pieces] : find(moment, is_held)) release(id, pieces);
}

void Anchors::release(DestructibleId id, std::span<const uint32_t> pieces) {
  for (Hold& hold : holds_[id])
    std::erase_if(hold.pieces,
                  [&](uint32_t piece) { return std::ranges::binary_search(pieces, piece); });
  std::vector<uint32_t> freed;  // Once for each hold, be it a field's or not.
  for (const uint32_t piece : pieces)
    freed.insert(freed.end(), destructibles_.all()[id.index].anchors[piece], piece);
  destructibles_.anchor(id, freed, false);
}

void Anchors::follow(const CutEvent& cut, FieldId field, const Moment& moment) {
  const auto entry = holds_.find(cut.destructible);
  if (entry == holds_.end()) return;
  const auto hold = std::ranges::find(entry->second, field, &Hold::field);
  if (hold == entry->second.end() || std::erase(hold->pieces, cut.piece) == 0) return;

  const Grip grip(moment, *dynamics_.context.hull_kernels);
  const Destructible& owner = destructibles_.all()[cut.destructible.index];
  std::vector<uint32_t> kept, freed;
  for (uint32_t piece = cut.first; piece < cut.first + cut.count; ++piece)
    (grip.takes(owner, piece) ? kept : freed).push_back(piece);
  if (kept.empty()) std::swap(kept, freed);  // The field has moved since it took hold.
  hold->pieces.insert(hold->pieces.end(), kept.begin(), kept.end());
  if (!freed.empty()) destructibles_.anchor(cut.destructible, freed, false);
}

}  // namespace rubble::effects
