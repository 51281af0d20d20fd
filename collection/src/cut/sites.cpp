#include "cut/sites.hpp"

#include <cmath>

#include "core/random.hpp"

namespace rubble::cutting {
namespace {

constexpr double kPlateShare = 0.8;  // Of the surface, that faces along one axis.
constexpr uint32_t kTriesPerSite = 200;

struct Plate {
  Vec3d normal;
  double thickness;
};

std::optional<Plate> plate_of(const Parent& parent) {
  Mat3d facing;
  for (const Triangle& triangle : parent.solid.triangles) {
    const auto [a, b, c] = parent.solid.corners(triangle);
    const Vec3d normal = cross(b - a, c - a) / 2;
    facing += Mat3d::outer(normal, normalized(normal));
  }
  Vec3d normal;
  normal[largest_axis({facing.x.x, facing.y.y, facing.z.z})] = 1;
  for (int i = 0; i < 16; ++i) normal = normalized(facing * normal);
  const double area = dot(normal, facing * normal);
  if (!(area > kPlateShare * trace(facing))) return std::nullopt;
  return Plate{normal, 2 * parent.piece.volume / area};
}

double reach_from(const Parent& parent, Vec3d point) {
  double farthest = 0;
  for (const Vec3 position : parent.solid.positions)
    farthest = std::max(farthest, length_squared(Vec3d(position) - point));
  return std::sqrt(farthest);
}

/// The direction at a share of a whole turn, within 1°.
Vec3d direction_at(double share, std::array<Vec3d, 2> axes) {
  double quarters = 4 * share;
  for (; quarters >= 1; quarters -= 1) axes = {axes[1], -axes[0]};
  const auto sine = [](double t) { return t * (1.5 - 0.5 * t * t); };
  return normalized(axes[0] * sine(1 - quarters) + axes[1] * sine(quarters));
}

/// Cracks run between the spokes, and across from one to the next between the rings.
std::vector<Vec3d> radial_sites(const Parent& parent, const Plate& plate, Vec3d hit, double grain,
                                uint32_t count, Random& random) {
  hit -= plate.normal * dot(plate.normal, hit);
  grain = std::max(grain, plate.thickness);
  const double last = std::max(0.6 * reach_from(parent, hit), grain);
  const auto wanted = uint32_t(std::min(std::sqrt(6.0 * count), 4 * last / grain));
  const uint32_t rings =
      std::clamp(uint32_t(std::min(last / grain, 1e6)), 1U, std::max(count / wanted, 1U));
  const uint32_t spokes = std::min(wanted, count);

  std::vector<Vec3d> sites;
  const double start = random.unit();
  for (uint32_t spoke = 0; spoke < spokes; ++spoke) {
    const double share = start + (spoke + random.between(0, 0.6)) / spokes;
    const Vec3d direction = direction_at(share, axes_across(plate.normal));
    for (uint32_t ring = 0; ring < rings; ++ring) {
      const double out = rings > 1 ? double(ring) / (rings - 1) : 0;
      const double radius = grain + (last - grain) * out * out;
      // By a small share of the gap between spokes, which keeps the long cracks nearly straight.
      sites.push_back(hit + direction * (radius * (1 + random.between(-1, 1) / spokes)));
    }
  }
  return sites;
}

bool is_in_hulls(const Parent& parent, Vec3 point) {
  return std::any_of(parent.hulls.begin(), parent.hulls.end(), [&](const Parent::Hull& hull) {
    return hull.bounds.contains({point, point}) &&
           std::all_of(hull.shape.faces.begin(), hull.shape.faces.end(),
                       [&](const Polyhedron::Face& f) { return dot(f.normal, point) <= f.offset; });
  });
}

/// Random sites in the solid, whose spacing grows with their distance from the hit.
std::vector<Vec3d> graded_sites(const Parent& parent, Vec3d hit, double grain, uint32_t count,
                                Random& random) {
  const double reach = reach_from(parent, hit);
  std::vector<Vec3d> sites;
  for (uint64_t i = 0; i < uint64_t(kTriesPerSite) * count && sites.size() < count; ++i) {
    const double radius = reach * random.unit();
    const Vec3d site = hit + Vec3d(random.direction()) * radius;
    const double spacing = std::max(grain, radius / std::sqrt(double(count)));
    const auto is_near = [&](Vec3d other) {
      return length_squared(other - site) < spacing * spacing;
    };
    if (is_in_hulls(parent, Vec3(site)) && std::none_of(sites.begin(), sites.end(), is_near))
      sites.push_back(site);
  }
  return sites;
}

}  // namespace

std::vector<Vec3d> sites_around(const Parent& parent, const CutOptions& options) {
  const Vec3d hit = Vec3d(options.point) - Vec3d(parent.piece.center);
  Random random(options.seed);
  if (const std::optional<Plate> plate = plate_of(parent))
    return radial_sites(parent, *plate, hit, options.grain, options.pieces, random);
  return graded_sites(parent, hit, options.grain, options.pieces, random);
}

}  // namespace rubble::cutting
