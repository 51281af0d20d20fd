#include "hulls/hulls.hpp"

#include "collection/polyhedron.hpp"
#include "geometry.hpp"

namespace rubble::cutting {

Result<void> add_hulls(CollectionData& data, const FractureOptions& options, const Job& job) {
  job.report("hulls", 0);
  std::vector<std::vector<Vec3>> hulls(data.pieces.size());
  job.for_each(hulls.size(), 4, [&](uint32_t piece, int) {
    const std::span<const Vec3> points = data.pieces[piece].vertices.of(data.mesh.positions);
    if (auto hull = convex_hull(points, options.hull_vertices))
      hulls[piece] = std::move(hull->vertices);
  });
  data.hulls.clear();
  data.hull_points.clear();
  for (uint32_t piece = 0; piece < hulls.size(); ++piece) {
    if (hulls[piece].empty())
      return Error{"the mesh is too thin to be a solid near " +
                   to_text(Vec3d(data.pieces[piece].center))};
    data.pieces[piece].hulls = {piece, 1};
    data.hulls.push_back({{uint32_t(data.hull_points.size()), uint32_t(hulls[piece].size())}});
    data.hull_points.insert(data.hull_points.end(), hulls[piece].begin(), hulls[piece].end());
  }
  job.report("hulls", 1);
  return {};
}

}  // namespace rubble::cutting
