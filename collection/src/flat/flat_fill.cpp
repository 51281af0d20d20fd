#include "collection/flat/flat_fill.hpp"

#include "collection/flat/triangulator.hpp"

namespace rubble::cutting {

std::vector<Triangle> fill_flat(std::span<const Vec3d> points, const Lists& loops, Vec3d normal,
                                double tolerance) {
  const int axis = largest_axis(abs(normal));
  const int u = (axis + (normal[axis] > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
  Extent extent;
  for (const uint32_t point : loops.items) extent.add(points[point]);
  const double size = largest(extent.size()), scale = size > 0 ? 0x1p29 / size : 0;
  std::vector<PlanePoint> flat;
  flat.reserve(loops.items.size());
  for (const uint32_t point : loops.items) {
    const Vec3d scaled = (points[point] - extent.low) * scale;
    flat.push_back({int64_t(scaled[u]), int64_t(scaled[v])});
  }
  std::vector<Range> ranges(loops.size());
  for (uint32_t i = 0; i < loops.size(); ++i)
    ranges[i] = {loops.starts[i], uint32_t(loops[i].size())};

  Triangulator triangulator(std::min(tolerance * scale, 0x1p29));
  const Lists& regions = triangulator.find_regions(flat, ranges);
  std::vector<Triangle> triangles;
  std::vector<uint32_t> items;
  for (uint32_t region = 0; region < regions.size(); ++region) {
    items.clear();
    for (const uint32_t loop : regions[region])
      for (uint32_t i = ranges[loop].first; i < ranges[loop].end(); ++i) items.push_back(i);
    const size_t first = triangles.size();
    triangulator.fill(regions[region], true, triangles);
    for (Triangle& triangle : std::span(triangles).subspan(first))
      for (uint32_t& corner : triangle) corner = items[corner];
  }
  return triangles;
}

}  // namespace rubble::cutting
