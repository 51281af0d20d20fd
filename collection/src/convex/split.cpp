#include "convex/split.hpp"

namespace rubble::convex {
namespace {

constexpr int kMostIdleCuts = 4;  // In a row, that leave a chunk nearly as large as it was.
constexpr size_t kFacePlanes = 3;
constexpr double kRoughly = 1.6;  // A cut need not go through the very worst point.

/// The planes of the large faces that the hull reaches furthest past. One of these parts a
/// modelled shape at its inner corner.
void add_face_planes(const Chunk& chunk, const HullLimits& limits, std::vector<HalfSpace>& planes) {
  std::vector<Lump::Facet> facets = chunk.lump.facets();
  std::vector<double> scores(facets.size());
  double area = 0;
  for (const Lump::Facet& facet : facets) area += facet.area;
  for (size_t i = 0; i < facets.size(); ++i) {
    if (facets[i].area < 1e-3 * area) continue;  // A facet of a curve is no guide.
    const double past = reach(chunk.hull, facets[i].plane);
    if (past > limits.stand_off) scores[i] = past * facets[i].area;
  }
  for (size_t taken = 0; taken < kFacePlanes; ++taken) {
    const auto best = std::max_element(scores.begin(), scores.end());
    if (best == scores.end() || *best == 0) return;
    const HalfSpace plane = facets[size_t(best - scores.begin())].plane;
    planes.push_back(plane);
    for (size_t i = 0; i < facets.size(); ++i)
      if (dot(facets[i].plane.normal, plane.normal) > 0.99 &&
          std::abs(facets[i].plane.offset - plane.offset) < limits.stand_off)
        scores[i] = 0;
  }
}

/// Planes that go into the hollow under the stray point, the first across the nearest material.
void add_hollow_planes(const Chunk& chunk, const Stray& stray, std::vector<HalfSpace>& planes) {
  Vec3d across;
  double least = kInfinity;
  for (const Vec3 vertex : chunk.hull.vertices) {
    const Vec3d offset = Vec3d(vertex) - stray.point;
    const double height = dot(offset, stray.normal);
    // Depth counts for more, to find a corner of the face that spans the hollow.
    const double distance = length_squared(offset) + 100 * height * height;
    if (distance >= least) continue;
    least = distance;
    across = normalized(offset - stray.normal * height);
  }
  const Vec3d along = cross(stray.normal, across);
  for (const Vec3d normal : {across, along, across + along, across - along})
    planes.push_back(HalfSpace::through(stray.point, normalized(normal)));
}

/// The volumes in a hull.
struct Fill {
  double solid, empty;

