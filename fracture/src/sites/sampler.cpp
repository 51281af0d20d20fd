#include "sites/sampler.hpp"

#include "sites/point_tree.hpp"

namespace rubble::cutting {
namespace {

constexpr uint32_t kSamplesPerLine = 4;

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

std::vector<Vec3d> points_on(const std::vector<Chord>& chords, std::span<const double> weights,
                             const std::vector<Vec3d>& lines, int axis, uint32_t count,
                             Random& random) {
  std::vector<Vec3d> samples;
  pick_evenly(weights, count, random, [&](uint32_t i) {
    samples.push_back(lines[chords[i].line]);
    samples.back()[axis] = random.between(chords[i].from, chords[i].to);
  });
  return samples;
}

}  // namespace

Sampler::Sampler(const Solid& solid, const Job& job)
    : solid_(solid), job_(job), axis_(facing_axis(solid)) {}

std::vector<Vec3d> Sampler::anywhere(uint32_t count, Random& random) const {
  const std::vector<Vec3d> lines = surface_points(solid_, axis_, count / kSamplesPerLine, random);
  const std::vector<Chord> chords = chords_through(solid_, axis_, lines, job_);
  // A line was the likelier to be drawn, the more often it meets the surface.
  std::vector<double> weights(chords.size());
  for (size_t i = 0; i < chords.size(); ++i)
    weights[i] = (chords[i].to - chords[i].from) / chords[i].line_hits;
  return points_on(chords, weights, lines, axis_, count, random);
}

std::vector<Vec3d> Sampler::in_ball(Vec3d center, double radius, uint32_t count,
                                    Random& random) const {
  const Extent ball = Extent{center, center}.grown(radius);
  const Vec3d low = max(ball.low, solid_.extent.low), high = min(ball.high, solid_.extent.high);
  std::vector<Vec3d> lines(count);
  for (Vec3d& line : lines)
    for (int k = 0; k < 3; ++k) line[k] = k == axis_ ? center[k] : random.between(low[k], high[k]);
  std::vector<Chord> chords = chords_through(solid_, axis_, lines, job_);
  std::vector<double> weights;
  for (Chord& chord : chords) {
    const double half =
        std::sqrt(std::max(0.0, radius * radius - length_squared(lines[chord.line] - center)));
    chord.from = std::max(chord.from, center[axis_] - half);
    chord.to = std::min(chord.to, center[axis_] + half);
    weights.push_back(std::max(0.0, chord.to - chord.from));
  }
  return points_on(chords, weights, lines, axis_, count, random);
}

std::vector<Vec3d> Sampler::on_surface(uint32_t count, Random& random) const {
  return surface_points(solid_, axis_, count, random);
}

std::vector<bool> Sampler::are_inside(const std::vector<Vec3d>& points) const {
  std::vector<bool> inside(points.size());
  for (const Chord& chord : chords_through(solid_, axis_, points, job_))
    if (chord.from < points[chord.line][axis_] && points[chord.line][axis_] < chord.to)
      inside[chord.line] = true;
  return inside;
}

}  // namespace rubble::cutting
