#include "cut/fragments.hpp"

#include "collection/flat/flat_fill.hpp"
#include "collection/weld.hpp"

namespace rubble::cutting {
namespace {

using convex::HalfSpace;
using convex::Lump;

// As shares of the volume of the cell's largest shell, and of the fragment.
constexpr double kSpeck = 1e-3, kShaving = 0.02;
constexpr uint32_t kHullVertices = 64;

/// Joins edges end to end. As many must leave each vertex as arrive.
Lists loops_of(std::vector<Lump::Edge>& edges) {
  std::sort(edges.begin(), edges.end());
  Lists loops;
  std::vector<bool> used(edges.size());
  for (size_t start = 0; start < edges.size(); ++start) {
    if (used[start]) continue;
    for (size_t at = start; at < edges.size();) {
      used[at] = true;
      loops.items.push_back(edges[at][0]);
      const uint32_t next = edges[at][1];
      if (next == edges[start][0]) break;
      at =
          size_t(std::lower_bound(edges.begin(), edges.end(), Lump::Edge{next, 0}) - edges.begin());
      while (at < edges.size() && used[at]) ++at;
    }
    loops.end_list();
  }
  return loops;
}

/// The whole cell as one fragment, without its mass.
Fragment surface_of(const Parent& parent, std::span<const Cell> cells, uint32_t index) {
  const Lump& lump = cells[index].lump;
  const auto [positions, numbers] = welded(lump.vertices());
  Fragment surface{.cell = index};
  surface.points.reserve(positions.size());
  for (const Vec3 position : positions) surface.points.push_back(Vec3d(position));

  std::vector<Lump::Edge> edges;
  for (size_t face = 0; face < lump.face_count(); ++face) {
    edges.clear();
    for (const auto [from, to] : lump.edges_of(face))
      if (numbers[from] != numbers[to]) edges.push_back({numbers[from], numbers[to]});
    const Lists loops = loops_of(edges);
    const uint32_t tag = lump.tag_of(face);
    if (tag < parent.piece.triangles.count) {
      // What is left of a triangle is convex.
      for (uint32_t loop = 0; loop < loops.size(); ++loop)
        for (size_t i = 2; i < loops[loop].size(); ++i)
          surface.triangles.push_back({loops[loop][0], loops[loop][i - 1], loops[loop][i]});
    } else if (loops.size() > 0) {
      const Vec3d normal = cells[tag - parent.piece.triangles.count].site - cells[index].site;
      for (const auto& [a, b, c] : fill_flat(surface.points, loops, normal, 4 * parent.tolerance()))
        surface.triangles.push_back({loops.items[a], loops.items[b], loops.items[c]});
    }
    surface.tags.resize(surface.triangles.size(), tag);
  }
  return surface;
}

Extent extent_of(const Fragment& fragment) {
  Extent extent;
  for (const Triangle& triangle : fragment.triangles)
    for (const uint32_t point : triangle) extent.add(fragment.points[point]);
  return extent;
}

/// The parts of a surface that `part_of` gives for each point, from 0 to `count`.
std::vector<Fragment> parts_of(const Fragment& surface, std::span<const uint32_t> part_of,
                               uint32_t count) {
  std::vector<Fragment> parts(count, {.cell = surface.cell, .points = surface.points});
  for (size_t i = 0; i < surface.triangles.size(); ++i) {
    Fragment& part = parts[part_of[surface.triangles[i][0]]];
    part.triangles.push_back(surface.triangles[i]);
    part.tags.push_back(surface.tags[i]);
  }
  for (Fragment& part : parts) part.mass = mass_properties(part.points, part.triangles);
  return parts;
}

bool encloses(const Fragment& shell, Vec3d point) {
  int winding = 0;
  for (const auto& [a, b, c] : shell.triangles)
    winding += winding_about(point, shell.points[a], shell.points[b], shell.points[c]);
  return winding != 0;
}

/// A fragment for each shell, but that a cavity stays in the shell around it, and a speck goes
/// with the largest.
std::vector<Fragment> split(const Fragment& surface) {
  DisjointSets sets(surface.points.size());
  for (const auto& [a, b, c] : surface.triangles) {
    sets.join(a, b);
    sets.join(a, c);
  }
  Partition shells = sets.partition();
  std::vector<Fragment> parts = parts_of(surface, shells.set_of, shells.count);
  if (parts.size() == 1) return parts;

  const auto is_smaller = [](const Fragment& a, const Fragment& b) {
    return a.mass.volume < b.mass.volume;
  };
  const auto main =
      uint32_t(std::max_element(parts.begin(), parts.end(), is_smaller) - parts.begin());
  const double least = kSpeck * parts[main].mass.volume;
  std::vector<uint32_t> owners = indices_below(parts.size());
  for (uint32_t i = 0; i < parts.size(); ++i) {
    if (parts[i].mass.volume >= least) continue;
    owners[i] = main;
    for (uint32_t other = 0; other < parts.size() && parts[i].mass.volume < 0; ++other)
      if (parts[other].mass.volume >= least && encloses(parts[other], parts[i].corners(0)[0]))
        owners[i] = other;
  }
  for (uint32_t& shell : shells.set_of) shell = owners[shell];
  return parts_of(surface, shells.set_of, shells.count);
}

std::optional<Polyhedron> hull_from(std::span<const Vec3> points, Vec3d origin) {
  std::vector<Vec3> moved;
  moved.reserve(points.size());
  for (const Vec3 point : points) moved.push_back(Vec3(Vec3d(point) - origin));
  return convex_hull(moved, kHullVertices);
}

}  // namespace

std::vector<Fragment> fragments_of(const Parent& parent, std::span<const Cell> cells) {
  std::vector<Fragment> fragments;
  for (uint32_t cell = 0; cell < cells.size(); ++cell) {
    if (cells[cell].lump.face_count() == 0) continue;
    for (Fragment& part : split(surface_of(parent, cells, cell)))
      if (part.mass.volume > 0) fragments.push_back(std::move(part));
  }
  return fragments;
}

std::vector<std::vector<Vec3>> hulls_of(const Parent& parent, const Cell& cell,
                                        const Fragment& fragment, Vec3d origin) {
  const Extent extent = extent_of(fragment);
  std::vector<std::vector<Vec3>> hulls;
  double volume = 0;
  for (const Parent::Hull& hull : parent.hulls) {
    if (!extent.overlaps({Vec3d(hull.bounds.low), Vec3d(hull.bounds.high)})) continue;
    Lump part(hull.shape);
    for (const HalfSpace& wall : cell.walls) trim(part, wall, parent.tolerance());
    for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
      trim(part, HalfSpace::through(extent.high, axis), 100 * parent.tolerance());
      trim(part, HalfSpace::through(extent.low, -axis), 100 * parent.tolerance());
    }
    if (part.volume() < kShaving * fragment.mass.volume) continue;
    if (auto shape = hull_from(part.vertices(), origin)) {
      hulls.push_back(std::move(shape->vertices));
      volume += part.volume();
    }
  }
  if (volume > fragment.mass.volume / 2) return hulls;

  // The parent's hulls cut this corner.
  std::vector<Vec3> points;
  for (const Triangle& triangle : fragment.triangles)
    for (const uint32_t point : triangle) points.push_back(Vec3(fragment.points[point]));
  hulls.clear();
  if (auto shape = hull_from(points, origin)) hulls.push_back(std::move(shape->vertices));
  return hulls;
}

}  // namespace rubble::cutting
