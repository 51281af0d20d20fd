#include "hulls/hulls.hpp"

#include "collection/box_tree.hpp"
#include "collection/decomposition.hpp"

namespace rubble::cutting {
namespace {

constexpr float kFinestTolerance = 0.001f;
constexpr uint32_t kMostVertices = 128;  // The solver keeps no more.
constexpr double kOverlap = 1e-4;        // Of the diagonal.
constexpr int kMostHullRounds = 16;

using Decompositions = std::vector<std::optional<Decomposition>>;
using Pair = std::array<uint32_t, 2>;

/// A piece that is never drawn is known by its hulls alone.
SolidView solid_of(const CollectionData& data, const Piece& piece) {
  if (piece.vertices.count > 0) return SolidView::of(data, piece);
  const uint32_t first = data.hulls.at(piece.hulls.first).points.first;
  const uint32_t end = data.hulls.at(piece.hulls.end() - 1).points.end();
  return {Range{first, end - first}.of(data.hull_points)};
}

double diagonal_of(const CollectionData& data) {
  Extent extent;
  for (const Piece& piece : data.pieces)
    for (const Vec3 position : solid_of(data, piece).positions)
      extent.add(Vec3d(piece.center) + Vec3d(position));
  return length(extent.size());
}

/// The pairs of pieces whose hulls overlap, and of which at least one has changed.
std::vector<Pair> find_overlaps(const CollectionData& data, const Decompositions& decompositions,
                                const std::vector<bool>& changed, const Job& job) {
  std::vector<Extent> boxes;
  boxes.reserve(decompositions.size());
  for (size_t piece = 0; piece < decompositions.size(); ++piece) {
    const Bounds bounds = decompositions[piece]->bounds();
    const Vec3d center(data.pieces[piece].center);
    boxes.push_back({center + Vec3d(bounds.low), center + Vec3d(bounds.high)});
  }
  const BoxTree tree(boxes);
  struct Run {
    std::vector<Pair> pairs;
  };
  const auto runs = job.collect<Run>(decompositions.size(), 16, [&](uint32_t a, Run& run, int) {
    if (!changed[a]) return;
    tree.for_each_in(boxes[a], [&](uint32_t b) {
      if ((a < b || !changed[b]) && decompositions[a]->overlaps(*decompositions[b]))
        run.pairs.push_back({a, b});
    });
  });
  return joined(runs, &Run::pairs);
}

/// Works in batches in which no piece comes twice, so threads cannot change the result.
void separate(Decompositions& decompositions, std::vector<Pair> pairs, const Job& job) {
  while (!pairs.empty()) {
    std::vector<bool> busy(decompositions.size());
    std::vector<Pair> batch, later;
    for (const auto [a, b] : pairs) {
      const bool free = !busy[a] && !busy[b];
      (free ? batch : later).push_back({a, b});
      if (free) busy[a] = busy[b] = true;
    }
    job.for_each(batch.size(), 1, [&](uint32_t i, int) {
      decompositions[batch[i][0]]->separate_from(*decompositions[batch[i][1]]);
    });
    job.report("hulls", 0.8f);
    pairs = std::move(later);
  }
}

void store(const Decompositions& decompositions, CollectionData& data) {
  data.hulls.clear();
  data.hull_points.clear();
  for (size_t piece = 0; piece < decompositions.size(); ++piece) {
    const Decomposition& decomposition = *decompositions[piece];
    data.pieces[piece].hulls = {uint32_t(data.hulls.size()), uint32_t(decomposition.size())};
    for (size_t i = 0; i < decomposition.size(); ++i) {
      const std::vector<Vec3>& points = decomposition.hull(i).vertices;
      data.hulls.push_back({{uint32_t(data.hull_points.size()), uint32_t(points.size())}});
      data.hull_points.insert(data.hull_points.end(), points.begin(), points.end());
    }
  }
}

}  // namespace

Result<void> validate_hull_options(const FractureOptions& options) {
  if (!(options.hull_tolerance >= kFinestTolerance && options.hull_tolerance <= 1))
    return Error{"the hull tolerance must be from 0.001 to 1, as a share of the mesh's diagonal"};
  if (options.hull_vertices < 4 || options.hull_vertices > kMostVertices)
    return Error{"the number of hull vertices must be from 4 to " + std::to_string(kMostVertices) +
                 ", not " + std::to_string(options.hull_vertices)};
  return {};
}

Result<void> add_hulls(CollectionData& data, const FractureOptions& options, const Job& job) {
  if (const auto valid = validate_hull_options(options); !valid) return valid.error();
  job.report("hulls", 0);
  const double diagonal = diagonal_of(data);
  const HullLimits limits{options.hull_tolerance * diagonal, kOverlap * diagonal,
                          options.hull_vertices};
  Decompositions decompositions(data.pieces.size());
  job.for_each(decompositions.size(), 1, [&](uint32_t id, int) {
    decompositions[id].emplace(solid_of(data, data.pieces[id]), data.pieces[id].center, limits);
  });
  job.report("hulls", 0.6f);

  std::vector<bool> changed(decompositions.size(), true);
  for (int round = 0; round < kMostHullRounds; ++round) {
    std::vector<Pair> pairs = find_overlaps(data, decompositions, changed, job);
    if (pairs.empty()) break;
    changed.assign(changed.size(), false);
    for (const auto [a, b] : pairs) changed[a] = changed[b] = true;
    separate(decompositions, std::move(pairs), job);
  }
  store(decompositions, data);
  job.report("hulls", 1);
  return {};
}

}  // namespace rubble::cutting
