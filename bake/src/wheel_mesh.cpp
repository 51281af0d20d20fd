#include "wheel_mesh.hpp"

#include <numbers>

#include "solver/rotation.hpp"

namespace rubble::baking {

Mesh wheel_mesh(float radius) {
  constexpr uint32_t kSides = 20, kRubber = 0, kMetal = 1;
  /// Along the axle and out from it, in radii.
  constexpr Vec2 kOutline[] = {{-0.3f, 0}, {-0.35f, 0.6f}, {-0.35f, 0.88f}, {-0.25f, 1},
                               {0.25f, 1}, {0.35f, 0.88f}, {0.35f, 0.6f},   {0.3f, 0}};
  constexpr uint32_t kBands = std::size(kOutline) - 1;
  Mesh mesh;
  mesh.materials = {{.name = "tyre", .base_color = {0.02f, 0.02f, 0.02f}},
                    {.name = "hub", .base_color = {0.7f, 0.7f, 0.7f}, .roughness = 0.4f}};
  for (uint32_t side = 0; side < kSides; ++side) {
    const Quat turn = rotation_by({2 * std::numbers::pi_v<float> * float(side) / kSides, 0, 0});
    for (const Vec2 point : kOutline) {
      const Vec3 outward = normalized(turn * Vec3{0, 1, 0});
      mesh.positions.push_back((Vec3{point.x, 0, 0} + outward * point.y) * radius);
    }
    for (uint32_t band = 0; band < kBands; ++band) {
      const uint32_t here = side * (kBands + 1) + band;
      const uint32_t next = (side + 1) % kSides * (kBands + 1) + band;
      if (band > 0) mesh.triangles.push_back({here, next, here + 1});
      if (band + 1 < kBands) mesh.triangles.push_back({next, next + 1, here + 1});
      const bool is_spoke = (band == 0 || band + 1 == kBands) && side % 4 != 0;
      mesh.triangle_materials.resize(mesh.triangles.size(), is_spoke ? kMetal : kRubber);
    }
  }
  return mesh;
}

}  // namespace rubble::baking
