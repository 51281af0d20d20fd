#include "collision/surface_patches.hpp"

#include <vector>

namespace rubble::collision {
namespace {

/// While points are chosen, each counts as lower by this share of its distance from the shape's
/// origin. So a face's corners win over the points between them, where it crosses inner edges.
constexpr float kOutwardBias = 2e-3f;

thread_local std::vector<ContactPoint> candidates;

bool is_within(float angle, Vec3 a, Vec3 b) { return length_squared(a - b) <= angle * angle; }

/// Gives `seeds` the normals of the nearest touches, such that every touch is within `angle` of
/// one. Returns how many, or none if there is no room for them.
std::optional<uint32_t> find_seeds(std::span<const Touch> touches, float angle,
                                   std::span<Manifold> seeds) {
  for (uint32_t count = 0;; ++count) {
    const Touch* nearest = nullptr;
    for (const Touch& touch : touches) {
      if (nearest && touch.point.separation >= nearest->point.separation) continue;
      if (std::ranges::none_of(seeds.first(count), [&](const Manifold& seed) {
            return is_within(angle, seed.normal, touch.normal);
          }))
        nearest = &touch;
    }
    if (!nearest) return count;
    if (count == seeds.size()) return std::nullopt;
    seeds[count] = Manifold::apart(nearest->normal, nearest->point.separation);
  }
}

}  // namespace

void add_patches(std::span<const Touch> touches, const Geometry& shape, const Reach& reach,
                 uint32_t most, Patches& patches) {
  // A ball would roll in a crease that it took for flat, and a fast shape would sink into one.
  float angle = shape.kind == Geometry::Kind::Hull ? kAlike : 0.1f * kAlike;
  const float travel = length(reach.travel);
  if (angle * travel > resting_margin(reach))
    angle = std::max(resting_margin(reach) / travel, 1e-4f);

  const std::span room = std::span(patches.manifolds).subspan(patches.count, most);
  std::optional<uint32_t> count;
  for (; angle < 8 && !(count = find_seeds(touches, angle, room));) angle *= 2;
  const std::span seeds = room.first(count.value_or(0));
  patches.count += uint32_t(seeds.size());

  for (Manifold& manifold : seeds) {
    candidates.clear();
    for (const Touch& touch : touches) {
      const auto home = std::ranges::find_if(
          seeds, [&](const Manifold& seed) { return is_within(angle, seed.normal, touch.normal); });
      if (home == seeds.begin() + (&manifold - seeds.data())) candidates.push_back(touch.point);
    }
    const float bias = candidates.size() > kMaxContactPoints ? kOutwardBias : 0;
    for (ContactPoint& point : candidates) point.separation -= bias * length(point.position);
    choose_points(candidates, reach.tolerance, manifold);
    for (ContactPoint& point : manifold.touching())
      point.separation += bias * length(point.position);
  }
}

}  // namespace rubble::collision
