#include "collection/flat/pinches.hpp"
#include "collection/flat/triangulator.hpp"
#include "collection/second_moment.hpp"
#include "cut/stages.hpp"

namespace rubble::cutting {
namespace {

constexpr double kPlaneSteps = 4;    // In one step of the grid.
constexpr uint32_t kCapGrain = 128;  // Faces in a run.

/// Of cap triangles that face backward.
struct Folds {
  double area = 0, worst_area = 0;
  Vec3d worst;

  void add(const Folds& more) {
    area += more.area;
    if (more.worst_area <= worst_area) return;
    worst_area = more.worst_area;
    worst = more.worst;
  }
};

struct CapRun {
  std::vector<Cut::Cap> caps;
  std::vector<uint32_t> corners;
  std::vector<Triangle> triangles;
  Folds folds;
};

class CapMaker {
 public:
  CapMaker(const Draft& draft, const Cut& cut)
      : draft_(draft),
        cut_(cut),
        leaving_(cut.points.size(), kNone),
        tolerance_(kPlaneSteps * cut.tolerance / draft.grid.step),
        triangulator_(tolerance_) {}

  void add(uint32_t face, std::span<const uint32_t> segments, CapRun& run) {
    if (segments.empty()) return;
    const std::array<uint32_t, 2> cells = draft_.voronoi.faces[face];
    const GridPoint first = draft_.voronoi.sites[cells[0]], second = draft_.voronoi.sites[cells[1]];
    chain(segments);
    project(Vec3d(second - first));
    const Cut::Cap blank{cells, draft_.grid.normal_between(first, second)};
    const size_t caps = run.caps.size(), corners = run.corners.size(),
                 triangles = run.triangles.size();
    add_regions(blank, false, run);
    // A fold is rare, and in a sound mesh means that loops touch.
    if (folds_.worst_area > cut_.tolerance * cut_.tolerance) {
      run.caps.resize(caps);
      run.corners.resize(corners);
      run.triangles.resize(triangles);
      gather_close_points(projected_, tolerance_);
      add_regions(blank, true, run);
    }
    run.folds.add(folds_);
  }

 private:
  void add_regions(const Cut::Cap& blank, bool pinched, CapRun& run) {
    folds_ = {};
    const Lists& regions = triangulator_.find_regions(projected_, loops_);
    for (uint32_t i = 0; i < regions.size(); ++i) add_region(blank, regions[i], pinched, run);
  }

  /// As many segments leave each point as reach it, so a walk can only stop where it began.
  void chain(std::span<const uint32_t> segments) {
    const auto segment = [&](uint32_t i) { return draft_.segments[segments[i]]; };
    also_leaving_.resize(segments.size());
    for (uint32_t i = 0; i < segments.size(); ++i)
      also_leaving_[i] = std::exchange(leaving_[segment(i).from], i);
    chained_.clear();
    loops_.clear();
    for (uint32_t i = 0; i < segments.size(); ++i) {
      for (const uint32_t start = segment(i).from; leaving_[start] != kNone;) {
        const auto first = uint32_t(chained_.size());
        uint32_t point = start;
        do {
          chained_.push_back(point);
          const uint32_t taken = leaving_[point];
          leaving_[point] = also_leaving_[taken];
          point = segment(taken).to;
        } while (point != start);
        loops_.push_back({first, uint32_t(chained_.size()) - first});
      }
    }
  }

  /// Drops the coordinate along which the face is seen best.
  void project(Vec3d normal) {
    const int axis = largest_axis(abs(normal));
    int u = (axis + 1) % 3, v = (axis + 2) % 3;
    if (normal[axis] < 0) std::swap(u, v);
    projected_.clear();
    for (const uint32_t point : chained_) {
      const Vec3d at = draft_.grid_points[point] * kPlaneSteps;
      const std::array scaled{at.x, at.y, at.z};  // Indexed without a branch.
      projected_.push_back({int64_t(scaled[u]), int64_t(scaled[v])});
    }
  }

