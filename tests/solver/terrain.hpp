// Ground for tests, as height fields and as untidy meshes.
#pragma once

#include <functional>

#include "stage.hpp"

namespace rubble::test {

inline HeightField field_of(uint32_t cells, float size,
                            const std::function<float(float, float)>& height) {
  HeightField field{cells + 1, {}, {size, size}};
  const auto at = [&](uint32_t line) { return size * (float(line) / float(cells) - 0.5f); };
  for (uint32_t row = 0; row <= cells; ++row)
    for (uint32_t column = 0; column <= cells; ++column)
      field.heights.push_back(height(at(column), at(row)));
  return field;
}

/// Hills, with `roughness` added at random.
inline HeightField bumpy_field(uint32_t cells, float size, float roughness) {
  Random random(7);
  return field_of(cells, size, [&](float x, float z) {
    return 0.4f * std::sin(0.7f * x) * std::cos(0.5f * z) + roughness * random.in_cube().x;
  });
}

/// Of a square field, as shape.hpp describes it.
inline double height_at(const HeightField& field, Vec3 point) {
  const uint32_t cells = field.columns - 1;
  const double x = (point.x / double(field.size.x) + 0.5) * cells,
               z = (point.z / double(field.size.y) + 0.5) * cells;
  const double column = std::clamp(std::floor(x), 0.0, cells - 1.0),
               row = std::clamp(std::floor(z), 0.0, cells - 1.0), u = x - column, v = z - row;
  const auto h = [&](int dx, int dz) -> double {
    return field.heights[size_t((row + dz) * field.columns + column + dx)];
  };
  return u > v ? h(0, 0) * (1 - u) + h(1, 0) * (u - v) + h(1, 1) * v
               : h(0, 0) * (1 - v) + h(0, 1) * (v - u) + h(1, 1) * u;
}

/// The same surface with no vertex shared, random windings, T-junctions, slivers that fill some of
/// those, and triangles with no area.
inline TriangleMesh untidy_mesh(const HeightField& field) {
  const Mesh tidy = must(to_mesh(field));
  Random random(3);
  Mesh mesh;
  const auto add = [&](Vec3 a, Vec3 b, Vec3 c) {
    const auto first = uint32_t(mesh.positions.size());
    if (random.below(2)) std::swap(b, c);
    mesh.positions.insert(mesh.positions.end(), {a, b, c});
    mesh.triangles.push_back({first, first + 1, first + 2});
  };
  for (const Triangle& triangle : tidy.triangles) {
    const auto corner = [&, first = random.below(3)](uint32_t i) {
      return tidy.positions[triangle[(first + i) % 3]];
    };
    const Vec3 a = corner(0), b = corner(1), c = corner(2);
    if (random.below(3) > 0) {
      add(a, b, c);
      continue;
    }
    const Vec3 between = a + (b - a) * float(random.between(0.01, 0.99));
    add(a, between, c);
    add(between, b, c);
    if (random.below(2)) add(a, random.below(2) ? between : a, b);
  }
  return TriangleMesh(std::move(mesh));
}

inline Shape as_surface(const HeightField& field, bool mesh) {
  return mesh ? Shape(untidy_mesh(field)) : Shape(field);
}

}  // namespace rubble::test
