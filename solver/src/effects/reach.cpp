#include "effects/reach.hpp"

#include <algorithm>

#include "fields/region.hpp"
#include "sorted.hpp"

namespace rubble::effects {
namespace {

using clusters::Cluster;
using clusters::Destructible;
using collision::operator+;

/// Up to this many awake bodies, looking at each is quicker than searching.
constexpr size_t kFewBodies = 32;
/// Likewise if they are under one in this many, since a search may find all the others.
constexpr size_t kMostlyAtRest = 8;

Vec3 into_frame(const Transform& frame, Vec3 point) {
  return inverse(frame.rotation) * (point - frame.position);
}

}  // namespace

bool is_quicker_to_scan(const Bounds& box, const dynamics::Bodies& bodies) {
  return length(box.size()) > kLargest ||
         bodies.awake.size() <= std::max(kFewBodies, bodies.slot_count() / kMostlyAtRest);
}

bool Reach::may_take(const Moment& moment, uint32_t body) const {
  const dynamics::Bodies& all = dynamics_.bodies;
  if (!all.is_dynamic(body) &&
      (!destructibles_.cluster_of(body) || all.traits[body].filter == kNoLayers))
    return false;
  return may_reach(moment.region, all.position[body], all.turning_radius[body]);
}

std::vector<uint32_t>& Reach::bodies(const Moment& moment, bool resting) {
  const dynamics::Bodies& all = dynamics_.bodies;
  if (!resting && is_quicker_to_scan(moment.bounds, all)) {
    bodies_ = all.awake;
  } else {
    const auto found = nearby_.bodies({moment.bounds, {}});
    bodies_.assign(found.begin(), found.end());
    if (!resting) std::erase_if(bodies_, [&](uint32_t body) { return !all.is_awake(body); });
  }
  if (!resting)
    for (const uint32_t body : dynamics_.just_slept())
      if (all.is_asleep(body)) bodies_.push_back(body);
  std::erase_if(bodies_, [&](uint32_t body) { return !may_take(moment, body); });
  return bodies_;
}

std::span<const uint32_t> Reach::pieces_near(uint32_t body, const Bounds& box) {
  const Cluster& cluster = *destructibles_.cluster_of(body);
  if (cluster.pieces.size() == 1) return cluster.pieces;
  const Transform frame = dynamics_.bodies.frame(body);
  const Bounds whole =
      collision::rotated(cluster.bounds, to_matrix(frame.rotation)) + frame.position;
  pieces_.clear();
  if (box.contains(whole)) {
    pieces_ = cluster.pieces;
  } else if (box.overlaps(whole)) {
    const Bounds common{max(box.low, whole.low), min(box.high, whole.high)};
    for (const uint32_t collider : nearby_.colliders(body, {common, {}}))
      pieces_.push_back(dynamics_.colliders.info[collider].piece);
  }
  if (!std::ranges::is_sorted(pieces_)) std::ranges::sort(pieces_);
  pieces_.erase(std::unique(pieces_.begin(), pieces_.end()), pieces_.end());
  return pieces_;
}

std::span<const Reach::Group> Reach::centers(const Moment& moment,
                                             std::span<const uint32_t> bodies) {
  start();
  for (const uint32_t body : bodies) {
    items_.push_back({body, dynamics_.bodies.position[body]});
    close_group(body);
  }
  return keep_taken(moment);
}

std::span<const Reach::Group> Reach::pieces(const Moment& moment,
                                            std::span<const uint32_t> bodies) {
  const dynamics::Bodies& all = dynamics_.bodies;
  start();
  for (const uint32_t body : bodies) {
    if (const Cluster* cluster = destructibles_.cluster_of(body)) {
      const Destructible& owner = destructibles_.all()[cluster->destructible];
      const bool lone = cluster->pieces.size() == 1;
      for (const uint32_t piece : pieces_near(body, moment.bounds))
        items_.push_back({piece, lone ? all.position[body] : owner.transforms[piece].position,
                          owner.network->nodes[piece].mass});
    } else {
      items_.push_back({dynamics::kNone, all.position[body], 1 / all.inverse_mass[body]});
    }
    close_group(body);
  }
  return keep_taken(moment);
}

std::span<const Reach::Group> Reach::bonds(const Moment& moment, std::span<const uint32_t> bodies) {
  start();
  for (const uint32_t body : bodies) {
    const Cluster* cluster = destructibles_.cluster_of(body);
    if (!cluster || cluster->pieces.size() == 1) continue;
    const Destructible& owner = destructibles_.all()[cluster->destructible];
    bonds_.clear();
    for (const uint32_t piece : pieces_near(body, moment.bounds))
      for (const clusters::Asset::Link& link : owner.asset->links_of(piece))
        if (!owner.broken[link.bond] && owner.fabric->seams[link.bond].is_breakable())
          bonds_.push_back(link.bond);
    sort_and_unique(bonds_);
    const Transform frame = dynamics_.bodies.frame(body);
    for (const uint32_t bond : bonds_)
      items_.push_back({bond, frame * owner.asset->collection.bonds()[bond].center});
    close_group(body);
  }
  return keep_taken(moment);
}

void Reach::sample(const Moment& moment, const VectorValue& value,
                   std::vector<Vec3>& results) const {
  results.resize(points_.size());
  evaluate(value, points_, moment.ages, results);
  for (Vec3& result : results) result = moment.frame.rotation * result;
}

void Reach::sample(const Moment& moment, const ScalarValue& value, std::vector<float>& results) {
  values_.resize(points_.size());
  evaluate(value, points_, moment.ages, values_);
  results.clear();
  for (const Vec3 result : values_) results.push_back(std::max(result.x, 0.0f));
}

void Reach::start() {
  items_.clear();
  groups_.clear();
}

void Reach::close_group(uint32_t body) {
  const uint32_t first = groups_.empty() ? 0 : groups_.back().items.end();
  groups_.push_back({body, {first, uint32_t(items_.size()) - first}});
}

std::span<const Reach::Group> Reach::keep_taken(const Moment& moment) {
  points_.clear();
  for (const Item& item : items_) points_.push_back(item.position);
  inside_.resize(points_.size());
  contains(moment.region, points_, inside_);
  for (Vec3& point : points_) point = into_frame(moment.frame, point);
  values_.resize(points_.size());
  evaluate(moment.field.where, points_, moment.ages, values_);

  uint32_t kept = 0;
  for (Group& group : groups_) {
    const uint32_t first = kept;
    for (uint32_t i = group.items.first; i < group.items.end(); ++i) {
      if (!inside_[i] || values_[i].x <= 0) continue;
      group.mass += items_[i].mass;
      items_[kept] = items_[i];
      points_[kept++] = points_[i];
    }
    group.items = {first, kept - first};
  }
  items_.resize(kept);
  points_.resize(kept);
  std::erase_if(groups_, [](const Group& group) { return group.items.count == 0; });
  return groups_;
}

bool allows(const Moment& moment, Vec3 point) {
  const Vec3 local = into_frame(moment.frame, point);
  Vec3 where;
  evaluate(moment.field.where, {&local, 1}, moment.ages, {&where, 1});
  return where.x > 0;
}

}  // namespace rubble::effects
