// Setting up and running small worlds.
#pragma once

#include <algorithm>
#include <cmath>
#include <rubble/world.hpp>
#include <set>
#include <vector>

#include "core/random.hpp"
#include "support/catch.hpp"

namespace rubble::test {

inline constexpr float kGravity = 9.81f;
inline constexpr float kFrame = 1.0f / 60;

inline void run(World& world, float seconds, float dt = kFrame) {
  for (long steps = std::lround(seconds / dt); steps > 0; --steps) must(world.step(dt));
}

inline BodyId add(World& world, const BodyOptions& options) {
  return must(world.add_body(options));
}

inline BodyId add_ground(World& world, const Material& material = {}) {
  return add(world, {.shape = Plane{}, .motion = Motion::Static, .material = material});
}

inline BodyState state(const World& world, BodyId body) { return must(world.body(body)); }

inline std::vector<PieceState> pieces_of(const World& world, DestructibleId destructible) {
  std::vector<PieceState> pieces;
  for (uint32_t i = 0; i < world.piece_transforms(destructible).size(); ++i)
    pieces.push_back(must(world.piece(destructible, i)));
  return pieces;
}

inline size_t count_clusters(const World& world, DestructibleId destructible) {
  std::set<uint32_t> clusters;
  for (const PieceState& piece : pieces_of(world, destructible))
    if (!piece.removed) clusters.insert(piece.cluster);
  return clusters.size();
}

inline size_t count_broken(const World& world, DestructibleId destructible) {
  return size_t(std::ranges::count(world.broken_bonds(destructible), 1));
}

inline Quat about(Vec3 axis, float angle) {
  const Vec3 v = axis * std::sin(angle / 2);
  return {v.x, v.y, v.z, std::cos(angle / 2)};
}

/// From 0 to 1.
inline float share(Random& random) { return float(random.unit()); }

/// Points on an ellipsoid of at most this radius.
inline Convex random_rock(Random& random, float radius) {
  const Vec3 radii = Vec3{0.7f, 0.7f, 0.7f} + random.in_cube() * 0.3f;
  Convex rock;
  for (uint32_t count = 8 + random.below(20); count > 0; --count)
    rock.points.push_back(multiply(random.direction(), radii) * radius);
  return rock;
}

/// The instruction sets that this machine can run.
inline std::vector<Simd> every_simd() {
  std::vector<Simd> all{Simd::Portable, Simd::Sse4, Simd::Avx2, Simd::Avx512};
  std::erase_if(all, [](Simd simd) { return !is_supported(simd); });
  return all;
}

}  // namespace rubble::test
