#include "pieces/hulls.hpp"

#include "collection/polyhedron.hpp"

namespace rubble::cutting {
namespace {

constexpr uint32_t kHullVertices = 32;
constexpr size_t kProgressSteps = 8, kLeastStep = 256;  // Pieces.

class HullMaker {
 public:
  HullMaker(const Cut& cut, const Shells& shells)
      : cut_(cut), shells_(shells), patches_(cut), taken_by_(cut.points.size(), kNone) {}

  /// Slivers that were merged in are left out if they can be: the hull then stays in its cell,
  /// clear of the neighbours' hulls.
  std::vector<Vec3> hull_of(std::span<const uint32_t> shells, Vec3 center) {
    points_.clear();
    for (const std::span<const uint32_t> some : {shells.first(1), shells.subspan(1)}) {
      for (const uint32_t shell : some) take_points(shell, center);
      if (auto hull = convex_hull(points_, kHullVertices)) return std::move(hull->vertices);
    }
    return {};
  }

 private:
  void take_points(uint32_t shell, Vec3 center) {
    for (const uint32_t patch : shells_.patches[shell]) {
      const std::span<const uint32_t> points = patches_.points(patch);
      // A point of no triangle may be the tip of a needle that has collapsed.
      patches_.for_each_triangle(patch, [&](const Triangle& triangle) {
        for (const uint32_t corner : triangle)
          if (std::exchange(taken_by_[points[corner]], shell) != shell)
            points_.push_back(Vec3(cut_.points[points[corner]] - Vec3d(center)));
      });
    }
  }

  const Cut& cut_;
  const Shells& shells_;
  Patches patches_;
  std::vector<uint32_t> taken_by_;  // For each point, the last shell to use it.
  std::vector<Vec3> points_;
};

}  // namespace

Result<void> add_hulls(const Cut& cut, const Shells& shells, const Grouping& grouping,
                       CollectionData& data, const Job& job) {
  const size_t count = data.pieces.size(), step = std::max(kLeastStep, count / kProgressSteps);
  std::vector<std::vector<Vec3>> hulls(count);
  auto makers = job.scratch<HullMaker>(cut, shells);
  for (size_t first = 0; first < count; first += step) {
    job.report("hulls", float(first) / float(count));
    job.for_each(std::min(step, count - first), 4, [&](uint32_t i, int worker) {
      const size_t piece = first + i;
      hulls[piece] = makers[worker].hull_of(grouping.shells[piece], data.pieces[piece].center);
    });
  }
  for (uint32_t piece = 0; piece < count; ++piece) {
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
