#include "collection/shells.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include "collection/weld.hpp"

namespace rubble {
namespace {

constexpr uint32_t kUnassigned = ~0u;
constexpr Vec3d kSkew{0.5345, 0.3172,
                      0.7833};  // Nearly of unit length, and along no modelled edge.

using Edge = std::array<uint32_t, 2>;

/// Sets of vertices, each known by its lowest.
class Sets {
 public:
  explicit Sets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }
  uint32_t of(uint32_t vertex) {
    while (parents_[vertex] != vertex) vertex = parents_[vertex] = parents_[parents_[vertex]];
    return vertex;
  }
  void join(uint32_t a, uint32_t b) {
    a = of(a), b = of(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<uint32_t> parents_;
};

/// Renames the corners, and drops the triangles that then have one twice.
template <class Name>
void rename(std::vector<Triangle>& triangles, const Name& name) {
  for (Triangle& t : triangles) t = {name(t[0]), name(t[1]), name(t[2])};
  std::erase_if(triangles,
                [](const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
}

/// Those that are run along more often in one direction than in the other.
std::vector<Edge> open_edges(std::span<const Triangle> triangles) {
  std::vector<Edge> rising, falling, open;
  for (const Triangle& t : triangles)
    for (const auto [from, to] : {Edge{t[0], t[1]}, Edge{t[1], t[2]}, Edge{t[2], t[0]}})
      (from < to ? rising : falling).push_back({std::min(from, to), std::max(from, to)});
  std::ranges::sort(rising);
  std::ranges::sort(falling);
  std::ranges::set_symmetric_difference(rising, falling, std::back_inserter(open));
  return open;
}

/// Joins the ends of open edges that only rounding keeps apart, as at the seam of a full turn.
void close_seams(std::span<const Vec3> positions, std::vector<Triangle>& triangles) {
  Bounds bounds;
  std::vector<std::pair<double, uint32_t>> ends;
  for (const Edge& edge : open_edges(triangles)) {
    for (const uint32_t end : edge) {
      ends.emplace_back(dot(Vec3d(positions[end]), kSkew), end);
      bounds.add(positions[end]);
    }
  }
  if (ends.empty()) return;
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  const double rounding = 1e-6 * length(bounds.size()) + 2e-7 * length(bounds.center());
  Sets same(positions.size());
  for (size_t i = 0; i < ends.size(); ++i)
    for (size_t j = i + 1; j < ends.size() && ends[j].first - ends[i].first <= rounding; ++j)
      if (length(positions[ends[i].second] - positions[ends[j].second]) <= rounding)
        same.join(ends[i].second, ends[j].second);
  rename(triangles, [&](uint32_t vertex) { return same.of(vertex); });
}

/// With positions that are still in the mesh's frame.
std::vector<Shell> connected_parts(std::span<const Vec3> positions,
                                   std::span<const Triangle> triangles) {
  Sets connected(positions.size());
  for (const Triangle& t : triangles) connected.join(t[0], t[1]), connected.join(t[0], t[2]);
  std::vector<Shell> shells;
  std::vector<uint32_t> shell_of(positions.size(), kUnassigned),
      copies(positions.size(), kUnassigned);
  for (Triangle triangle : triangles) {
    uint32_t& index = shell_of[connected.of(triangle[0])];
    if (index == kUnassigned) {
      index = uint32_t(shells.size());
      shells.emplace_back();
    }
    Shell& shell = shells[index];
    for (uint32_t& corner : triangle) {
      if (copies[corner] == kUnassigned) {
        copies[corner] = uint32_t(shell.positions.size());
        shell.positions.push_back(positions[corner]);
      }
      corner = copies[corner];
    }
    shell.triangles.push_back(triangle);
  }
  return shells;
}

Bounds bounds_around(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  return bounds;
}

bool is_flat(const Shell& shell) {
  const double size = length(Vec3d(bounds_around(shell.positions).size()));
  return std::abs(shell.mass.volume) <= 1e-12 * size * size * size ||
         !convex_hull(shell.positions, 4);
}

/// By whether a ray from the point crosses the surface an odd number of times.
bool encloses(const Shell& shell, Vec3 point) {
  bool inside = false;
  for (const Triangle& t : shell.triangles) {
    const auto corner = [&](int i) { return Vec3d(shell.positions[t[i]]) - Vec3d(point); };
    const Vec3d a = corner(0), b = corner(1), c = corner(2);
    const double side = dot(a, cross(b, c));
    inside ^= side * dot(kSkew, cross(a, b)) > 0 && side * dot(kSkew, cross(b, c)) > 0 &&
              side * dot(kSkew, cross(c, a)) > 0;
  }
  return inside;
}

/// A cavity faces the other way from the solid round it. So does a mirrored part, but not inside.
bool is_cavity_in(const Shell& shell, const Shell& solid) {
  constexpr size_t kSamples = 32;
  if (solid.hollow || shell.mass.volume * solid.mass.volume > 0 ||
      !bounds_around(solid.positions).contains(bounds_around(shell.positions)))
    return false;
  for (size_t i = 0; i < shell.positions.size(); i += 1 + shell.positions.size() / kSamples)
    if (!encloses(solid, shell.positions[i])) return false;
  return true;
}

void finish(Shell& shell) {
  if (shell.mass.volume < 0)
    for (Triangle& triangle : shell.triangles) std::swap(triangle[1], triangle[2]);
  shell.mass.volume = std::abs(shell.mass.volume) * (shell.hollow ? -1 : 1);
  shell.origin = bounds_around(shell.positions).center();
  for (Vec3& position : shell.positions) position -= shell.origin;
}

}  // namespace

Result<std::vector<Shell>> shells_of(const Mesh& mesh) {
  const Welded distinct = welded(mesh.positions);
  const std::vector<Vec3>& positions = distinct.positions;
  std::vector<Triangle> triangles = mesh.triangles;
  rename(triangles, [&](uint32_t vertex) { return distinct.numbers[vertex]; });
  close_seams(positions, triangles);
  if (const std::vector<Edge> open = open_edges(triangles); !open.empty()) {
    const Vec3 at = positions[open[0][0]];
    std::ostringstream text;
    text << "it is open, or has triangles that face the wrong way, at (" << at.x << ", " << at.y
         << ", " << at.z << ")";
    return Error{text.str()};
  }

  std::vector<Shell> shells = connected_parts(positions, triangles);
  for (Shell& shell : shells) {
    const std::vector<Vec3d> exact(shell.positions.begin(), shell.positions.end());
    shell.mass = mass_properties(exact, shell.triangles);
  }
  std::erase_if(shells, is_flat);
  if (shells.empty()) return Error{"it is flat, and encloses no volume"};
  std::ranges::stable_sort(shells, {},
                           [](const Shell& shell) { return -std::abs(shell.mass.volume); });
  for (auto shell = shells.begin(); shell != shells.end(); ++shell)
    shell->hollow = std::any_of(shells.begin(), shell,
                                [&](const Shell& larger) { return is_cavity_in(*shell, larger); });
  for (Shell& shell : shells) finish(shell);
  return shells;
}

}  // namespace rubble
