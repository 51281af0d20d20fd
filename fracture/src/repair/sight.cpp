#include "repair/sight.hpp"

#include "core/random.hpp"

namespace rubble::cutting {
namespace {

constexpr size_t kAllRays = 100'000, kFewestRays = 8, kMostRays = 512;

bool reaches(Vec3d start, Vec3d inverse_direction, const Extent& box) {
  const Vec3d a = multiply(box.low - start, inverse_direction),
              b = multiply(box.high - start, inverse_direction);
  return std::max(largest(min(a, b)), 0.0) <= -largest(-max(a, b));
}

}  // namespace

Sight::Sight(const Surface& surface, double diagonal, size_t looks)
    : surface_(surface),
      tree_(surface.triangle_extents()),
      lift_(2e-5 * diagonal),
      rays_(uint32_t(std::clamp(kAllRays / (looks + 1), kFewestRays, kMostRays))) {}

double Sight::distance_to(uint32_t triangle, Vec3d start, Vec3d direction) const {
  const auto [p, q, r] = surface_.corners_of(triangle);
  const Vec3d a = p - start, b = q - start, c = r - start;
  const Vec3d sides{dot(direction, cross(b, c)), dot(direction, cross(c, a)),
                    dot(direction, cross(a, b))};
  const double volume = dot(a, cross(b, c));
  const bool hit = volume != 0 && largest(volume > 0 ? -sides : sides) <= 0;
  return hit ? volume / (sides.x + sides.y + sides.z) : Extent::kFar;
}

template <class Visit>
void Sight::for_each_sample(std::span<const uint32_t> triangles, const Visit& visit) const {
  double area = 0;
  for (const uint32_t t : triangles) area += length(surface_.area_vector(t));
  Random random(triangles.size());
  double passed = 0;
  uint32_t taken = 0;
  for (const uint32_t t : triangles) {
    passed += length(surface_.area_vector(t));
    for (; (taken + 0.5) * area < passed * rays_; ++taken) {
      const auto [a, b, c] = surface_.corners_of(t);
      const double out = std::sqrt(random.unit()), across = random.unit();
      visit(a + (b - a + (c - b) * across) * out, normalized(surface_.area_vector(t)), random);
    }
  }
}

template <class Blocks>
Exposure Sight::sample(std::span<const uint32_t> triangles, const Blocks& blocks) const {
  const auto escapes = [&](Vec3d start, Vec3d direction) {
    const Vec3d inverse{1 / direction.x, 1 / direction.y, 1 / direction.z};
    return !tree_.any(
        [&](const Extent& box) { return reaches(start, inverse, box); },
        [&](uint32_t t) { return distance_to(t, start, direction) < Extent::kFar && blocks(t); });
  };
  Exposure exposure;
  for_each_sample(triangles, [&](Vec3d point, Vec3d normal, Random& random) {
    const Vec3d direction = normal + Vec3d(random.direction());  // By Lambert's cosine law.
    exposure.front += escapes(point + normal * lift_, direction);
    exposure.back += escapes(point - normal * lift_, -direction);
  });
  return {exposure.front / rays_, exposure.back / rays_};
}

double Sight::room_behind(std::span<const uint32_t> triangles, double most) const {
  std::vector<double> rooms;
  for_each_sample(triangles, [&](Vec3d point, Vec3d normal, Random&) {
    const Vec3d start = point + normal * lift_, end = point - normal * most;
    double room = most;
    tree_.for_each_in({min(start, end), max(start, end)}, [&](uint32_t t) {
      if (dot(surface_.area_vector(t), normal) < 0)
        room = std::min(room, distance_to(t, start, -normal));
    });
    rooms.push_back(room);
  });
  std::sort(rooms.begin(), rooms.end());
  return rooms.empty() ? most : rooms[rooms.size() / 50];
}

std::vector<double> Sight::widths(std::span<const uint32_t> triangles, double most) const {
  std::vector<double> widths(triangles.size(), most);
  for (size_t i = 0; i < triangles.size(); ++i) {
    const auto [a, b, c] = surface_.corners_of(triangles[i]);
    const Vec3d start = (a + b + c) / 3, way = -normalized(surface_.area_vector(triangles[i]));
    const Vec3d inverse{1 / way.x, 1 / way.y, 1 / way.z}, end = start + way * most;
    const Extent span{min(start, end), max(start, end)};
    tree_.any([&](const Extent& box) { return box.overlaps(span) && reaches(start, inverse, box); },
              [&](uint32_t t) {
                if (dot(normalized(surface_.area_vector(t)), way) > 0.5 &&
                    std::binary_search(triangles.begin(), triangles.end(), t))
                  widths[i] = std::min(widths[i], distance_to(t, start, way));
                return false;
              });
  }
  return widths;
}

Exposure Sight::exposure(std::span<const uint32_t> triangles) const {
  return sample(triangles, [](uint32_t) { return true; });
}

Exposure Sight::exposure_alone(std::span<const uint32_t> triangles) const {
  return sample(triangles, [&](uint32_t t) {
    return std::binary_search(triangles.begin(), triangles.end(), t);
  });
}

}  // namespace rubble::cutting
