// Clips each triangle to the cells that it meets. A new point is named by what makes it: a
// triangle's edge and two sites, or a triangle and three. One polygon computes it, and the others
// that share it look it up by that name.
#include "cut/clipper.hpp"
#include "cut/stages.hpp"

namespace rubble::cutting {
namespace {

constexpr uint32_t kGrain = 512;  // Triangles in a run.

// A label tells what a polygon's side lies on: a neighbour's site, or kEdge plus a triangle's edge.
constexpr int kLabelBits = 21;
constexpr uint32_t kEdge = (1U << kLabelBits) - 3;

using Labels = std::array<uint32_t, 3>;

Labels ascending(uint32_t a, uint32_t b, uint32_t c) {
  const uint32_t low = std::min({a, b, c}), high = std::max({a, b, c});
  return {low, a + b + c - low - high, high};
}

uint64_t name_of(const Labels& labels) {
  return (uint64_t(labels[0]) << kLabelBits | labels[1]) << kLabelBits | labels[2];
}

struct NewPoint {
  uint64_t name;
  Vec3d weights;
};

struct Run {
  std::vector<Cut::Polygon> polygons;
  std::vector<uint32_t> labels;          ///< For each corner, of the side that starts there.
  std::vector<NewPoint> points;          ///< By triangle, then by name.
  std::vector<uint32_t> first_point{0};  ///< For each triangle, and one more.
  std::vector<Draft::Segment> segments;
  std::vector<Draft::Crossing> crossings;

  void reserve(size_t triangles) {
    polygons.reserve(2 * triangles);
    labels.reserve(6 * triangles);
    first_point.reserve(triangles + 1);
  }
};

/// Spreads over a triangle from the cell of its first corner.
class Flood {
 public:
  Flood(const Solid& solid, const Voronoi& voronoi)
      : solid_(solid), clipper_(voronoi), reached_in_(voronoi.sites.size(), kNone) {}

  void divide(uint32_t triangle, const std::array<GridPoint, 3>& corners, uint32_t start,
              Run& run) {
    cells_.assign(1, start);
    reached_in_[start] = triangle;
    while (!cells_.empty()) {
      const uint32_t cell = cells_.back();
      cells_.pop_back();
      add_polygon(triangle, cell, clipper_.clip(corners, cell), run);
    }
    std::sort(run.points.begin() + run.first_point.back(), run.points.end(),
              [](const NewPoint& a, const NewPoint& b) { return a.name < b.name; });
  }

 private:
  static uint32_t label_of(const Clipper::Side& side) {
    return side.edge == kNone ? side.line.neighbour : kEdge + side.edge;
  }

  /// Whether this is the one polygon to compute the point where `before` meets a border.
  bool computes(uint32_t triangle, uint32_t cell, const Clipper::Side& before,
                uint32_t neighbour) const {
    if (before.edge == kNone) return cell < neighbour && cell < before.line.neighbour;
    return 3 * triangle + before.edge < solid_.twin[3 * triangle + before.edge];
  }

  void add_polygon(uint32_t triangle, uint32_t cell, std::span<const Clipper::Side> ring,
                   Run& run) {
    run.polygons.push_back({triangle, cell, {uint32_t(run.labels.size()), uint32_t(ring.size())}});
    for (size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
      run.labels.push_back(label_of(ring[i]));
      const uint32_t neighbour = ring[i].line.neighbour;
      if (neighbour == kNone) continue;
      if (std::exchange(reached_in_[neighbour], triangle) != triangle) cells_.push_back(neighbour);
      if (computes(triangle, cell, ring[before], neighbour))
        run.points.push_back({name_of(ascending(cell, neighbour, label_of(ring[before]))),
                              meeting_point(ring[before].line, ring[i].line)});
    }
  }

