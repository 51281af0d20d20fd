#include "vehicle/ground.hpp"

namespace rubble::driving {
namespace {

/// Under this share of the vehicle's mass, a thing is litter. A step's worth of a wheel's force
/// would fire it like a bullet, so it counts as pinned down, and is pushed in proportion.
constexpr float kLitter = 0.05f;
/// Faster litter is flying past, and bears nothing; m/s.
constexpr float kLitterSpeed = 2;
/// The cosine of the steepest face that a wheel can stand on.
constexpr float kSteepest = 0.2f;
constexpr uint32_t kMostHits = 4;

struct Mover {
  Vec3 velocity;   ///< At the hit.
  float mass = 0;  ///< Zero if nothing can move it.
};

/// A piece has the mass of its cluster.
Mover mover_at(const World& world, const Hit& hit) {
  if (hit.what.body) {
    const BodyState body = *world.body(hit.what.body);
    return {body.velocity + cross(body.angular_velocity, hit.position - body.position), body.mass};
  }
  const DestructibleId owner = hit.what.destructible;
  const PieceState piece = *world.piece(owner, hit.what.piece);
  Mover mover{piece.velocity + cross(piece.angular_velocity, hit.position - piece.center)};
  if (piece.fixed) return mover;
  const std::span<const Transform> poses = world.piece_transforms(owner);
  for (uint32_t i = 0; i < poses.size(); ++i) {
    if (poses[i].rotation != poses[hit.what.piece].rotation) continue;
    const PieceState other = *world.piece(owner, i);
    if (other.cluster == piece.cluster && !other.removed) mover.mass += other.mass;
  }
  return mover;
}

}  // namespace

std::optional<Ground> find_ground(const World& world, const BodyState& chassis, const Wheel& wheel,
                                  const QueryFilter& filter) {
  const Vec3 up = chassis.rotation * Vec3{0, 1, 0};
  const Vec3 top = chassis.position + chassis.rotation * wheel.position + up * wheel.travel;
  const float reach = wheel.travel + wheel.radius;
  const auto hits = world.cast_ray({top, -up, reach, kMostHits}, filter);
  if (!hits) return std::nullopt;
  for (const Hit& hit : *hits) {
    if (dot(hit.normal, up) < kSteepest) continue;
    const auto [velocity, mass] = mover_at(world, hit);
    const float compression = reach - hit.distance, least = kLitter * chassis.mass;
    if (mass == 0 || mass >= least)
      return Ground{hit, compression, velocity, mass > 0 ? 1 / mass : 0};
    if (length(velocity) < kLitterSpeed)
      return Ground{.hit = hit, .compression = compression, .push = mass / least};
  }
  return std::nullopt;
}

}  // namespace rubble::driving
