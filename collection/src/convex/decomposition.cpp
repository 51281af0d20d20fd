#include "collection/decomposition.hpp"

#include "collection/weld.hpp"
#include "convex/carve.hpp"
#include "convex/split.hpp"

namespace rubble {
namespace convex {
namespace {

/// Points that are flat within rounding are thickened by a few roundings.
Polyhedron hull_around(std::span<const Vec3> points, uint32_t max_vertices) {
  std::optional<Polyhedron> hull = convex_hull(points, max_vertices);
  const Bounds box = bounds_of(points);
  const Vec3 far = max(abs(box.low), abs(box.high));
  for (float step = std::max(4e-6f * std::max({far.x, far.y, far.z}), 1e-12f); !hull; step *= 2) {
    std::vector<Vec3> thick;
    for (const Vec3 point : points)
      for (const Vec3 corner : {Vec3{1, 1, 1}, Vec3{1, -1, -1}, Vec3{-1, 1, -1}, Vec3{-1, -1, 1}})
        thick.push_back(point + corner * step);
    hull = convex_hull(thick, max_vertices);
  }
  return std::move(*hull);
}

/// A quick test that most pieces pass: the hull is not far in front of any triangle.
bool is_nearly_convex(const SolidView& solid, const Chunk& whole, double allowed) {
  // What rounding can add to a needle's normal, times the distance that it is carried.
  const double noise = 2e-7 * length_squared(Vec3d(whole.bounds.size()));
  return std::all_of(solid.triangles.begin(), solid.triangles.end(), [&](const Triangle& triangle) {
    const auto [a, b, c] = solid.corners(triangle);
    const Vec3d normal = cross(b - a, c - a);
    const double excess = support(whole.hull, normal) - dot(normal, a) - allowed * length(normal);
    return excess <= 0 || excess <= noise * (length(b - a) + length(c - a));
  });
}

double volume_of(std::span<const Chunk> chunks) {
  double sum = 0;
  for (const Chunk& chunk : chunks) sum += chunk.lump.volume();
  return sum;
}

}  // namespace
}  // namespace convex

using convex::Chunk;

struct Decomposition::State {
  SolidView solid;
  Vec3d origin;
  HullLimits limits;
  std::vector<Chunk> chunks;  ///< The whole solid's has no lump until it is to be cut.
  std::optional<convex::SolidDistance> distance;  ///< Only during a call, to save memory.

  const Chunk& ready_to_cut(size_t index) {
    if (chunks[index].lump.vertices().empty()) chunks[index].lump = convex::Lump(solid);
    return chunks[index];
  }

  /// Removes a chunk, and adds its parts at the end.
  void replace(size_t index, std::vector<Chunk> parts) {
    chunks.erase(chunks.begin() + ptrdiff_t(index));
    for (Chunk& part : parts) {
      if (!distance) distance.emplace(convex::triangles_of(solid));
      for (Chunk& fitted : split_to_fit(std::move(part), *distance, limits))
        chunks.push_back(std::move(fitted));
    }
  }

  /// What would be left of a chunk if it made way for another, and how much volume that is worth.
  struct Yield {
    std::vector<Chunk> parts;
    double cost;
  };
  Yield yield(size_t index, const Chunk& obstacle, Vec3d shift) const {
    constexpr double kHullCost = 0.05;  // Of the smaller chunk's volume.
    Yield result{carve(chunks[index], obstacle.hull, shift, limits), convex::kInfinity};
    if (result.parts.empty() && chunks.size() == 1) return result;
    const double volume = chunks[index].lump.volume();
    result.cost =
        volume - convex::volume_of(result.parts) +
        kHullCost * std::min(volume, obstacle.lump.volume()) * double(result.parts.size());
    return result;
  }

  /// Parts two chunks, and returns whether mine was replaced.
  bool settle(size_t mine, State& other, size_t theirs) {
    const Vec3d shift = other.origin - origin;
    const Chunk &a = ready_to_cut(mine), &b = other.ready_to_cut(theirs);
    Yield by_me = yield(mine, b, shift), by_them = other.yield(theirs, a, -shift);
    if (by_them.cost < by_me.cost) {
      other.replace(theirs, std::move(by_them.parts));
      return false;
    }
    if (by_me.cost < convex::kInfinity) {
      replace(mine, std::move(by_me.parts));
      return true;
    }
    // They fill the same space and neither has another hull, so each takes half.
    Vec3d axis;
    axis[convex::longest_axis(Vec3d(a.bounds.size()))] = 1;
    const Vec3d middle(a.bounds.center());
    const auto low = a.clipped(convex::HalfSpace::through(middle, axis), limits);
    const auto high = b.clipped(convex::HalfSpace::through(middle - shift, -axis), other.limits);
    if (!low || !high) return false;
    replace(mine, {*low});
    other.replace(theirs, {*high});
    return true;
  }
};

Decomposition::Decomposition(SolidView solid, Vec3 origin, const HullLimits& limits)
    : state_(new State{solid, Vec3d(origin), limits}) {
  state_->chunks.emplace_back(
      convex::Lump(), convex::hull_around(welded(solid.positions).positions, limits.vertices));
  if (convex::is_nearly_convex(solid, state_->chunks[0], limits.stand_off / 2)) return;
  state_->distance.emplace(convex::triangles_of(solid));
  if (!convex::fits(state_->chunks[0], *state_->distance, limits)) {
    state_->replace(0, {state_->ready_to_cut(0)});
    if (size() == 1) state_->chunks[0].lump = {};
  }
  state_->distance.reset();
}

Decomposition::Decomposition(Decomposition&&) noexcept = default;
Decomposition& Decomposition::operator=(Decomposition&&) noexcept = default;
Decomposition::~Decomposition() = default;

size_t Decomposition::size() const { return state_->chunks.size(); }

const Polyhedron& Decomposition::hull(size_t index) const { return state_->chunks[index].hull; }

Bounds Decomposition::bounds() const {
  Bounds bounds;
  for (const Chunk& chunk : state_->chunks) bounds.add(chunk.bounds);
  return bounds;
}

bool Decomposition::overlaps(const Decomposition& other) const {
  for (const Chunk& mine : state_->chunks)
    for (const Chunk& theirs : other.state_->chunks)
      if (overlap(mine, theirs, other.state_->origin - state_->origin, state_->limits)) return true;
  return false;
}

void Decomposition::separate_from(Decomposition& other) {
  State &a = *state_, &b = *other.state_;
  size_t tries_left = 64 * (size() + other.size());
  for (size_t i = 0, j = 0; i < size() && tries_left > 0;) {
    if (j >= other.size()) {
      ++i;
      j = 0;
    } else if (!overlap(a.chunks[i], b.chunks[j], b.origin - a.origin, a.limits)) {
      ++j;
    } else {
      --tries_left;
      if (a.settle(i, b, j)) j = 0;
    }
  }
  a.distance.reset();
  b.distance.reset();
}

}  // namespace rubble