  void add_region(Cut::Cap cap, std::span<const uint32_t> loops, bool pinched, CapRun& run) {
    cap.corners.first = uint32_t(run.corners.size());
    for (const uint32_t loop : loops)
      for (const uint32_t point : loops_[loop].of(chained_)) run.corners.push_back(point);
    cap.corners.count = uint32_t(run.corners.size()) - cap.corners.first;

    filled_.clear();
    triangulator_.fill(loops, pinched, filled_);
    const std::span<const uint32_t> corners = cap.corners.of(run.corners);
    cap.triangles.first = uint32_t(run.triangles.size());
    for (const Triangle& t : filled_)
      if (cut_.is_distinct(corners[t[0]], corners[t[1]], corners[t[2]])) run.triangles.push_back(t);
    cap.triangles.count = uint32_t(run.triangles.size()) - cap.triangles.first;

    measure(cap, run);
    run.caps.push_back(cap);
  }

  /// Also notes the cap's folds.
  void measure(Cut::Cap& cap, const CapRun& run) {
    const std::span<const uint32_t> corners = cap.corners.of(run.corners);
    const Vec3d origin = cut_.points[corners[0]], normal = cap.normal;
    const auto at = [&](uint32_t corner) { return cut_.points[corners[corner]] - origin; };
    double total = 0, bulge = 0;
    Vec3d first, doubled_area;
    SecondMoment second;
    for (const Triangle& t : cap.triangles.of(run.triangles)) {
      const Vec3d a = at(t[0]), b = at(t[1]), c = at(t[2]), sum = a + b + c;
      const Vec3d doubled = cross(b - a, c - a);
      const double area = dot(doubled, normal) / 2;
      doubled_area += doubled;
      bulge += dot(a, doubled);
      total += area;
      first += sum * area;
      second.add(a, b, c, area);
      if (area < 0) folds_.add({-area, -area, origin + sum / 3});
    }
    const Vec3d center = total > 0 ? first / (3 * total) : Vec3d{};
    cap.moments = {.center = origin + center};
    cap.doubled_area = doubled_area;
    cap.bulge = bulge - dot(center, doubled_area);
    if (total <= 0) return;
    cap.moments.area = total;
    cap.moments.spread = second.matrix() * (1 / (12 * total)) - Mat3d::outer(center, center);
  }

  const Draft& draft_;
  const Cut& cut_;
  std::vector<uint32_t> leaving_;       // For each point, a segment not yet walked.
  std::vector<uint32_t> also_leaving_;  // For each segment, another from the same point.
  std::vector<uint32_t> chained_;       // Points, loop after loop.
  std::vector<PlanePoint> projected_;
  std::vector<Range> loops_;
  std::vector<Triangle> filled_;
  Folds folds_;       // Of the face at hand.
  double tolerance_;  // In steps of the plane.
  Triangulator triangulator_;
};

}  // namespace

void make_caps(const Draft& draft, Cut& cut, const Job& job) {
  const Lists segments = group_by(draft.voronoi.faces.size(), draft.segments.size(),
                                  [&](uint32_t i) { return draft.segments[i].face; });
  auto makers = job.scratch<CapMaker>(draft, cut);
  std::vector<CapRun> runs =
      job.collect<CapRun>(segments.size(), kCapGrain, [&](uint32_t face, CapRun& run, int worker) {
        if (face % kCapGrain == 0) {
          const uint32_t end = std::min(face + kCapGrain, segments.size());
          run.caps.reserve(end - face);
          run.corners.reserve(segments.starts[end] - segments.starts[face]);
          run.triangles.reserve(run.corners.capacity());
        }
        makers[worker].add(face, segments[face], run);
      });

  const std::vector<uint32_t> first_corner = offsets_of(runs, &CapRun::corners);
  const std::vector<uint32_t> first_triangle = offsets_of(runs, &CapRun::triangles);
  Folds folds;
  for (size_t i = 0; i < runs.size(); ++i) {
    for (Cut::Cap& cap : runs[i].caps) {
      cap.corners.first += first_corner[i];
      cap.triangles.first += first_triangle[i];
    }
    folds.add(runs[i].folds);
  }
  cut.folded_area = folds.area;
  cut.worst_fold = folds.worst;
  cut.caps = joined(runs, &CapRun::caps);
  cut.cap_corners = joined(runs, &CapRun::corners);
  cut.cap_triangles = joined(runs, &CapRun::triangles);
}

}  // namespace rubble::cutting
