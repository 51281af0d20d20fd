// Everything is set for an object of 2 m and scaled by Froude's law: speeds and times go with the
// square root of the size, and stresses with the size. So every size breaks and falls alike.
#include "shot.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <rubble/world.hpp>

#include "core/cube_root.hpp"
#include "core/random.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr float kSmallest = 0.1f, kLargest = 20, kStandardSize = 2;  // m

// At the standard size.
constexpr float kLongest = 20;          // s
constexpr float kFlightTime = 0.6f;     // s
constexpr float kSleepStart = 2.5f;     // s
constexpr float kSleepSpeed = 0.2f;     // m/s
constexpr float kShotSpeed = 7.5f;      // m/s, on arrival
constexpr float kPropStrength = 0.13f;  // As a share of concrete's.

constexpr float kBoulderShare = 0.35f;  // Of the object's mass.
constexpr float kBoulderDensity = 7800;
constexpr float kPropFriction = 0.9f;
constexpr float kMostLoad = 0.8f;       // From its own weight, as a share of its strength.
constexpr float kMostAnchored = 0.25f;  // Of the object's mass.

/// A dented icosahedron of about this volume. A ball would roll for ever.
Convex make_boulder(double volume) {
  constexpr float kGolden = std::numbers::phi_v<float>;
  constexpr double kUnitVolume = 17.45;  // With edges of 2.
  const float scale = edge_of_cube(float(volume / kUnitVolume));
  Random random(3);
  Convex boulder;
  for (int corner = 0; corner < 12; ++corner) {
    Vec3 point;
    point[corner % 3] = corner / 3 % 2 ? 1 : -1;
    point[(corner + 1) % 3] = corner / 6 ? kGolden : -kGolden;
    boulder.points.push_back(rounded((point + 0.3f * random.in_cube()) * scale, 3));
  }
  return boulder;
}

/// The centre of a piece, as the middle of the bounds may be empty. It has much material near it
/// and behind it, and lies about two thirds of the way up.
Vec3 choose_target(const Collection& object, const Bounds& bounds) {
  const float reach = longest_side(bounds) / 4;
  const Vec3 ideal = bounds.center() + Vec3{0, bounds.size().y / 6, 0};
  const auto nearness = [](Vec3 offset, float range) {
    const float falloff = 1 / (1 + length_squared(offset / range));
    return falloff * falloff;
  };
  Vec3 target;
  double best = -1;
  for (const Piece& piece : object.pieces()) {
    double score = 0;
    for (const Piece& other : object.pieces())
      score += other.volume * nearness(other.center - piece.center, reach);
    score *= nearness(piece.center - ideal, 2 * reach);
    if (score > best) target = piece.center;
    best = std::max(best, score);
  }
  return target;
}

/// Against the object's broad side, and downwards, so that the debris stays near.
Vec3 choose_direction(Vec3 size) {
  const Vec3 level = size.x < 0.7f * size.z ? Vec3{-1, 0, 0} : Vec3{0, 0, -1};
  return normalized(level + Vec3{0, -1, 0});
}

/// Nothing for an object that lies flat: it cannot topple, and most of it would be held still.
std::optional<float> choose_base(const Collection& object, const Bounds& bounds) {
  const float height = rounded(longest_side(bounds) / 100, 1);
  const CollectionData& data = object.data();
  double held = 0;
  for (const Piece& piece : data.pieces) {
    const auto reaches = [&](const Hull& hull) {
      return std::ranges::any_of(hull.points.of(data.hull_points), [&](Vec3 point) {
        return piece.center.y + point.y < bounds.low.y + height;
      });
    };
    if (std::ranges::any_of(piece.hulls.of(data.hulls), reaches)) held += piece.volume;
  }
  if (held > kMostAnchored * object.volume()) return std::nullopt;
  return height;
}

Material scaled_concrete(float factor) {
  Material material = materials::concrete;
  material.friction = kPropFriction;
  for (float* strength : {&material.tension, &material.shear, &material.compression})
    *strength = rounded(*strength * kPropStrength * factor, 2);
  material.young_modulus = rounded(material.young_modulus * kPropStrength * factor, 2);
  return material;
}

}  // namespace

float longest_side(const Bounds& bounds) {
  const Vec3 size = bounds.size();
  return std::max({size.x, size.y, size.z});
}

float smash_scale(float size) {
  // A mesh of exactly 0.1 m may measure a hair less in single precision.
  const float measured = rounded(size, 5);
  return measured < kSmallest || measured > kLargest ? rounded(kStandardSize / size, 4) : 1;
}

Shot plan_shot(const Collection& object, float vigour) {
  const Bounds bounds = object.bounds();
  const float size = longest_side(bounds);
  const float pace = std::sqrt(size / kStandardSize);

  Shot shot{.duration = rounded(kLongest * pace, 2),
            .fps = 60 * std::ceil(0.8f / pace),
            .flight_time = rounded(kFlightTime * pace, 2),
            .position = -Vec3{bounds.center().x, bounds.low.y, bounds.center().z},
            .material = scaled_concrete(size / kStandardSize),
            .base_height = choose_base(object, bounds),
            .sleep_speed = rounded(kSleepSpeed * pace, 2),
            .sleep_start = rounded(kSleepStart * pace, 2),
            .boulder = make_boulder(kBoulderShare * object.volume() * materials::concrete.density /
                                    kBoulderDensity),
            .boulder_density = kBoulderDensity};
  shot.target = rounded(choose_target(object, bounds) + shot.position, 3);

  // Back along the parabola from the target.
  const Vec3 arrival = choose_direction(bounds.size()) * kShotSpeed * pace * vigour;
  const Vec3 departure = arrival - WorldOptions{}.gravity * shot.flight_time;
  shot.boulder_velocity = rounded(departure, 3);
  shot.boulder_position = rounded(shot.target - (arrival + departure) * (shot.flight_time / 2), 3);
  return shot;
}

void make_stand(Shot& shot, float load) {
  if (!(load > kMostLoad)) return;
  Material& material = shot.material;
  for (float* stress :
       {&material.tension, &material.shear, &material.compression, &material.young_modulus})
    *stress = rounded(*stress * std::min(load / kMostLoad, 1 / kPropStrength), 2);
}

}  // namespace rubble::baking
