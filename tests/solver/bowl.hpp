// A thin shell to drop.
#pragma once

#include <cmath>
#include <numbers>
#include <rubble/mesh.hpp>
#include <vector>

namespace rubble::test {

/// A bowl with a flat foot, which stands on y = 0 and is about half as high as it is wide.
inline Mesh bowl_mesh(float radius, float thickness) {
  constexpr uint32_t kRings = 5, kSides = 20;
  constexpr float kPi = std::numbers::pi_v<float>, kFoot = 0.4f;  // rad, from the lowest point
  const float rim = radius * std::cos(kFoot);
  std::vector<Vec3> profile;  // Up the outside, and down the inside.
  for (uint32_t i = 0; i < 2 * kRings; ++i) {
    const bool outside = i < kRings;
    const float share = float(outside ? i : 2 * kRings - 1 - i) / (kRings - 1);
    const float angle = kFoot + (kPi / 2 - kFoot) * share;
    const float reach = outside ? radius : radius - thickness;
    profile.push_back({reach * std::sin(angle), rim - reach * std::cos(angle), 0});
  }

  Mesh mesh;
  for (const Vec3 point : profile)
    for (uint32_t side = 0; side < kSides; ++side) {
      const float angle = 2 * kPi * float(side) / kSides;
      mesh.positions.push_back({point.x * std::cos(angle), point.y, point.x * std::sin(angle)});
    }
  const auto at = [](uint32_t ring, uint32_t side) { return ring * kSides + side % kSides; };
  const uint32_t last = 2 * kRings - 1;
  for (uint32_t side = 0; side < kSides; ++side) {
    for (uint32_t ring = 0; ring < last; ++ring) {
      mesh.triangles.push_back({at(ring, side), at(ring + 1, side), at(ring + 1, side + 1)});
      mesh.triangles.push_back({at(ring, side), at(ring + 1, side + 1), at(ring, side + 1)});
    }
    if (side == 0 || side + 1 == kSides) continue;
    mesh.triangles.push_back({at(0, 0), at(0, side), at(0, side + 1)});
    mesh.triangles.push_back({at(last, 0), at(last, side + 1), at(last, side)});
  }
  return mesh;
}

}  // namespace rubble::test
