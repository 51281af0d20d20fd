// Concave shapes for dynamic bodies.
#pragma once

#include <numbers>
#include <rubble/shape.hpp>

#include "stage.hpp"

namespace rubble::test {

inline constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// Turns an anticlockwise outline in the xy plane about y. The seam's vertices are repeated, and
/// differ by rounding.
inline Mesh lathed(const std::vector<Vec2>& outline, uint32_t segments) {
  Mesh mesh;
  const auto rows = uint32_t(outline.size());
  for (uint32_t segment = 0; segment <= segments; ++segment) {
    const float angle = kTurn * float(segment) / float(segments);
    for (uint32_t row = 0; row < rows; ++row) {
      const auto [radius, height] = outline[row];
      mesh.positions.push_back({radius * std::cos(angle), height, radius * std::sin(angle)});
      if (segment == segments) continue;
      const uint32_t here = segment * rows + row, next = segment * rows + (row + 1) % rows;
      mesh.triangles.push_back({here, next, next + rows});
      mesh.triangles.push_back({here, next + rows, here + rows});
    }
  }
  return mesh;
}

/// Round the y axis.
inline Mesh ring_mesh(float radius, float tube, uint32_t segments, uint32_t sides) {
  std::vector<Vec2> outline;
  for (uint32_t side = 0; side < sides; ++side) {
    const float angle = kTurn * float(side) / float(sides);
    outline.push_back({radius + tube * std::cos(angle), tube * std::sin(angle)});
  }
  return lathed(outline, segments);
}

inline Compound ring_of_capsules(float radius, float tube, uint32_t segments) {
  Compound ring;
  const float half = kTurn / 2 / float(segments);
  for (uint32_t segment = 0; segment < segments; ++segment) {
    const Quat turn = about({0, 1, 0}, 2 * half * float(segment));
    ring.parts.push_back({Capsule{tube, 2 * radius * std::sin(half)},
                          turn * Vec3{radius * std::cos(half), 0, 0},
                          turn * about({1, 0, 0}, kTurn / 4)});
  }
  return ring;
}

inline void append(Mesh& mesh, const Mesh& part, Vec3 position, bool inside_out = false) {
  const auto first = uint32_t(mesh.positions.size());
  for (const Vec3 vertex : part.positions) mesh.positions.push_back(vertex + position);
  for (const Triangle& t : part.triangles)
    mesh.triangles.push_back(
        {first + t[0], first + t[inside_out ? 2 : 1], first + t[inside_out ? 1 : 2]});
}

}  // namespace rubble::test
