#include "convex/distance.hpp"

namespace rubble::convex {
namespace {

using cutting::Extent;

double squared_distance_to_segment(Vec3d offset, Vec3d along) {
  const double projection = dot(offset, along), whole = length_squared(along);
  if (projection <= 0) return length_squared(offset);
  return length_squared(offset - along * (projection >= whole ? 1 : projection / whole));
}

/// It may give up, with infinity, on a triangle that is further than `limit`, which is squared too.
double squared_distance(Vec3d point, const Corners& triangle, double limit = kInfinity) {
  const Vec3d normal = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
  const double height = dot(point - triangle[0], normal);
  if (height * height > limit * length_squared(normal)) return kInfinity;
  double least = kInfinity;
  for (int i = 0; i < 3; ++i) {
    const Vec3d along = triangle[(i + 1) % 3] - triangle[i], offset = point - triangle[i];
    if (dot(cross(along, offset), normal) <= 0)
      least = std::min(least, squared_distance_to_segment(offset, along));
  }
  if (least < kInfinity) return least;
  return height * height / length_squared(normal);
}

/// The distance to one triangle is convex, so it is greatest at a corner.
bool is_within(double distance, const Corners& from, const Corners& to) {
  const double limit = distance * distance;
  return std::ranges::all_of(from,
                             [&](Vec3d p) { return squared_distance(p, to, limit) <= limit; });
}

/// Across the longest side.
std::array<Corners, 2> halves_of(const Corners& t) {
  const int side = longest_axis(
      {length_squared(t[1] - t[0]), length_squared(t[2] - t[1]), length_squared(t[0] - t[2])});
  const Vec3d a = t[side], b = t[(side + 1) % 3], c = t[(side + 2) % 3], middle = (a + b) / 2;
  return {{{a, middle, c}, {middle, b, c}}};
}

std::vector<Extent> boxes_of(std::span<const Corners> triangles) {
  std::vector<Extent> boxes(triangles.size());
  std::ranges::transform(triangles, boxes.begin(), cutting::extent_of);
  return boxes;
}

}  // namespace

std::vector<Corners> triangles_of(const SolidView& solid) {
  std::vector<Corners> triangles;
  triangles.reserve(solid.triangles.size());
  for (const Triangle& triangle : solid.triangles) triangles.push_back(solid.corners(triangle));
  return triangles;
}

SolidDistance::SolidDistance(std::vector<Corners> triangles)
    : triangles_(std::move(triangles)), tree_(boxes_of(triangles_)) {}

double SolidDistance::to_surface(Vec3d point, double near_enough, uint32_t& triangle) const {
  const double enough = near_enough * std::abs(near_enough);
  double least = squared_distance(point, triangles_[triangle]);
  if (least <= enough) return std::sqrt(least);
  double limit = least;
  tree_.search_near(point, limit, [&](uint32_t index) {
    const double squared = squared_distance(point, triangles_[index], least);
    if (squared >= least) return;
    least = squared;
    limit = least <= enough ? -1 : least;
    triangle = index;
  });
  return std::sqrt(least);
}

bool SolidDistance::contains(Vec3d point) const {
  // No modelled edge lines up with this ray.
  constexpr Vec3d kRay{0.5377312941, 0.6911473087, 0.4828691753};
  constexpr Vec3d kInverse{1 / kRay.x, 1 / kRay.y, 1 / kRay.z};
  const auto on_ray = [&](const Extent& box) {
    const Vec3d in = multiply(box.low - point, kInverse);
    const Vec3d out = multiply(box.high - point, kInverse);
    return std::max({in.x, in.y, in.z, 0.0}) <= std::min({out.x, out.y, out.z});
  };
  int winding = 0;
  tree_.any(on_ray, [&](uint32_t index) {
    const Corners& t = triangles_[index];
    const Vec3d a = t[0] - point, b = t[1] - point, c = t[2] - point;
    const auto [least, greatest] = std::minmax({dot(cross(a, b), kRay), dot(cross(b, c), kRay),
                                                dot(cross(c, a), kRay), dot(cross(a, b), c)});
    winding += int(least > 0) - int(greatest < 0);
    return false;
  });
  return winding != 0;
}

// Branch and bound, breadth first: a patch is halved until it cannot hold a point much further
// than the furthest so far.
Stray SolidDistance::furthest(std::span<const Corners> surface, double floor, double slack) const {
  Stray worst;
  if (triangles_.empty()) return worst;
  double bound = kMargin * floor;
  /// What was learnt at one point.
  struct Sample {
    Vec3d point;
    double distance = 0;  ///< Negative inside the solid, and 0 if the side is not known.
    uint32_t nearest = 0;
  };
  std::vector<std::pair<Corners, Sample>> patches, finer;

  const auto probe = [&](const Corners& t, const Sample& earlier) {
    Sample here{(t[0] + t[1] + t[2]) / 3, 0, earlier.nearest};
    const double radius =
        std::sqrt(std::max({length_squared(t[0] - here.point), length_squared(t[1] - here.point),
                            length_squared(t[2] - here.point)}));
    const double distance = to_surface(here.point, bound - radius, here.nearest);
    if (distance <= bound - radius) return here;

    // Two balls that are clear of the surface and overlap are on the same side of it.
    if (earlier.distance != 0 &&
        length(here.point - earlier.point) < 0.99 * (std::abs(earlier.distance) + distance))
      here.distance = std::copysign(distance, earlier.distance);
    else if (distance > std::max(worst.distance, floor / 2))
      here.distance = contains(here.point) ? -distance : distance;
    if (here.distance > worst.distance) {
      worst = {distance, here.point, normalized(cross(t[1] - t[0], t[2] - t[0]))};
      if (distance > floor) bound = slack * distance;
    }
    if (std::copysign(distance, here.distance) + radius > bound &&
        !is_within(bound, t, triangles_[here.nearest]))
      for (const Corners& half : halves_of(t)) finer.emplace_back(half, here);
    return here;
  };
  Sample last;
  for (const Corners& triangle : surface) last = probe(triangle, last);
  while (!finer.empty() && bound < kInfinity) {
    patches.swap(finer);
    finer.clear();
    for (const auto& [patch, parent] : patches) probe(patch, parent);
  }
  return worst;
}

}  // namespace rubble::convex
