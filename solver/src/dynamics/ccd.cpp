#include "dynamics/ccd.hpp"

#include <utility>

#include "dynamics/travel.hpp"
#include "sorted.hpp"

namespace rubble::dynamics {
namespace {

using collision::Geometry;
using collision::Placed;

/// The core that is swept, as a share of the inner radius: small enough not to catch on the ground
/// that the body slides over.
constexpr float kCore = 0.5f;
/// To get through something that moves, a collider must travel this many inner radii past it.
constexpr float kPassage = 3;
/// Contact points move in straight lines, so they cannot hold a body that turns further in a step.
constexpr float kWhirl = 0.5f;
/// A surface's contacts keep only the nearest bumps of a path that is longer than this many radii.
constexpr float kSkim = 8;
constexpr int kMostTries = 4;

/// How deep a collider must sink before its core is touched.
float skin_of(float inner_radius) { return (1 - kCore) * inner_radius; }

/// Whether any of a body's colliders can have moved by its skin. A slow cluster is passed over
/// without a look at each.
bool went_far(uint32_t body, const Bodies& bodies, const Colliders& colliders) {
  if (bodies.colliders_of(body).size() == 1) return true;
  const Transform start = start_of(body, bodies, colliders);
  return length(bodies.position[body] - start.position) +
             turn_distance(start.rotation, bodies.rotation[body]) * bodies.turning_radius[body] >
         skin_of(bodies.thinnest[body]);
}

/// Where a collider's core first meets the obstacle.
std::optional<collision::CastHit> cast_core(const Placed& collider, Vec3 travel,
                                            const Placed& obstacle, collision::Prober& prober) {
  const float distance = length(travel);
  // A core that has sunk in already leaves just its centre to keep out.
  for (const float radius : {kCore * collider.geometry.inner_radius(), 0.0f}) {
    const Geometry core = Geometry::sphere(radius);
    auto hit = prober.cast({core, collider.pose}, travel / distance, distance, obstacle);
    if (!hit) break;
    if (hit->inside) continue;
    if (radius == 0) hit->distance = 0;
    return hit;
  }
  return std::nullopt;
}

/// A blow through both centres of mass, which ends their approach along `normal`.
void bounce(uint32_t body, uint32_t other, Vec3 normal, float restitution, Bodies& bodies) {
  const float closing =
      dot(bodies.velocity_at(other, bodies.position[body]) - bodies.velocity[body], normal);
  if (closing <= 0) return;
  const float own = bodies.inverse_mass[body],
              theirs = bodies.is_awake(other) ? bodies.inverse_mass[other] : 0;
  const Vec3 impulse = normal * (closing * (1 + restitution) / (own + theirs));
  bodies.velocity[body] += impulse * own;
  bodies.velocity[other] -= impulse * theirs;
}

}  // namespace

bool Ccd::is_suspect(uint32_t body, const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  if (!bodies.is_dynamic(body)) return false;
  const float turn_squared = length_squared(bodies.angular_velocity[body] * scene.dt);
  if (turn_squared > kWhirl * kWhirl && bodies.turning_radius[body] > 0) return true;
  if (!went_far(body, bodies, scene.colliders)) return false;
  return std::ranges::any_of(bodies.colliders_of(body), [&](uint32_t collider) {
    const Vec3 travel = travel_of(collider, bodies, scene.colliders);
    const Vec3 surprise = travel - scene.colliders.state[collider].velocity * scene.dt;
    const float skin = skin_of(scene.colliders.state[collider].inner_radius);
    if (scene.pairs.any_surface() && length(travel) > kSkim * skin / (1 - kCore)) return true;
    return length_squared(travel) > skin * skin &&
           (length_squared(surprise) > skin * skin ||
            scene.broad_phase.has_strayed(body, bodies.position[body]));
  });
}

bool Ccd::is_passing(uint32_t body, const Scene& scene) {
  if (!std::exchange(ghosts_known_, true)) {
    ghosts_.clear();
    for (const Pair& pair : scene.pairs.pairs)
      if (pair.ghost)
        ghosts_.insert(ghosts_.end(),
                       {scene.colliders.state[pair.a].body, scene.colliders.state[pair.b].body});
    sort_and_unique(ghosts_);
  }
  return std::ranges::binary_search(ghosts_, body);
}

bool Ccd::can_stop(uint32_t body, uint32_t other, const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  if (!can_collide(body, other, bodies)) return false;
  // A grain of sand must not hold up a boulder. It is for the lighter one to keep out of the way.
  const bool mutual = bodies.is_dynamic(other) && bodies.is_awake(other);
  if (mutual && bodies.inverse_mass[other] > 100 * bodies.inverse_mass[body]) return false;
  if (!bodies.traits[other].breakable) return true;
  // What goes through a destructible that it has broken, or out of one, is for breaking to decide.
  const auto owner = [&](uint32_t of) {
    return scene.colliders.info[bodies.colliders_of(of)[0]].destructible;
  };
  return owner(body) != owner(other) && !is_passing(body, scene);
}

std::span<const uint32_t> Ccd::obstacles_in(const Bounds& box, uint32_t body, bool moving,
                                            const Scene& scene) {
  near_bodies_.clear();
  near_colliders_.clear();
  scene.broad_phase.query(box, near_bodies_);
  for (const uint32_t other : near_bodies_)
    if (scene.bodies.is_awake(other) == moving && can_stop(body, other, scene))
      scene.broad_phase.colliders_near(other, box, scene.bodies, scene.colliders, near_colliders_);
  std::sort(near_colliders_.begin(), near_colliders_.end());
  return near_colliders_;
}

std::optional<Ccd::Obstacle> Ccd::first_obstacle(uint32_t body, bool moving, const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  const Colliders& colliders = scene.colliders;
  std::optional<Obstacle> first;
  for (const uint32_t collider : bodies.colliders_of(body)) {
    const Placed start = colliders.placed(collider);
    const Vec3 own_travel = travel_of(collider, bodies, colliders), from = start.pose.position;
    const float inner = start.geometry.inner_radius();
    const float least = moving ? kPassage * inner : skin_of(inner);
    if (length(own_travel) <= least) continue;
    const Bounds swept = collision::SweptBox{Bounds{from, from}.grown(inner), own_travel}.bounds();
    for (const uint32_t other : obstacles_in(swept, body, moving, scene)) {
      const Vec3 travel = own_travel - travel_of(other, bodies, colliders);
      if (length(travel) <= least || scene.ties.excuse(collider, other, colliders)) continue;
      const auto hit = cast_core(start, travel, colliders.placed(other), scene.prober);
      // Between two that move, an overlap is for contacts to undo.
      if (!hit || (moving && length(travel) - hit->distance < inner)) continue;
      const float share = hit->distance / length(travel);
      if (!first || share < first->share) first = {other, share, hit->normal};
    }
  }
  return first;
}

void Ccd::put_back(uint32_t body, Obstacle obstacle, const Scene& scene) {
  Bodies& bodies = scene.bodies;
  const Colliders& colliders = scene.colliders;
  const std::span<const uint32_t> list = bodies.colliders_of(body);
  const Transform start = start_of(body, bodies, colliders);
  const Vec3 carried = travel_of(obstacle.collider, bodies, colliders);
  const Vec3 travel = bodies.position[body] - start.position - carried;

  // It goes unturned, since that is how it is known to have been clear.
  float distance = obstacle.share * length(travel);
  for (const uint32_t collider : list) {
    const auto hit = scene.prober.cast(colliders.placed(collider), normalized(travel), distance,
                                       colliders.placed(obstacle.collider));
    if (hit && !hit->inside) distance = hit->distance;
  }
  bodies.position[body] = start.position + carried + normalized(travel) * distance;
  turn_back(body, start.rotation, bodies);

  // If it made no headway, contacts have had their chance, and would fail again.
  if (distance > contact_margin(bodies.grain[body])) return;
  const float restitution =
      std::max(colliders.info[list[0]].restitution, colliders.info[obstacle.collider].restitution);
  bounce(body, colliders.state[obstacle.collider].body, obstacle.normal, restitution, bodies);
}

bool Ccd::pull_out(uint32_t body, const Scene& scene) {
  Bodies& bodies = scene.bodies;
  const Colliders& colliders = scene.colliders;
  for (const uint32_t collider : bodies.colliders_of(body)) {
    const Geometry& geometry = *colliders.info[collider].geometry;
    const Placed end{geometry, bodies.pose_of(body, colliders.info[collider].offset)};
    const Vec3 center = end.pose.position;
    const float skin = skin_of(geometry.inner_radius()), radius = geometry.outer_radius();
    for (const uint32_t other :
         obstacles_in(Bounds{center, center}.grown(radius), body, false, scene)) {
      if (scene.ties.excuse(collider, other, colliders)) continue;
      const Placed obstacle = colliders.placed(other);
      const auto gap_of = [&](const Placed& placed, float margin) {
        return scene.prober.nearest(obstacle, placed, {.margin = margin});
      };
      const float depth = -gap_of(end, 0).gap;
      if (depth < skin || depth < skin - gap_of(colliders.placed(collider), 0).gap) continue;
      // Its centre is known to be on the right side.
      const Geometry point = Geometry::sphere(0);
      const Vec3 out = obstacle.pose.rotation * gap_of({point, end.pose}, radius).normal;
      const auto hit = scene.prober.cast({geometry, {center + out * radius, end.pose.rotation}},
                                         -out, radius, obstacle);
      if (!hit || hit->inside) continue;
      bodies.position[body] += out * (radius - hit->distance);
      return true;
    }
  }
  return false;
}

void Ccd::run(Bodies& bodies, const Colliders& colliders, const Pairs& pairs, const Ties& ties,
              const BroadPhase& broad_phase, const StepContext& context) {
  if (!prober_) prober_.emplace(*context.hull_kernels);
  const Scene scene{bodies, colliders, pairs, ties, broad_phase, *prober_, context.dt};
  ghosts_known_ = false;
  const auto suspect = [&](uint32_t body) { return is_suspect(body, scene); };
  for (const uint32_t body : sieve_.keep(context.executor, bodies.awake, kBodiesPerRun, suspect)) {
    if (const auto obstacle = first_obstacle(body, true, scene)) put_back(body, *obstacle, scene);
    // What stands still has the last word. Each try changes the path, and the last goes nowhere.
    for (int tries = 1; tries <= kMostTries; ++tries) {
      if (auto obstacle = first_obstacle(body, false, scene)) {
        if (tries == kMostTries) obstacle->share = 0;
        put_back(body, *obstacle, scene);
      } else if (tries == kMostTries || !pull_out(body, scene)) {
        break;
      }
    }
  }
  pile_up_.undo({bodies, colliders, ties, broad_phase, *prober_, context.dt});
}

}  // namespace rubble::dynamics
