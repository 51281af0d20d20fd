#include "queries/nearby.hpp"

#include <algorithm>
#include <utility>

#include "core/limits.hpp"
#include "sorted.hpp"

namespace rubble::queries {
namespace {

using collision::SweptBox;
using collision::operator+;

/// Up to this many pieces, taking each is quicker than searching the whole collection's hierarchy.
constexpr size_t kFewPieces = 16;

}  // namespace

std::span<const uint32_t> Nearby::bodies(const SweptBox& box) {
  const dynamics::Bodies& all = dynamics_.bodies;
  if (!std::exchange(unindexed_known_, true)) {
    unindexed_.clear();
    dynamics_.broad_phase().find_unindexed(all, unindexed_);
  }
  bodies_.clear();
  if (box.travel == Vec3{})
    dynamics_.broad_phase().query(box.start, bodies_);
  else
    dynamics_.broad_phase().query(box, bodies_);
  for (const uint32_t body : unindexed_)
    if (all.exists(body) && box.entry(all.rough_bounds(body))) bodies_.push_back(body);
  sort_and_unique(bodies_);
  return bodies_;
}

std::span<const uint32_t> Nearby::colliders(uint32_t body, const SweptBox& box) {
  const dynamics::ColliderSet& set = dynamics_.bodies.compound[body];
  if (!set.hierarchy) return set.colliders;
  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  const clusters::Destructible* owner =
      cluster ? &destructibles_.all()[cluster->destructible] : nullptr;

  colliders_.clear();
  if (cluster && cluster->pieces.size() <= kFewPieces) {
    for (const uint32_t piece : cluster->pieces) {
      const Range hulls = owner->asset->collection.pieces()[piece].hulls;
      for (uint32_t hull = hulls.first; hull < hulls.end(); ++hull) colliders_.push_back(hull);
    }
  } else {
    const Transform frame = dynamics_.bodies.frame(body);
    const Mat3 into = to_matrix(inverse(frame.rotation));
    const Bounds start = box.start + -frame.position;
    const float rounding = 1e-6f * (length(start.center()) + length(frame.position));
    set.hierarchy->query(
        SweptBox{collision::rotated(start, into).grown(rounding), into * box.travel}, colliders_);
  }
  for (uint32_t& id : colliders_) id += set.first_collider;
  if (owner) {
    std::erase_if(colliders_, [&](uint32_t collider) {
      return owner->pieces[dynamics_.colliders.info[collider].piece].body != body;
    });
  }
  std::sort(colliders_.begin(), colliders_.end());
  return colliders_;
}

Bounds Nearby::bounds_of(const collision::Placed& placed) const {
  if (placed.geometry.kind == collision::Geometry::Kind::Plane)
    return Bounds{{}, {}}.grown(kLargest);
  const Bounds turned = collision::bounds_of(placed.geometry, to_matrix(placed.pose.rotation),
                                             *dynamics_.context.hull_kernels);
  return turned + placed.pose.position;
}

}  // namespace rubble::queries
