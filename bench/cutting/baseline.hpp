// The textbook Voronoi fracture: voro++ makes each cell, and CGAL intersects it with the whole
// mesh. It shares no code with the cutter, whose speed and results are compared with it.
#pragma once

#include <cstdint>
#include <rubble/mesh.hpp>
#include <span>
#include <vector>

namespace rubble::baseline {

struct Island {
  double volume = 0, area = 0;
  Vec3d center;  ///< Of mass.
};

/// What each of every `stride` cells holds of a closed mesh that does not pass through itself.
/// Throws if voro++ or CGAL refuses.
std::vector<std::vector<Island>> cut(const Mesh& mesh, std::span<const Vec3d> sites,
                                     uint32_t stride = 1);

/// Independent, uniform points inside a closed mesh.
std::vector<Vec3d> random_sites(const Mesh& mesh, uint32_t count, uint64_t seed);

}  // namespace rubble::baseline
