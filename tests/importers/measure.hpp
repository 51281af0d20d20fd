// Measures of a mesh that owe nothing to the library, and importing from text.
#pragma once

#include <algorithm>
#include <array>
#include <rubble/import.hpp>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace rubble::test {

inline std::array<Vec3d, 3> corners_of(const Mesh& mesh, const Triangle& t) {
  return {Vec3d(mesh.positions[t[0]]), Vec3d(mesh.positions[t[1]]), Vec3d(mesh.positions[t[2]])};
}

inline double signed_volume(const Mesh& mesh) {
  double sum = 0;
  for (const Triangle& t : mesh.triangles) {
    const auto [a, b, c] = corners_of(mesh, t);
    sum += dot(a, cross(b, c)) / 6;
  }
  return sum;
}

inline double surface_area(const Mesh& mesh) {
  double sum = 0;
  for (const Triangle& t : mesh.triangles) {
    const auto [a, b, c] = corners_of(mesh, t);
    sum += length(cross(b - a, c - a)) / 2;
  }
  return sum;
}

/// Whether each edge, by exact position, is run as often one way as the other.
inline bool is_closed(const Mesh& mesh) {
  std::vector<std::array<float, 6>> forward, backward;
  for (const Triangle& t : mesh.triangles) {
    for (int k = 0; k < 3; ++k) {
      const Vec3 a = mesh.positions[t[k]], b = mesh.positions[t[(k + 1) % 3]];
      forward.push_back({a.x, a.y, a.z, b.x, b.y, b.z});
      backward.push_back({b.x, b.y, b.z, a.x, a.y, a.z});
    }
  }
  std::sort(forward.begin(), forward.end());
  std::sort(backward.begin(), backward.end());
  return forward == backward;
}

inline void check_near(Vec3 found, Vec3 wanted) {
  INFO("found " << found.x << ' ' << found.y << ' ' << found.z);
  CHECK(length(found - wanted) <= 1e-5f * length(wanted));
}

/// A folder to write files into and import them from.
struct Importer : ScratchFolder {
  std::vector<std::string> warnings;

  Result<Mesh> read(const std::string& name, std::string_view content) {
    warnings.clear();
    return import_mesh(write(name, content), {.warnings = &warnings});
  }
  bool warned(std::string_view words) const {
    return std::any_of(warnings.begin(), warnings.end(),
                       [&](const std::string& line) { return line.find(words) != line.npos; });
  }
};

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != text.npos);
  for (size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// One red pixel, in a format that must be converted.
inline const std::string kRedPixel("P6 1 1 255\n\xff\0\0", 14);

}  // namespace rubble::test
