#include "repair/crossings.hpp"

#include "core/random.hpp"
#include "solid/wide.hpp"

namespace rubble::cutting {
namespace {

constexpr double kShake = 0.1;  // Of the growth.

/// Six times the volume of a tetrahedron of whole numbers, exact but for a last rounding. It is
/// positive if `point` is in front of the triangle.
double exact_height(Vec3d a, Vec3d b, Vec3d c, Vec3d point) {
  return double(dot(wide_cross(b - a, c - a), widened(point - a)));
}

/// The sign of that.
int side_of(Vec3d a, Vec3d b, Vec3d c, Vec3d point) {
  const Vec3d u = b - a, v = c - a, w = point - a;
  double height = dot(cross(u, v), w);
  if (std::abs(height) <= 0x1p-47 * largest(abs(u)) * largest(abs(v)) * largest(abs(w)))
    height = exact_height(a, b, c, point);
  return int(height > 0) - int(height < 0);
}

/// A segment whose ends have no numbers yet.
struct FoundCrossings {
  struct End {
    uint32_t edge = kNone, triangle = 0;
    uint32_t vertex = kNone;  ///< Set instead, for a vertex.
  };
  std::array<uint32_t, 2> triangles;
  std::array<End, 2> ends;
};

class PairTest {
 public:
  PairTest(const Surface& surface, uint32_t first, uint32_t second)
      : surface_(surface), found_{{first, second}} {}

  bool tied() const { return tied_; }

  std::optional<FoundCrossings> run() {
    for (const uint32_t v : std::span(&surface_.vertex[3 * found_.triangles[0]], 3)) {
      if (surface_.vertex[surface_.corner_of(v, found_.triangles[1])] != v) continue;
      if (shared_ != kNone) return std::nullopt;
      shared_ = v;
    }
    std::array<int, 3> sides[2];
    if (!straddles(0, sides[0]) || !straddles(1, sides[1])) return std::nullopt;
    const int count = pierce(0, sides[0]) + pierce(1, sides[1]);
    if (count == 0) return std::nullopt;
    tied_ |= count + (shared_ != kNone) != 2;
    for (FoundCrossings::End& end : found_.ends) {
      if (end.edge != kNone) continue;
      end.vertex = shared_;
      tied_ |= shared_ == kNone;
    }
    return found_;
  }

 private:
  int side(Vec3d a, Vec3d b, Vec3d c, Vec3d point) {
    const int sign = side_of(a, b, c, point);
    tied_ |= sign == 0;
    return sign;
  }

  /// Finds on which side of the other triangle each corner is: 0 for the shared one.
  bool straddles(int which, std::array<int, 3>& sides) {
    const auto [a, b, c] = surface_.corners_of(found_.triangles[1 - which]);
    for (uint32_t k = 0; k < 3; ++k) {
      const uint32_t v = surface_.vertex[3 * found_.triangles[which] + k];
      sides[k] = v == shared_ ? 0 : side(a, b, c, surface_.positions[v]);
    }
    return std::min({sides[0], sides[1], sides[2]}) < 0 &&
           std::max({sides[0], sides[1], sides[2]}) > 0;
  }

  /// Notes the edges of one triangle that pass through the other, and counts them.
  int pierce(int which, const std::array<int, 3>& sides) {
    const uint32_t other = found_.triangles[1 - which];
    const auto [a, b, c] = surface_.corners_of(other);
    int count = 0;
    for (uint32_t k = 0; k < 3; ++k) {
      if (sides[k] * sides[(k + 1) % 3] >= 0) continue;
      const uint32_t corner = 3 * found_.triangles[which] + k;
      const Vec3d p = surface_.position_at(corner), q = surface_.position_at(next_corner(corner));
      const int turn = side(p, q, a, b);
      if (side(p, q, b, c) != turn || side(p, q, c, a) != turn) continue;
      // The segment ends where the first triangle's border goes behind the second.
      const bool enters = sides[k] > 0;
      found_.ends[enters == (which == 0)] = {std::min(corner, surface_.twin[corner]), other};
      ++count;
    }
    return count;
  }