  const Solid& solid_;
  Clipper clipper_;
  std::vector<uint32_t> reached_in_;  // For each cell, the last triangle that it was in.
  std::vector<uint32_t> cells_;
};

std::vector<uint32_t> owners_of(const std::vector<GridPoint>& vertices, const Voronoi& voronoi,
                                const Job& job) {
  constexpr uint32_t kWalk = 2048;  // Each vertex of a run starts from the owner of the last.
  std::vector<uint32_t> owners(vertices.size());
  job.for_each(vertices.size(), kWalk, [&](uint32_t v, int) {
    owners[v] = voronoi.nearest_site(vertices[v], v % kWalk ? owners[v - 1] : 0);
  });
  return owners;
}

std::vector<Vec3> saddles_on_borders(const Solid& solid, const Draft& draft,
                                     const SnappedVertices& snapped,
                                     const std::vector<uint32_t>& owners) {
  const std::vector<GridPoint>& vertices = snapped.points;
  const double reach = draft.grid.tolerance() / draft.grid.step;
  std::vector<Vec3> saddles;
  for (uint32_t v = 0; v < vertices.size(); ++v) {
    if (!snapped.is_saddle[v]) continue;
    const GridPoint own = draft.voronoi.sites[owners[v]];
    const auto is_near = [&](uint32_t neighbour) {
      const GridPoint other = draft.voronoi.sites[neighbour];
      return double(power(other, vertices[v]) - power(own, vertices[v])) <
             2 * reach * length(Vec3d(other - own));
    };
    if (std::ranges::any_of(draft.voronoi.neighbours[owners[v]], is_near))
      saddles.push_back(Vec3(solid.positions[v]));
  }
  return saddles;
}

std::vector<Run> clip_triangles(const Solid& solid, const Voronoi& voronoi,
                                const std::vector<GridPoint>& vertices,
                                const std::vector<uint32_t>& owners, const Job& job) {
  auto floods = job.scratch<Flood>(solid, voronoi);
  return job.collect<Run>(solid.triangle_count(), kGrain, [&](uint32_t t, Run& run, int worker) {
    const uint32_t a = solid.vertex[3 * t], b = solid.vertex[3 * t + 1],
                   c = solid.vertex[3 * t + 2];
    if (t % kGrain == 0) run.reserve(std::min(kGrain, solid.triangle_count() - t));
    if (owners[a] == owners[b] && owners[a] == owners[c]) {
      run.polygons.push_back({t, owners[a], {uint32_t(run.labels.size()), 3}});
      for (uint32_t edge = 0; edge < 3; ++edge) run.labels.push_back(kEdge + edge);
    } else {
      floods[worker].divide(t, {vertices[a], vertices[b], vertices[c]}, owners[a], run);
    }
    run.first_point.push_back(uint32_t(run.points.size()));
  });
}

/// Turns the runs' labels into points of the cut.
class Numbering {
 public:
  Numbering(const Solid& solid, std::vector<Run>& runs, Draft& draft, Cut& cut)
      : solid_(solid),
        runs_(runs),
        draft_(draft),
        cut_(cut),
        first_blend_(offsets_of(runs, &Run::points)),
        first_polygon_(offsets_of(runs, &Run::polygons)),
        first_corner_(offsets_of(runs, &Run::labels)) {
    const size_t points = solid.positions.size() + first_blend_.back();
    for (std::vector<Vec3d>* array : {&cut.points, &draft.grid_points}) {
      array->reserve(points + draft.voronoi.vertices.size());
      array->resize(points);
    }
    cut.blends.resize(first_blend_.back());
    cut.first_blend = uint32_t(solid.positions.size());
    cut.polygons.resize(first_polygon_.back());
    cut.polygon_corners.resize(first_corner_.back());
  }

  void place_points(uint32_t run_index) {
    const Run& run = runs_[run_index];
    for (uint32_t i = 0; i + 1 < run.first_point.size(); ++i)
      for (uint32_t p = run.first_point[i]; p < run.first_point[i + 1]; ++p)
        place(first_blend_[run_index] + p, run_index * kGrain + i, run.points[p]);
  }

  void number_polygons(uint32_t run_index) {
    Run& run = runs_[run_index];
    for (uint32_t i = 0; i < run.polygons.size(); ++i) {
      Cut::Polygon polygon = run.polygons[i];
      const std::span<const uint32_t> labels = polygon.corners.of(run.labels);
      polygon.corners.first += first_corner_[run_index];
      cut_.polygons[first_polygon_[run_index] + i] = polygon;
      for (size_t k = 0, before = labels.size() - 1; k < labels.size(); before = k++)
        cut_.polygon_corners[polygon.corners.first + k] =
            point_between(polygon, labels[before], labels[k]);
      add_borders(polygon, labels, run);
    }
  }

