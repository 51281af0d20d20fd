// The only use of CGAL, which is slow to compile: keep this header free of the project's others.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace rubble::cutting {

struct Tetrahedron {
  std::array<uint32_t, 4> points;      ///< Positively oriented.
  std::array<uint32_t, 4> neighbours;  ///< Opposite each point; UINT32_MAX on the hull.
};

/// The points must be distinct and not all in a plane. Among points on one sphere, the
/// lexicographically greater counts as further out. The order of the result means nothing.
std::vector<Tetrahedron> delaunay(std::span<const std::array<double, 3>> points);

}  // namespace rubble::cutting
