#include "convex/carve.hpp"

namespace rubble::convex {
namespace {

/// A part is not worth a hull below these shares of the stand-off and of its chunk's volume.
constexpr double kShavingDepth = 0.5, kShavingVolume = 0.1;

/// The half-space around the obstacle that leaves the greatest share of the hull's width outside.
/// None if the hull is inside the obstacle.
std::optional<HalfSpace> best_cut(const Polyhedron& hull, const Polyhedron& obstacle, Vec3d shift,
                                  Vec3d way_out, double least_reach) {
  std::optional<HalfSpace> best;
  double greatest = 0;
  const auto consider = [&](Vec3d normal) {
    const HalfSpace around{normal, support(obstacle, normal) + dot(normal, shift)};
    const double outside = reach(hull, around);
    const double share = outside / (outside + reach(hull, around.opposite()));
    if (outside <= least_reach || share <= greatest) return;
    greatest = share;
    best = around;
  };
  consider(way_out);
  for (const Polyhedron::Face& face : obstacle.faces) consider(Vec3d(face.normal));
  return best;
}

}  // namespace

std::vector<Chunk> carve(Chunk chunk, const Polyhedron& obstacle, Vec3d shift,
                         const HullLimits& limits) {
  const double volume = chunk.lump.volume();
  const auto beyond = [&](const HalfSpace& space) {
    std::optional<Chunk> part = chunk.clipped(space.opposite(), limits);
    if (part && reach(part->hull, space) < kShavingDepth * limits.stand_off &&
        part->lump.volume() < kShavingVolume * volume)
      part.reset();
    return part;
  };
  std::vector<Chunk> parts;
  for (size_t cuts = 0; cuts < 2 * obstacle.faces.size(); ++cuts) {
    const std::optional<Overlap> overlap = overlap_of(chunk.hull, obstacle, shift, limits.overlap);
    if (!overlap) {
      parts.push_back(std::move(chunk));
      break;
    }
    const std::optional<HalfSpace> cut =
        best_cut(chunk.hull, obstacle, shift, -overlap->direction, limits.overlap / 2);
    if (!cut) break;
    if (std::optional<Chunk> clear = beyond(*cut)) parts.push_back(std::move(*clear));
    std::optional<Chunk> rest = beyond(cut->opposite());
    if (!rest) break;
    chunk = std::move(*rest);
  }
  return parts;
}

}  // namespace rubble::convex
