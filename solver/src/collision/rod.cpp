#include "collision/rod.hpp"

namespace rubble::collision {
namespace {

/// The unit vector from a unit `axis` towards `offset`, or any if that is on the axis.
Vec3 away_from(Vec3 axis, Vec3 offset) {
  const Vec3 away = cross(normalized(cross(axis, offset)), axis);
  if (length_squared(away) > 0.5f) return normalized(away);
  return normalized(cross(axis, std::abs(axis.x) < 0.5f ? Vec3{1, 0, 0} : Vec3{0, 0, 1}));
}

}  // namespace

NearestBall nearest_ball(const Rod& rod, Vec3 point) {
  const float size = length(rod.axis());
  const Vec3 axis = normalized(rod.axis()), offset = point - rod.ends[0];
  const float growth = rod.radii[1] - rod.radii[0];
  float along = growth > 0 ? 1 : 0;
  // Rounding can leave one end's ball inside the other.
  if (std::abs(growth) < size) {
    const float sine = growth / size, cosine = std::sqrt((1 - sine) * (1 + sine));
    const Vec3 away = away_from(axis, offset), normal = away * cosine - axis * sine;
    along = (dot(offset, axis) + dot(offset, away) * sine / cosine) / size;
    if (along >= 0 && along <= 1) return {along, normal, dot(offset, normal) - rod.radii[0]};
  }
  const int end = along > 0 ? 1 : 0;
  const Vec3 from_end = point - rod.ends[end];
  const float distance = length(from_end);
  return {float(end), distance > 1e-18f ? from_end / distance : away_from(axis, {0, 1, 0}),
          distance - rod.radii[end]};
}

CrossingNormals::CrossingNormals(const Rod& rod, const Rod& other) {
  // In doubles, because rods that lie together are nearly parallel.
  const Vec3d a(rod.axis()), b(other.axis()), square = cross(a, b);
  const double area = length_squared(square);
  if (area <= 1e-14 * length_squared(a) * length_squared(b)) return;
  // Along such a normal, both ends of each rod reach equally far.
  const Vec3d lean = (cross(b, square) * double(rod.radii[0] - rod.radii[1]) +
                      cross(square, a) * double(other.radii[1] - other.radii[0])) /
                     area;
  if (length_squared(lean) >= 1) return;
  const Vec3d rise = square * std::sqrt((1 - length_squared(lean)) / area);
  normals = {Vec3(lean + rise), Vec3(lean - rise)};
  count = 2;
}

// The distance between a ball of each is convex in their two places. It is least either where the
// sides cross, or with one of the four ends.
NearestBall nearest_ball(const Rod& rod, const Rod& other) {
  NearestBall best{0, {0, 1, 0}, -Bounds::kFar};
  float least = Bounds::kFar;
  const auto try_ball = [&](float along, float distance) {
    if (distance < least) best.along = along;
    least = std::min(least, distance);
  };
  const auto try_normal = [&](Vec3 normal) {
    const float gap = gap_along(normal, rod, other);
    if (gap > best.distance) best = {best.along, normal, gap};
  };

  for (int end = 0; end < 2; ++end) {
    const NearestBall mine = nearest_ball(rod, other.ends[end]);
    try_ball(mine.along, mine.distance - other.radii[end]);
    try_normal(mine.normal);
    const NearestBall theirs = nearest_ball(other, rod.ends[end]);
    try_ball(float(end), theirs.distance - rod.radii[end]);
    try_normal(-theirs.normal);
  }
  const CrossingNormals crossing(rod, other);
  for (const Vec3 normal : crossing.all()) {
    try_normal(normal);
    const Vec3 across = cross(other.axis(), normal);
    const float along = dot(other.ends[0] - rod.ends[0], across) / dot(rod.axis(), across);
    if (along > 0 && along < 1)
      try_ball(along, nearest_ball(other, rod.center_at(along)).distance - rod.radius_at(along));
  }
  return best;
}

}  // namespace rubble::collision
