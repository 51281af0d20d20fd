#include "delaunay.hpp"

#include <CGAL/Delaunay_triangulation_3.h>
#include <CGAL/Delaunay_triangulation_cell_base_3.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_cell_base_with_info_3.h>
#include <CGAL/Triangulation_vertex_base_with_info_3.h>

namespace rubble::cutting {

std::vector<Tetrahedron> delaunay(std::span<const std::array<double, 3>> points) {
  using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
  using Vertex = CGAL::Triangulation_vertex_base_with_info_3<uint32_t, Kernel>;
  using PlainCell = CGAL::Delaunay_triangulation_cell_base_3<Kernel>;
  using Cell = CGAL::Triangulation_cell_base_with_info_3<uint32_t, Kernel, PlainCell>;
  using Storage = CGAL::Triangulation_data_structure_3<Vertex, Cell>;

  std::vector<std::pair<Kernel::Point_3, uint32_t>> numbered;
  numbered.reserve(points.size());
  for (const auto& [x, y, z] : points)
    numbered.emplace_back(Kernel::Point_3(x, y, z), uint32_t(numbered.size()));
  const CGAL::Delaunay_triangulation_3<Kernel, Storage> triangulation(numbered.begin(),
                                                                      numbered.end());

  uint32_t count = 0;
  for (const auto cell : triangulation.all_cell_handles())
    cell->info() = triangulation.is_infinite(cell) ? UINT32_MAX : count++;
  std::vector<Tetrahedron> tetrahedra(count);
  for (const auto cell : triangulation.finite_cell_handles()) {
    for (int k = 0; k < 4; ++k) {
      tetrahedra[cell->info()].points[k] = cell->vertex(k)->info();
      tetrahedra[cell->info()].neighbours[k] = cell->neighbor(k)->info();
    }
  }
  return tetrahedra;
}

}  // namespace rubble::cutting
