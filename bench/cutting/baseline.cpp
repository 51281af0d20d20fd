#include "baseline.hpp"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Polygon_mesh_processing/connected_components.h>
#include <CGAL/Polygon_mesh_processing/corefinement.h>
#include <CGAL/Side_of_triangle_mesh.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/convex_hull_3.h>

#include <map>
#include <stdexcept>
#include <voro++.hh>

#include "core/random.hpp"

namespace rubble::baseline {
namespace {

namespace pmp = CGAL::Polygon_mesh_processing;
using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using Point = Kernel::Point_3;
using Surface = CGAL::Surface_mesh<Point>;

Point point_at(Vec3d p) { return {p.x, p.y, p.z}; }

Surface welded(const Mesh& mesh) {
  Surface surface;
  std::map<Point, Surface::Vertex_index> vertices;
  const auto vertex = [&](uint32_t index) {
    const auto [found, fresh] = vertices.try_emplace(point_at(Vec3d(mesh.positions[index])));
    if (fresh) found->second = surface.add_vertex(found->first);
    return found->second;
  };
  for (const Triangle& t : mesh.triangles)
    if (surface.add_face(vertex(t[0]), vertex(t[1]), vertex(t[2])) == Surface::null_face())
      throw std::runtime_error("the mesh is not a manifold");
  if (!CGAL::is_closed(surface)) throw std::runtime_error("the mesh is not closed");
  return surface;
}

/// Each cell's corners. voro++ has an absolute tolerance, so it gets a centred copy of unit size.
std::vector<std::vector<Point>> voronoi_cells(std::span<const Vec3d> sites, Bounds bounds) {
  for (const Vec3d site : sites) bounds.add(Vec3(site));
  const Vec3d center(bounds.center());
  const double scale = length(bounds.size());
  const Vec3d half = Vec3d(bounds.size()) / (2 * scale) + Vec3d{0.02, 0.02, 0.02};
  const int blocks = 1 + int(std::cbrt(double(sites.size()) / 5));
  voro::container container(-half.x, half.x, -half.y, half.y, -half.z, half.z, blocks, blocks,
                            blocks, false, false, false, 8);
  for (size_t i = 0; i < sites.size(); ++i) {
    const Vec3d p = (sites[i] - center) / scale;
    container.put(int(i), p.x, p.y, p.z);
  }

  std::vector<std::vector<Point>> cells(sites.size());
  voro::c_loop_all loop(container);
  voro::voronoicell cell;
  std::vector<double> v;
  for (bool more = loop.start(); more; more = loop.inc()) {
    if (!container.compute_cell(cell, loop)) throw std::runtime_error("voro++ refused a cell");
    cell.vertices(loop.x(), loop.y(), loop.z(), v);
    for (size_t k = 0; k < v.size(); k += 3)
      cells[loop.pid()].push_back(point_at(center + Vec3d{v[k], v[k + 1], v[k + 2]} * scale));
  }
  return cells;
}

std::vector<Island> islands_of(Surface& surface) {
  const auto island_of = surface.add_property_map<Surface::Face_index, size_t>().first;
  std::vector<Island> islands(pmp::connected_components(surface, island_of));
  for (const auto face : surface.faces()) {
    std::array<Vec3d, 3> corners;
    auto edge = surface.halfedge(face);
    for (Vec3d& corner : corners) {
      const Point& p = surface.point(surface.target(edge));
      corner = {p.x(), p.y(), p.z()};
      edge = surface.next(edge);
    }
    const auto [a, b, c] = corners;
    const Vec3d area = cross(b - a, c - a) / 2;
    Island& island = islands[island_of[face]];
    island.area += length(area);
    island.volume += dot(a, area) / 3;
    island.center += (a + b + c) * (dot(a, area) / 12);
  }
  for (Island& island : islands) island.center = island.center / island.volume;
  return islands;
}

}  // namespace

std::vector<std::vector<Island>> cut(const Mesh& mesh, std::span<const Vec3d> sites,
                                     uint32_t stride) {
  const Surface surface = welded(mesh);
  const auto cells = voronoi_cells(sites, bounds_of(mesh));
  std::vector<std::vector<Island>> islands;
  for (size_t i = 0; i < cells.size(); i += stride) {
    Surface copy = surface, cell, common;  // Corefinement changes its operands.
    CGAL::convex_hull_3(cells[i].begin(), cells[i].end(), cell);
    if (!pmp::corefine_and_compute_intersection(copy, cell, common))
      throw std::runtime_error("CGAL refused a cell");
    islands.push_back(islands_of(common));
  }
  return islands;
}

std::vector<Vec3d> random_sites(const Mesh& mesh, uint32_t count, uint64_t seed) {
  const Surface surface = welded(mesh);
  const CGAL::Side_of_triangle_mesh<Surface, Kernel> side(surface);
  const Bounds bounds = bounds_of(mesh);
  Random random(seed);
  std::vector<Vec3d> sites;
  while (sites.size() < count) {
    const Vec3d shares{random.unit(), random.unit(), random.unit()};
    const Vec3d site = Vec3d(bounds.low) + multiply(shares, Vec3d(bounds.size()));
    if (side(point_at(site)) == CGAL::ON_BOUNDED_SIDE) sites.push_back(site);
  }
  return sites;
}

}  // namespace rubble::baseline
