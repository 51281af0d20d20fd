#include "solids.hpp"

#include <algorithm>
#include <numbers>
#include <rubble/shape.hpp>

#include "core/random.hpp"

namespace rubble::test {

Blocks::Blocks(Vector3<int> size, const std::function<bool(int, int, int)>& keep) {
  for (int x = 0; x < size.x; ++x)
    for (int y = 0; y < size.y; ++y)
      for (int z = 0; z < size.z; ++z)
        if (keep(x, y, z)) corners.push_back(Vec3d(Vector3<int>{x, y, z}));
}

bool Blocks::contains(Vec3d point) const {
  const Vec3d corner{std::floor(point.x), std::floor(point.y), std::floor(point.z)};
  return std::find(corners.begin(), corners.end(), corner) != corners.end();
}

Mesh Blocks::mesh() const {
  Mesh mesh;
  for (const Vec3d corner : corners) {
    for (int side = 0; side < 6; ++side) {
      Vec3d u, v;
      u[side % 3] = 1;
      v[(side + 1) % 3] = side < 3 ? 1 : -1;
      const Vec3d outward = cross(u, v), middle = corner + Vec3d{0.5, 0.5, 0.5};
      if (contains(middle + outward)) continue;
      const auto first = uint32_t(mesh.positions.size());
      for (const Vec3d offset : {-u - v, u - v, u + v, v - u})
        mesh.positions.push_back(Vec3(middle + (outward + offset) / 2));
      mesh.triangles.push_back({first, first + 1, first + 2});
      mesh.triangles.push_back({first, first + 2, first + 3});
    }
  }
  return mesh;
}

Blocks full_block(int side) {
  return {{side, side, side}, [](int, int, int) { return true; }};
}

Blocks frame() {
  return {{5, 5, 1}, [](int x, int y, int) { return x % 4 == 0 || y % 4 == 0; }};
}

Blocks hollow_block() {
  return {{5, 5, 5}, [](int x, int y, int z) { return x % 4 == 0 || y % 4 == 0 || z % 4 == 0; }};
}

Blocks crossed_beams() {
  return {{3, 2, 3}, [](int x, int y, int z) { return (y == 0 ? x : z) == 1; }};
}

Mesh box(Vec3 center, Vec3 size) { return moved(*to_mesh(Box{size}), {center}); }

Mesh torus() {
  constexpr uint32_t kAround = 48, kAcross = 24;
  const auto vertex = [](uint32_t i, uint32_t j) { return i % kAround * kAcross + j % kAcross; };
  Mesh mesh;
  for (uint32_t i = 0; i < kAround; ++i) {
    for (uint32_t j = 0; j < kAcross; ++j) {
      const double a = 2 * std::numbers::pi * i / kAround, b = 2 * std::numbers::pi * j / kAcross;
      const double radius = 1 + 0.4 * std::cos(b);
      mesh.positions.push_back(
          Vec3(Vec3d{radius * std::cos(a), 0.4 * std::sin(b), radius * std::sin(a)}));
      mesh.triangles.push_back({vertex(i, j), vertex(i, j + 1), vertex(i + 1, j + 1)});
      mesh.triangles.push_back({vertex(i, j), vertex(i + 1, j + 1), vertex(i + 1, j)});
    }
  }
  return mesh;
}

Mesh moved(Mesh mesh, Transform transform, float scale) {
  for (Vec3& position : mesh.positions) position = transform * (position * scale);
  for (Vec3& normal : mesh.normals) normal = transform.rotation * normal;
  return mesh;
}

Mesh inside_out(Mesh mesh) {
  for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
  for (Vec3& normal : mesh.normals) normal = -normal;
  return mesh;
}

Mesh together(std::initializer_list<Mesh> meshes) {
  Mesh all;
  for (const Mesh& mesh : meshes) {
    const auto first = uint32_t(all.positions.size());
    all.positions.insert(all.positions.end(), mesh.positions.begin(), mesh.positions.end());
    for (const Triangle& t : mesh.triangles)
      all.triangles.push_back({first + t[0], first + t[1], first + t[2]});
  }
  return all;
}

double volume_of(const Mesh& mesh) {
  const auto at = [&](uint32_t i) { return Vec3d(mesh.positions[i]) - Vec3d(mesh.positions[0]); };
  double volume = 0;
  for (const Triangle& t : mesh.triangles) volume += dot(at(t[0]), cross(at(t[1]), at(t[2]))) / 6;
  return volume;
}

std::vector<Vec3d> sites_around(const Mesh& mesh, uint32_t count, uint64_t seed) {
  const Bounds bounds = bounds_of(mesh);
  Random random(seed);
  std::vector<Vec3d> sites(count);
  for (Vec3d& site : sites)
    site = Vec3d(bounds.center()) + multiply(Vec3d(random.in_cube()), Vec3d(bounds.size()) / 2);
  return sites;
}

std::vector<Vec3d> lattice(Vec3d first, double step, int side) {
  std::vector<Vec3d> sites = full_block(side).corners;
  for (Vec3d& site : sites) site = first + site * step;
  return sites;
}

uint32_t nearest_site(std::span<const Vec3d> sites, Vec3d point) {
  const auto nearer = [&](Vec3d a, Vec3d b) {
    return length_squared(a - point) < length_squared(b - point);
  };
  return uint32_t(std::min_element(sites.begin(), sites.end(), nearer) - sites.begin());
}

}  // namespace rubble::test