  const Surface& surface_;
  FoundCrossings found_;
  uint32_t shared_ = kNone;
  bool tied_ = false;
};

Crossings::Piercing piercing_of(const Surface& surface, uint32_t edge, uint32_t triangle) {
  const auto [a, b, c] = surface.corners_of(triangle);
  const double from = exact_height(a, b, c, surface.position_at(edge)),
               to = exact_height(a, b, c, surface.position_at(next_corner(edge)));
  return {edge, triangle, from / (from - to), from > 0};
}

Crossings number_ends(const Surface& surface, std::vector<FoundCrossings> found) {
  std::sort(found.begin(), found.end(), [](auto& a, auto& b) { return a.triangles < b.triangles; });
  std::vector<std::pair<uint32_t, uint32_t>> names;
  for (const FoundCrossings& segment : found)
    for (const FoundCrossings::End& end : segment.ends)
      if (end.edge != kNone) names.emplace_back(end.edge, end.triangle);
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());

  Crossings crossings;
  std::vector<Crossings::Piercing>& piercings = crossings.piercings;
  for (const auto& [edge, triangle] : names)
    piercings.push_back(piercing_of(surface, edge, triangle));
  std::stable_sort(piercings.begin(), piercings.end(), [](auto& a, auto& b) {
    return std::pair(a.edge, a.along) < std::pair(b.edge, b.along);
  });
  const auto name_of = [&](uint32_t edge, uint32_t triangle) {
    return std::lower_bound(names.begin(), names.end(), std::pair(edge, triangle)) - names.begin();
  };
  std::vector<uint32_t> point_of(names.size());
  for (uint32_t i = 0; i < piercings.size(); ++i)
    point_of[name_of(piercings[i].edge, piercings[i].triangle)] =
        uint32_t(surface.positions.size()) + i;
  const auto point = [&](const FoundCrossings::End& end) {
    return end.edge == kNone ? end.vertex : point_of[name_of(end.edge, end.triangle)];
  };
  for (const FoundCrossings& segment : found)
    crossings.segments.push_back(
        {segment.triangles, {point(segment.ends[0]), point(segment.ends[1])}});
  return crossings;
}

}  // namespace

Shaken::Shaken(const Surface& source, const Components& components, std::span<const Vec3d> outward,
               double growth, uint64_t seed)
    : surface{.positions = source.positions,
              .vertex = source.vertex,
              .source_triangle = source.source_triangle,
              .twin = source.twin} {
  Extent extent;
  for (const Component& component : components.all) extent.add(component.extent);
  extent = extent.grown(16 * growth);
  step = largest(extent.size()) * 0x1p-40;

  Random random(seed);
  std::vector<double> growths(components.all.size());
  for (double& own : growths) own = growth * random.between(1, 2);
  std::vector<uint32_t> component_at(source.positions.size());
  for (uint32_t corner = 0; corner < source.vertex.size(); ++corner)
    component_at[source.vertex[corner]] = components.of_triangle[corner / 3];
  for (uint32_t v = 0; v < component_at.size(); ++v) {
    Vec3d move = outward[v] * growths[component_at[v]];
    for (int axis = 0; axis < 3; ++axis) move[axis] += kShake * growth * random.between(-1, 1);
    surface.positions[v] =
        Vec3d(Vector3<int64_t>((source.positions[v] - extent.low + move) / step));
  }
}

std::optional<Crossings> find_crossings(const Shaken& shaken, const BoxTree& tree, const Job& job) {
  struct Run {
    std::vector<FoundCrossings> found;
    bool tied = false;
  };
  const Surface& surface = shaken.surface;
  const auto runs = job.collect<Run>(tree.batch_count(), 512, [&](uint32_t batch, Run& run, int) {
    tree.for_each_pair(batch, [&](uint32_t a, uint32_t b) {
      PairTest test(surface, a, b);
      if (const std::optional<FoundCrossings> found = test.run()) run.found.push_back(*found);
      run.tied |= test.tied();
    });
  });
  if (std::any_of(runs.begin(), runs.end(), [](const Run& run) { return run.tied; }))
    return std::nullopt;
  return number_ends(surface, joined(runs, &Run::found));
}

}  // namespace rubble::cutting
