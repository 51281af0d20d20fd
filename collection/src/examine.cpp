#include "collection/examine.hpp"

#include "collection/mass.hpp"
#include "collection/weld.hpp"
#include "convex/distance.hpp"
#include "convex/overlap.hpp"
#include "core/parallel.hpp"

namespace rubble {
namespace convex {
namespace {

constexpr size_t kGrain = 64;
constexpr double kResolution = 1e-3;  // Of the diagonal.

/// Vertices at the same position count as one.
bool is_closed(const SolidView& solid) {
  const std::vector<uint32_t> numbers = welded(solid.positions).numbers;
  std::vector<uint64_t> rising, falling;
  for (const Triangle& triangle : solid.triangles) {
    for (int i = 0; i < 3; ++i) {
      const uint64_t from = numbers[triangle[i] - solid.first_vertex];
      const uint64_t to = numbers[triangle[(i + 1) % 3] - solid.first_vertex];
      if (from < to) rising.push_back(from << 32 | to);
      if (to < from) falling.push_back(to << 32 | from);
    }
  }
  std::sort(rising.begin(), rising.end());
  std::sort(falling.begin(), falling.end());
  return rising == falling;
}

struct PlacedHull {
  std::optional<Polyhedron> shape;
  Vec3d origin;
};

void examine_piece(const CollectionData& data, uint32_t id, double resolution,
                   std::vector<PlacedHull>& hulls, Examination& found) {
  const Piece& piece = data.pieces[id];
  found.most_hulls = std::max(found.most_hulls, piece.hulls.count);
  std::vector<Corners> hull_surface;
  for (uint32_t i = piece.hulls.first; i < piece.hulls.end(); ++i) {
    const Range points = data.hulls[i].points;
    found.most_hull_vertices = std::max(found.most_hull_vertices, points.count);
    hulls[i] = {convex_hull(points.of(data.hull_points), points.count), Vec3d(piece.center)};
    const std::optional<Polyhedron>& hull = hulls[i].shape;
    found.flat_hulls += !hull;
    if (!hull) continue;
    found.hull_volume += mass_properties(*hull).volume;
    for (const Corners& triangle : triangles_of(*hull)) hull_surface.push_back(triangle);
  }
  if (piece.triangles.count == 0) return;

  const SolidView solid = SolidView::of(data, piece);
  const std::vector<Corners> surface = triangles_of(solid);
  double volume = 0;
  for (const auto& [a, b, c] : surface) volume += dot(a, cross(b, c)) / 6;
  found.enclosed_volume += volume;
  found.volume_error = std::max(found.volume_error, std::abs(volume / piece.volume - 1));

  const auto raise = [&](double& worst, const auto& from, const auto& to) {
    worst = std::max(worst, SolidDistance(to).furthest(from, std::max(worst, resolution)).distance);
  };
  raise(found.shortfall, surface, hull_surface);
  if (is_closed(solid))
    raise(found.stand_off, hull_surface, surface);
  else
    found.open_pieces.push_back(id);
}

void add(Examination& all, const Examination& some) {
  all.open_pieces.insert(all.open_pieces.end(), some.open_pieces.begin(), some.open_pieces.end());
  all.enclosed_volume += some.enclosed_volume;
  all.volume_error = std::max(all.volume_error, some.volume_error);
  all.flat_hulls += some.flat_hulls;
  all.most_hulls = std::max(all.most_hulls, some.most_hulls);
  all.most_hull_vertices = std::max(all.most_hull_vertices, some.most_hull_vertices);
  all.hull_volume += some.hull_volume;
  all.stand_off = std::max(all.stand_off, some.stand_off);
  all.shortfall = std::max(all.shortfall, some.shortfall);
}

double deepest_overlap(std::vector<PlacedHull> hulls, Executor* executor) {
  std::erase_if(hulls, [](const PlacedHull& hull) { return !hull.shape; });
  std::vector<cutting::Extent> boxes;
  boxes.reserve(hulls.size());
  for (const PlacedHull& hull : hulls) {
    const Bounds box = bounds_of(hull.shape->vertices);
    boxes.push_back({hull.origin + Vec3d(box.low), hull.origin + Vec3d(box.high)});
  }
  const cutting::BoxTree tree(boxes);
  std::vector<double> depths(hulls.size() / kGrain + 1);
  parallel_for(executor, hulls.size(), kGrain, [&](size_t begin, size_t end, int) {
    double& deepest = depths[begin / kGrain];
    for (size_t i = begin; i < end; ++i) {
      tree.for_each_in(boxes[i], [&](uint32_t j) {
        if (j <= i) return;
        const Vec3d shift = hulls[j].origin - hulls[i].origin;
        if (const auto overlap = overlap_of(*hulls[i].shape, *hulls[j].shape, shift, deepest))
          deepest = overlap->depth;
      });
    }
  });
  return *std::max_element(depths.begin(), depths.end());
}

}  // namespace
}  // namespace convex

Examination examine(const Collection& collection, Executor* executor) {
  const CollectionData& data = collection.data();
  // A hull far larger than its piece must not be searched at the piece's scale.
  const Bounds bounds = collection.bounds(), reach = convex::bounds_of(data.hull_points);
  const double diagonal = std::max(length(Vec3d(bounds.high) - Vec3d(bounds.low)),
                                   length(Vec3d(reach.high) - Vec3d(reach.low)) / 4);
  std::vector<convex::PlacedHull> hulls(data.hulls.size());
  std::vector<Examination> runs(data.pieces.size() / convex::kGrain + 1);
  parallel_for(executor, data.pieces.size(), convex::kGrain, [&](size_t begin, size_t end, int) {
    for (size_t id = begin; id < end; ++id)
      examine_piece(data, uint32_t(id), convex::kResolution * diagonal, hulls,
                    runs[begin / convex::kGrain]);
  });
  Examination all;
  for (const Examination& run : runs) convex::add(all, run);
  all.overlap = deepest_overlap(std::move(hulls), executor);
  return all;
}

}  // namespace rubble
