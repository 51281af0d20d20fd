// Samples the solid evenly along parallel lines, then relaxes the sites among the samples with a
// few rounds of Lloyd's algorithm. Unlike whole cells, samples know the solid's shape.
#include "sites/spread.hpp"

#include "core/random.hpp"
#include "sites/point_tree.hpp"

namespace rubble::cutting {
namespace {

constexpr uint32_t kSamplesPerSite = 16, kLeastSamples = 2048, kSamplesPerLine = 4;
constexpr int kRounds = 3;  // Many more would make a honeycomb.

/// The part of a line that is inside the solid.
struct Chord {
  uint32_t line;
  double from, to;
  uint32_t line_hits;
};

/// The axis that sees the most surface, so that lines cross a plate rather than run along it.
int facing_axis(const Solid& solid) {
  Vec3d seen;
  for (uint32_t t = 0; t < solid.triangle_count(); ++t) seen += abs(solid.area_vector(t));
  return largest_axis(seen);
}

/// Calls pick(index) `count` times in ascending order, for each index as often as its weight says.
template <class Pick>
void pick_evenly(std::span<const double> weights, uint32_t count, Random& random,
                 const Pick& pick) {
  const double step = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
  if (!(step > 0)) return;
  uint32_t index = 0;
  double reached = weights[0];
  for (uint32_t i = 0; i < count; ++i) {
    const double target = (i + random.unit()) * step;
    while (reached <= target && index + 1 < weights.size()) reached += weights[++index];
    pick(index);
  }
}

/// Points on the surface, spread evenly as seen along the axis.
std::vector<Vec3d> surface_points(const Solid& solid, int axis, uint32_t count, Random& random) {
  std::vector<double> seen(solid.triangle_count());
  for (uint32_t t = 0; t < seen.size(); ++t) seen[t] = std::abs(solid.area_vector(t)[axis]);
  std::vector<Vec3d> points;
  pick_evenly(seen, count, random, [&](uint32_t t) {
    const auto [a, b, c] = solid.corners_of(t);
    const double first = random.unit(), second = random.unit();
    points.push_back(a + (b - a) * std::max(first, second) + (c - b) * std::min(first, second));
  });
  return points;
}

/// The chords of the lines along an axis through some points, in the points' order.
std::vector<Chord> chords_through(const Solid& solid, int axis, std::vector<Vec3d> points,
                                  const Job& job) {
  struct LineHit : Hit {
    uint32_t line;
  };
  struct Run {
    std::vector<LineHit> hits;
  };
  for (Vec3d& point : points) point[axis] = 0;
  const PointTree tree(points);
  const auto runs = job.collect<Run>(solid.triangle_count(), 2048, [&](uint32_t t, Run& run, int) {
    const std::array<Vec3d, 3> corners = solid.corners_of(t);
    Extent shadow;
    for (const Vec3d corner : corners) shadow.add(corner);
    shadow.low[axis] = shadow.high[axis] = 0;
    tree.for_each_in(shadow, [&](uint32_t line) {
      const Hit hit = hit_along(axis, points[line], corners[0], corners[1], corners[2]);
      if (hit.sign != 0) run.hits.push_back({hit, line});
    });
  });
  const std::vector<LineHit> hits = joined(runs, &Run::hits);
  Lists by_line = group_by(points.size(), hits.size(), [&](uint32_t i) { return hits[i].line; });

  std::vector<Chord> chords;
  for (uint32_t line = 0; line < by_line.size(); ++line) {
    const std::span<uint32_t> along = by_line[line];
    std::sort(along.begin(), along.end(), [&](uint32_t a, uint32_t b) {
      return std::pair(hits[a].depth, a) < std::pair(hits[b].depth, b);
    });
    int winding = 0;
    for (size_t i = 0; i + 1 < along.size(); ++i) {
      winding -= hits[along[i]].sign;
      if (winding <= 0) continue;
      chords.push_back(
          {line, hits[along[i]].depth, hits[along[i + 1]].depth, uint32_t(along.size())});
    }
  }
  return chords;
}

std::vector<Vec3d> sample_inside(const Solid& solid, int axis, uint32_t count, Random& random,
                                 const Job& job) {
  const std::vector<Vec3d> lines = surface_points(solid, axis, count / kSamplesPerLine, random);
  const std::vector<Chord> chords = chords_through(solid, axis, lines, job);
  // A line was the likelier to be drawn, the more often it meets the surface.
  std::vector<double> weights(chords.size());
  for (size_t i = 0; i < chords.size(); ++i)
    weights[i] = (chords[i].to - chords[i].from) / chords[i].line_hits;
  std::vector<Vec3d> samples;
  pick_evenly(weights, count, random, [&](uint32_t i) {
    samples.push_back(lines[chords[i].line]);
    samples.back()[axis] = random.between(chords[i].from, chords[i].to);
  });
  return samples;
}

/// Moves each site to the mean of the samples that are nearest to it, and returns those.
Lists relax(std::vector<Vec3d>& sites, const std::vector<Vec3d>& samples, const Job& job) {
  const PointTree tree(sites);
  Partition nearest{std::vector<uint32_t>(samples.size()), uint32_t(sites.size())};
  job.for_each(samples.size(), 1024,
               [&](uint32_t i, int) { nearest.set_of[i] = tree.nearest(samples[i]); });
  Lists cells = nearest.members();
  for (uint32_t site = 0; site < sites.size(); ++site) {
    Vec3d pull;
    for (const uint32_t sample : cells[site]) pull += samples[sample] - sites[site];
    if (!cells[site].empty()) sites[site] += pull / double(cells[site].size());
  }
  return cells;
}

/// Moves each site that is outside the solid to the nearest sample, so that no cell is empty.
void bring_inside(std::vector<Vec3d>& sites, const Solid& solid, int axis,
                  const std::vector<Vec3d>& samples, const Lists& cells, const Job& job) {
  std::vector<bool> inside(sites.size());
  for (const Chord& chord : chords_through(solid, axis, sites, job))
    if (chord.from < sites[chord.line][axis] && sites[chord.line][axis] < chord.to)
      inside[chord.line] = true;
  for (uint32_t site = 0; site < sites.size(); ++site) {
    if (inside[site]) continue;
    const auto nearer = [&](Vec3d a, Vec3d b) {
      return length_squared(a - sites[site]) < length_squared(b - sites[site]);
    };
    const auto own = cells[site];
    sites[site] = own.empty()
                      ? *std::min_element(samples.begin(), samples.end(), nearer)
                      : samples[*std::min_element(own.begin(), own.end(), [&](auto a, auto b) {
                          return nearer(samples[a], samples[b]);
                        })];
  }
}

}  // namespace

std::vector<Vec3d> spread_sites(const Solid& solid, uint32_t count, uint64_t seed, const Job& job) {
  Random random(seed);
  const int axis = facing_axis(solid);
  const uint32_t each = std::max(kSamplesPerSite, kLeastSamples / count);
  const std::vector<Vec3d> samples = sample_inside(solid, axis, each * count, random, job);
  if (samples.empty()) return {};

  std::vector<Vec3d> sites(count);
  for (uint32_t i = 0; i < count; ++i) sites[i] = samples[i * each + random.below(each)];
  Lists cells;
  for (int round = 0; round < kRounds; ++round) {
    job.report("sites", float(round + 1) / (kRounds + 1));
    cells = relax(sites, samples, job);
  }
  bring_inside(sites, solid, axis, samples, cells, job);
  return sites;
}

}  // namespace rubble::cutting
