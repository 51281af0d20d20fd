#include "collision/manifold.hpp"

namespace rubble::collision {
namespace {

/// The candidate that the least tilt would bring down to the lowest, among those whose `width` is
/// over `tolerance`, or null. If that one were left out, it would sink and be pushed back up, and
/// the shape would rock for ever. Of points that are level, it is the furthest out.
template <class Width>
const ContactPoint* best_of(std::span<const ContactPoint> candidates, float lowest, float tolerance,
                            const Width& width) {
  const float level = 2 * tolerance + 1e-9f;
  const ContactPoint* best = nullptr;
  float best_score = 0;
  for (const ContactPoint& candidate : candidates) {
    const float out = width(candidate.position);
    const float score = out > tolerance ? out / (candidate.separation - lowest + level) : 0;
    best = score > best_score ? &candidate : best;
    best_score = std::max(score, best_score);
  }
  return best;
}

}  // namespace

void choose_points(std::span<const ContactPoint> candidates, float tolerance, Manifold& manifold) {
  manifold.count = 0;
  if (candidates.empty()) return;
  manifold.points[manifold.count++] = std::ranges::min(candidates, {}, &ContactPoint::separation);
  const auto keep = [&](const auto& width) {
    const ContactPoint* point =
        best_of(candidates, manifold.points[0].separation, tolerance, width);
    if (point) manifold.points[manifold.count++] = *point;
    return point != nullptr;
  };
  const Vec3 a = manifold.points[0].position;
  if (!keep([&](Vec3 p) { return length(p - a); })) return;

  const auto left_of = [&](Vec3 tail, Vec3 head) {
    return normalized(cross(manifold.normal, head - tail));
  };
  const Vec3 b = manifold.points[1].position, ab = left_of(a, b);
  if (!keep([&](Vec3 p) { return std::abs(dot(p - a, ab)); })) return;

  const Vec3 c = manifold.points[2].position, bc = left_of(b, c), ca = left_of(c, a);
  const float outward = dot(c - a, ab) > 0 ? -1 : 1;
  keep([&](Vec3 p) {
    return std::max({outward * dot(p - a, ab), outward * dot(p - b, bc), outward * dot(p - c, ca)});
  });
}

}  // namespace rubble::collision
