#include "collision/manifold.hpp"

namespace rubble::collision {
namespace {

/// A point that is higher by one unit must be this much further out to be as good a support.
/// Otherwise a low point is left out, sinks while the others are pushed up, and the shape rocks.
constexpr float kWidthPerHeight = 8;

/// The best support among the candidates whose `width` is over `tolerance`, or null.
template <class Width>
const ContactPoint* best_of(std::span<const ContactPoint> candidates, float tolerance,
                            const Width& width) {
  const ContactPoint* best = nullptr;
  float best_score = -Bounds::kFar;
  for (const ContactPoint& candidate : candidates) {
    const float out = width(candidate.position);
    const float score =
        out > tolerance ? out - kWidthPerHeight * candidate.separation : -Bounds::kFar;
    best = score > best_score ? &candidate : best;
    best_score = std::max(score, best_score);
  }
  return best;
}

}  // namespace

void choose_points(std::span<const ContactPoint> candidates, float tolerance, Manifold& manifold) {
  manifold.count = 0;
  const auto keep = [&](const ContactPoint* point) {
    if (point) manifold.points[manifold.count++] = *point;
    return point != nullptr;
  };
  if (!keep(best_of(candidates, -1, [](Vec3) { return 0.0f; }))) return;
  const Vec3 a = manifold.points[0].position;
  if (!keep(best_of(candidates, tolerance, [&](Vec3 p) { return length(p - a); }))) return;

  const auto left_of = [&](Vec3 tail, Vec3 head) {
    return normalized(cross(manifold.normal, head - tail));
  };
  const Vec3 b = manifold.points[1].position, ab = left_of(a, b);
  if (!keep(best_of(candidates, tolerance, [&](Vec3 p) { return std::abs(dot(p - a, ab)); })))
    return;

  const Vec3 c = manifold.points[2].position, bc = left_of(b, c), ca = left_of(c, a);
  const float outward = dot(c - a, ab) > 0 ? -1 : 1;
  keep(best_of(candidates, tolerance, [&](Vec3 p) {
    return std::max({outward * dot(p - a, ab), outward * dot(p - b, bc), outward * dot(p - c, ca)});
  }));
}

}  // namespace rubble::collision