 private:
  void place(uint32_t blend, uint32_t triangle, const NewPoint& point) {
    const auto last = uint32_t(point.name & ((1U << kLabelBits) - 1));
    const int k = last >= kEdge ? int(last - kEdge) : 0;
    const uint32_t corner = 3 * triangle + k;
    const double next = point.weights[(k + 1) % 3], previous = point.weights[(k + 2) % 3];
    cut_.blends[blend] = {corner, float(next), float(previous), last >= kEdge};
    for (std::vector<Vec3d>* array : {&cut_.points, &draft_.grid_points}) {
      const auto at = [&](uint32_t c) { return (*array)[solid_.vertex[c]]; };
      (*array)[cut_.first_blend + blend] = at(corner) +
                                           (at(next_corner(corner)) - at(corner)) * next +
                                           (at(previous_corner(corner)) - at(corner)) * previous;
    }
  }

  uint32_t point_between(const Cut::Polygon& polygon, uint32_t before, uint32_t after) const {
    uint32_t triangle = polygon.triangle;
    if (before >= kEdge && after >= kEdge) return solid_.vertex[3 * triangle + (after - kEdge)];
    Labels labels = ascending(polygon.cell, before, after);
    if (labels[2] >= kEdge) {
      const uint32_t corner = 3 * triangle + (labels[2] - kEdge);
      const uint32_t first = std::min(corner, solid_.twin[corner]);
      triangle = first / 3;
      labels[2] = kEdge + first % 3;
    }
    const Run& run = runs_[triangle / kGrain];
    const uint32_t* first = &run.first_point[triangle % kGrain];
    const uint32_t found = find_present(first[0], first[1], name_of(labels),
                                        [&](uint32_t i) { return run.points[i].name; });
    assert(run.points[found].name == name_of(labels));
    return cut_.first_blend + first_blend_[triangle / kGrain] + found;
  }

  /// The lowest cell at a border or a crossing records it.
  void add_borders(const Cut::Polygon& polygon, std::span<const uint32_t> labels, Run& run) const {
    const std::span<const uint32_t> points = polygon.corners.of(cut_.polygon_corners);
    const Voronoi& voronoi = draft_.voronoi;
    const auto is_higher_cell = [&](uint32_t label) {
      return label > polygon.cell && label < kEdge;
    };
    for (size_t after = 0, k = labels.size() - 1; after < labels.size(); k = after++) {
      if (!is_higher_cell(labels[k])) continue;
      run.segments.push_back(
          {voronoi.face_between(polygon.cell, labels[k]), points[after], points[k]});
      if (!is_higher_cell(labels[after])) continue;
      // Seen from outside, the three cells come anticlockwise in this order.
      const uint32_t edge = voronoi.edge_between(ascending(polygon.cell, labels[k], labels[after]));
      run.crossings.push_back({edge, points[after], labels[k] < labels[after]});
    }
  }

  const Solid& solid_;
  std::vector<Run>& runs_;
  Draft& draft_;
  Cut& cut_;
  std::vector<uint32_t> first_blend_, first_polygon_, first_corner_;  // For each run.
};

}  // namespace

void divide_surface(const Solid& solid, Draft& draft, Cut& cut, const Job& job) {
  assert(draft.voronoi.sites.size() <= kEdge);
  const SnappedVertices snapped = snap_vertices(solid, draft.grid, job);
  const std::vector<GridPoint>& vertices = snapped.points;
  const std::vector<uint32_t> owners = owners_of(vertices, draft.voronoi, job);
  cut.cut_saddles = saddles_on_borders(solid, draft, snapped, owners);
  std::vector<Run> runs = clip_triangles(solid, draft.voronoi, vertices, owners, job);

  Numbering numbering(solid, runs, draft, cut);
  for (size_t v = 0; v < vertices.size(); ++v) {
    cut.points[v] = solid.positions[v];
    draft.grid_points[v] = Vec3d(vertices[v]);
  }
  job.for_each(runs.size(), 1, [&](uint32_t run, int) {
    numbering.place_points(run);
    numbering.number_polygons(run);
  });
  draft.segments = joined(runs, &Run::segments);
  draft.crossings = joined(runs, &Run::crossings);
}

}  // namespace rubble::cutting
