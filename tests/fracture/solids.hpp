// Closed meshes whose measures are known, and sites to cut them with.
#pragma once

#include <functional>
#include <rubble/fracture.hpp>

namespace rubble::test {

/// A solid of unit cubes, each named by its lowest corner.
struct Blocks {
  std::vector<Vec3d> corners;

  /// The cubes from the origin to `size` for which keep(x, y, z) holds.
  Blocks(Vector3<int> size, const std::function<bool(int, int, int)>& keep);
  bool contains(Vec3d point) const;
  double volume() const { return double(corners.size()); }
  Mesh mesh() const;
};

Blocks full_block(int side);
/// 5 × 5 × 1, with a 3 × 3 hole.
Blocks frame();
/// 5 × 5 × 5, with a cavity of 3 × 3 × 3.
Blocks hollow_block();
/// One on the other, meeting at y = 1. Around that square, faces look both up and down.
Blocks crossed_beams();

Mesh box(Vec3 center, Vec3 size);
/// A ring about the Y axis, 2.8 m across, with only positions and triangles.
Mesh torus();

Mesh moved(Mesh mesh, Transform transform, float scale = 1);
Mesh inside_out(Mesh mesh);
/// Keeps only positions and triangles.
Mesh together(std::initializer_list<Mesh> meshes);
double volume_of(const Mesh& mesh);

/// Uniform in a mesh's bounds, so not always inside it.
std::vector<Vec3d> sites_around(const Mesh& mesh, uint32_t count, uint64_t seed);
std::vector<Vec3d> lattice(Vec3d first, double step, int side);
uint32_t nearest_site(std::span<const Vec3d> sites, Vec3d point);

}  // namespace rubble::test
