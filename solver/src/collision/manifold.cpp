#include "collision/manifold.hpp"

namespace rubble::collision {
namespace {

struct Best {
  const ContactPoint* point;
  float score;
};

template <class Score>
Best best_of(std::span<const ContactPoint> candidates, const Score& score) {
  Best best{candidates.data(), score(candidates[0])};
  for (const ContactPoint& candidate : candidates.subspan(1)) {
    const float value = score(candidate);
    best = value > best.score ? Best{&candidate, value} : best;
  }
  return best;
}

}  // namespace

void choose_points(std::span<const ContactPoint> candidates, float tolerance, Manifold& manifold) {
  manifold.count = 0;
  if (candidates.empty()) return;
  const auto keep = [&](Best best) {
    return (manifold.points[manifold.count++] = *best.point).position;
  };

  const Vec3 a = keep(best_of(candidates, [](const ContactPoint& p) { return -p.separation; }));
  const Best furthest =
      best_of(candidates, [&](const ContactPoint& p) { return length_squared(p.position - a); });
  if (furthest.score <= tolerance * tolerance) return;

  const Vec3 side = cross(manifold.normal, keep(furthest) - a);
  const float least_area = tolerance * tolerance * furthest.score;
  for (const Vec3 direction : {side, -side}) {
    const Best widest =
        best_of(candidates, [&](const ContactPoint& p) { return dot(p.position - a, direction); });
    if (widest.score * widest.score > least_area && widest.score > 0) keep(widest);
  }
}

}  // namespace rubble::collision