  explicit Fill(const Chunk& chunk)
      : solid(chunk.lump.volume()), empty(std::max(0.0, chunk.hull_volume() - solid)) {}
};

/// No one cut takes much empty space out of a ring or a cup. Then the one that makes headway wins:
/// it takes off a large convex part, or else shares the space evenly.
double cost_of(Fill a, Fill b) {
  if (b.empty < a.empty) std::swap(a, b);
  const bool finishes_much = a.empty < 0.01 * a.solid && a.solid > 0.25 * b.solid;
  return a.empty + b.empty * (finishes_much ? 1 : 1.25);
}

HalfSpace middle_of(const Chunk& chunk) {
  Vec3d longest;
  longest[longest_axis(Vec3d(chunk.bounds.size()))] = 1;
  return HalfSpace::through(Vec3d(chunk.bounds.center()), longest);
}

std::vector<HalfSpace> planes_to_try(const Chunk& chunk, const Stray& stray,
                                     const HullLimits& limits) {
  std::vector<HalfSpace> planes;
  add_face_planes(chunk, limits, planes);
  add_hollow_planes(chunk, stray, planes);
  // Slicing a plate into thinner ones leaves the hollow in each.
  std::erase_if(planes, [&](const HalfSpace& plane) {
    return reach(chunk.hull, plane) + reach(chunk.hull, plane.opposite()) < stray.distance;
  });
  planes.push_back(middle_of(chunk));
  return planes;
}

/// The two sides of the cheapest plane.
std::optional<std::array<Chunk, 2>> halves_of(const Chunk& chunk, std::span<const HalfSpace> planes,
                                              const HullLimits& limits) {
  std::optional<std::array<Chunk, 2>> best;
  double least = kInfinity;
  for (const HalfSpace& plane : planes) {
    std::optional<Chunk> first = chunk.clipped(plane, limits);
    if (!first) continue;
    const Fill of_first(*first);
    if (of_first.empty >= least) continue;
    std::optional<Chunk> second = chunk.clipped(plane.opposite(), limits);
    if (!second) continue;
    const double cost = cost_of(of_first, Fill(*second));
    if (cost >= least) continue;
    least = cost;
    best = {std::move(*first), std::move(*second)};
  }
  return best;
}

/// The size that a chunk last shrank to, and how many cuts ago.
struct Headway {
  double size = kInfinity;
  int idle_cuts = 0;
};

void split(Chunk chunk, const SolidDistance& solid, const HullLimits& limits, Headway headway,
           std::vector<Chunk>& parts) {
  const double size = length(Vec3d(chunk.bounds.size()));
  headway =
      size < 0.9 * headway.size ? Headway{size} : Headway{headway.size, headway.idle_cuts + 1};
  const double allowed = limits.stand_off / SolidDistance::kMargin;
  Stray stray;
  if (size > allowed) stray = solid.furthest(triangles_of(chunk.hull), allowed, kRoughly);
  if (stray.distance <= allowed) return parts.push_back(std::move(chunk));

  const std::vector<HalfSpace> planes = headway.idle_cuts < kMostIdleCuts
                                            ? planes_to_try(chunk, stray, limits)
                                            : std::vector{middle_of(chunk)};
  std::optional<std::array<Chunk, 2>> halves = halves_of(chunk, planes, limits);
  if (!halves) return parts.push_back(std::move(chunk));
  chunk.lump = {};
  for (Chunk& half : *halves) split(std::move(half), solid, limits, headway, parts);
}

/// The hull of two of the parts, if they touch, and it fits and is clear of the others.
std::optional<Chunk> hull_of_both(std::span<const Chunk> parts, const Chunk& a, const Chunk& b,
                                  const SolidDistance& solid, const HullLimits& limits) {
  if (!a.bounds.grown(float(limits.overlap)).overlaps(b.bounds) ||
      !overlap_of(a.hull, b.hull, {}, -limits.stand_off / 4))
    return std::nullopt;
  std::vector<Vec3> points = a.hull.vertices;
  points.insert(points.end(), b.hull.vertices.begin(), b.hull.vertices.end());
  std::optional<Polyhedron> hull = convex_hull(points, limits.vertices);
  if (!hull) return std::nullopt;
  for (const Polyhedron::Face& face : hull->faces)
    for (const Chunk* part : {&a, &b})
      if (reach(part->hull, {Vec3d(face.normal), face.offset}) > limits.stand_off / 4)
        return std::nullopt;  // The limit on vertices would cost too much.

  Chunk both({}, std::move(*hull));
  for (const Chunk& other : parts)
    if (&other != &a && &other != &b && overlap(both, other, {}, limits)) return std::nullopt;
  if (!fits(both, solid, limits)) return std::nullopt;
  return both;
}

/// A plane cuts all the way through, even where nothing needed it. This undoes such cuts.
void rejoin(std::vector<Chunk>& parts, const SolidDistance& solid, const HullLimits& limits) {
  for (size_t i = 0; i < parts.size(); ++i) {
    for (size_t j = i + 1; j < parts.size(); ++j) {
      std::optional<Chunk> both = hull_of_both(parts, parts[i], parts[j], solid, limits);
      if (!both) continue;
      both->lump = std::move(parts[i].lump);
      both->lump.add(parts[j].lump);
      parts[i] = std::move(*both);
      parts.erase(parts.begin() + ptrdiff_t(j--));
    }
  }
}

}  // namespace

bool fits(const Chunk& chunk, const SolidDistance& solid, const HullLimits& limits) {
  const double allowed = limits.stand_off / SolidDistance::kMargin;
  return solid.furthest(triangles_of(chunk.hull), allowed, kInfinity).distance <= allowed;
}

std::vector<Chunk> split_to_fit(Chunk chunk, const SolidDistance& solid, const HullLimits& limits) {
  std::vector<Chunk> parts;
  split(std::move(chunk), solid, limits, {}, parts);
  if (parts.size() > 2) rejoin(parts, solid, limits);
  return parts;
}

}  // namespace rubble::convex
