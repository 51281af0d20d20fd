// Every spoke has its sites at the same radii, so the cracks between spokes run straight from the
// centre. A shard is a few cells in a row, so the rings break step from one spoke to the next.
#include <numbers>

#include "patterns/frames.hpp"
#include "patterns/plans.hpp"

namespace rubble::cutting {
namespace {

constexpr double kCellsPerShard = 3;
constexpr double kSpokes = 2.7;  // Times the root of the count; it makes shards long.

/// Across x. By Taylor's series, which unlike std::sin gives the same bits everywhere.
Vec3d direction_at(double turns) {
  const double angle = 2 * std::numbers::pi * (turns - std::round(turns));
  Vec3d sum, term{0, 1, 0};
  for (int n = 1; n < 30; ++n) {
    sum += term;
    term = Vec3d{0, -term.z, term.y} * (angle / n);
  }
  return sum;
}

/// How far the solid reaches from the axis.
double reach_of(const Solid& solid, const Mat3d& frame, Vec3d center) {
  double reach = 0;
  for (const Vec3d position : solid.positions) {
    const Vec3d offset = frame * position - center;
    reach = std::max(reach, length(Vec3d{0, offset.y, offset.z}));
  }
  return reach;
}

}  // namespace

Result<Cells> plan(const patterns::Radial& pattern, const Request& request) {
  const Solid& solid = request.solid;
  if (const auto near = check_center(pattern.center, solid); !near) return near.error();
  if (request.count * kCellsPerShard > kMostCells)
    return Error{"the pattern has too many cells: ask for fewer pieces"};
  Cells cells{{}, frame_along(pattern.axis ? Vec3d(*pattern.axis) : thinnest_direction(solid))};
  Vec3d center = cells.map * (pattern.center ? Vec3d(*pattern.center) : center_of_mass(solid));
  center.x = (cells.map * solid.extent.center()).x;
  const double reach = reach_of(solid, cells.map, center);

  const uint32_t count = request.whole_count();
  const uint32_t spokes = std::min(count, uint32_t(std::round(kSpokes * std::sqrt(count))));
  const auto rings = uint32_t(std::ceil(kCellsPerShard * count / spokes));
  Random& random = request.random;
  const double first_turn = random.unit();
  for (uint32_t spoke = 0; spoke < spokes; ++spoke) {
    const Vec3d direction =
        direction_at(first_turn + (spoke + random.between(-0.42, 0.42)) / spokes);
    const auto shards =
        uint32_t(uint64_t(spoke + 1) * count / spokes - uint64_t(spoke) * count / spokes);
    uint32_t label = 0;
    for (uint32_t ring = 0, shard = 0, next = 0; ring < rings; ++ring) {
      if (ring >= next && shard < shards) {
        label = uint32_t(cells.sites.size());
        next = uint32_t(std::round((++shard + random.between(-0.35, 0.35)) * rings / shards));
      }
      const double out = (ring + 0.5) / rings;
      cells.sites.push_back(center + direction * (reach * out * (0.2 + 0.7 * out)));
      cells.labels.push_back(label);
    }
  }
  return cells;
}

}  // namespace rubble::cutting
