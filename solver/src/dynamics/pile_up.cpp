#include "dynamics/pile_up.hpp"

#include "dynamics/travel.hpp"

namespace rubble::dynamics {
namespace {

/// How deep two parts may go, as a share of the lesser inner radius. To cross takes all of it.
constexpr float kDeepest = 0.5f;
/// A path that must be cut more often than this is given up altogether.
constexpr uint8_t kMostCuts = 3;
constexpr int kMostAdvances = 256;

bool can_link(uint32_t body, const Bodies& bodies) {
  return bodies.sole_collider[body] == kNone && !bodies.traits[body].breakable &&
         bodies.is_dynamic(body);
}

/// Whether `other` is a ring too, or stands still and could be threaded like a pole.
bool can_link_with(uint32_t body, uint32_t other, const Bodies& bodies) {
  if (!can_collide(body, other, bodies)) return false;
  return can_link(other, bodies) ||
         (!bodies.is_awake(other) && !bodies.traits[other].breakable &&
          bodies.thinnest[other] > 0 && bodies.thinnest[other] < bodies.turning_radius[body]);
}

bool was_deflected(uint32_t body, const PileUp::Scene& scene) {
  return std::ranges::any_of(scene.bodies.colliders_of(body), [&](uint32_t collider) {
    const ColliderState& start = scene.colliders.state[collider];
    return length(travel_of(collider, scene.bodies, scene.colliders) - start.velocity * scene.dt) >
           kDeepest * start.inner_radius;
  });
}

}  // namespace

/// The straight way, and the shortest turn, from where a body began the step to where it is now.
class PileUp::Path {
 public:
  Path(uint32_t body, const Scene& scene)
      : body(body),
        scene_(scene),
        end_{scene.bodies.position[body], scene.bodies.rotation[body]},
        start_(scene.bodies.is_awake(body) ? start_of(body, scene.bodies, scene.colliders) : end_) {
    turn_ = inverse(start_.rotation) * end_.rotation;
    if (turn_.w < 0) turn_ = {-turn_.x, -turn_.y, -turn_.z, -turn_.w};
    rate_ = 4 * length(Vec3{turn_.x, turn_.y, turn_.z}) / (1 + turn_.w);
  }

  /// Of its centre of mass.
  Transform at(float share) const {
    const Quat part{turn_.x * share, turn_.y * share, turn_.z * share, 1 + (turn_.w - 1) * share};
    return {start_.position + (end_.position - start_.position) * share,
            normalized(start_.rotation * part)};
  }
  collision::Placed at(float share, uint32_t collider) const {
    const Transform pose = at(share);
    return {*scene_.colliders.info[collider].geometry, {pose * arm(collider), pose.rotation}};
  }

  Vec3 travel(uint32_t collider) const {
    return travel_of(collider, scene_.bodies, scene_.colliders);
  }
  /// The most that turning adds to the speed of any point of a collider.
  float swerve(uint32_t collider) const {
    return rate_ *
           (scene_.colliders.state[collider].turning_radius + length(arm(collider)) * rate_ / 2);
  }
  /// Everywhere that a collider goes.
  Bounds reach(uint32_t collider) const {
    const Vec3 start = scene_.colliders.state[collider].position;
    Bounds chord{start, start};
    chord.add(start + travel(collider));
    return chord.grown(scene_.colliders.info[collider].geometry->outer_radius() +
                       length(arm(collider)) * rate_ * rate_ / 8);
  }
  Bounds reach() const {
    Bounds whole;
    for (const uint32_t collider : scene_.bodies.colliders_of(body)) whole.add(reach(collider));
    return whole;
  }
  /// No point of it goes further.
  float stride() const {
    return length(end_.position - start_.position) + rate_ * scene_.bodies.turning_radius[body];
  }

  const uint32_t body;

 private:
  Vec3 arm(uint32_t collider) const {
    return scene_.colliders.info[collider].offset - scene_.bodies.local_center[body];
  }

  const Scene& scene_;
  Transform end_, start_;
  Quat turn_;
  float rate_;  // The fastest that it turns, in radians for the whole path.
};

float PileUp::safe_share(const Path& a, const Path& b, const Bounds& reach, const Scene& scene) {
  near_colliders_.clear();
  if (scene.bodies.is_awake(b.body))
    near_colliders_ = scene.bodies.compound[b.body].colliders;
  else
    scene.broad_phase.colliders_near(b.body, reach, scene.bodies, scene.colliders, near_colliders_);
  std::ranges::sort(near_colliders_);
  parts_.clear();
  for (const uint32_t theirs : near_colliders_)
    if (const Bounds box = b.reach(theirs); box.overlaps(reach)) parts_.push_back({theirs, box});
  if (parts_.empty()) return 1;

  // Conservative advancement (Mirtich, 1996), to a depth rather than a touch.
  float safe = 1;
  for (const uint32_t mine : scene.bodies.colliders_of(a.body)) {
    const Bounds box = a.reach(mine);
    for (const Part& part : parts_) {
      const uint32_t theirs = part.collider;
      if (!box.overlaps(part.reach) || scene.ties.excuse(mine, theirs, scene.colliders)) continue;
      const float speed =
          length(a.travel(mine) - b.travel(theirs)) + a.swerve(mine) + b.swerve(theirs);
      const float allowed = kDeepest * std::min(scene.colliders.state[mine].inner_radius,
                                                scene.colliders.state[theirs].inner_radius);
      if (speed * safe <= allowed / 2) continue;
      float share = 0, floor = 0;
      for (int i = 0; share < safe; ++i) {
        const float gap = scene.prober.nearest(b.at(share, theirs), a.at(share, mine), {}).gap;
        if (i == 0) floor = std::min(-allowed, gap - allowed / 2);
        if (gap < floor + allowed / 4 || i == kMostAdvances) safe = share;
        share += (gap - floor) / speed;
      }
    }
  }
  return safe;
}

void PileUp::cut_short(const Path& path, float share, const Scene& scene) {
  if (!scene.bodies.is_awake(path.body)) return;
  uint8_t& cuts = cuts_[scene.bodies.awake_slot[path.body]];
  if (cuts > kMostCuts) return;
  const Transform pose = path.at(++cuts > kMostCuts ? 0 : share);
  scene.bodies.position[path.body] = pose.position;
  turn_back(path.body, pose.rotation, scene.bodies);
  suspects_.push_back(path.body);
}

void PileUp::undo(const Scene& scene) {
  const Bodies& bodies = scene.bodies;
  suspects_.clear();
  for (const uint32_t body : bodies.awake)
    if (can_link(body, bodies) && was_deflected(body, scene)) suspects_.push_back(body);
  if (suspects_.empty()) return;
  cuts_.assign(bodies.awake.size(), 0);

  for (size_t i = 0; i < suspects_.size(); ++i) {  // It grows.
    const uint32_t body = suspects_[i];
    // The index knows only where others were expected. Of two that both went elsewhere, the one
    // that went further finds the other.
    const Path whole(body, scene);
    const Bounds reach = whole.reach();
    near_bodies_.clear();
    scene.broad_phase.query(reach.grown(whole.stride()), near_bodies_);
    for (const uint32_t other : near_bodies_) {
      if (!can_link_with(body, other, bodies)) continue;
      const Path mine(body, scene), theirs(other, scene);
      const float share = safe_share(mine, theirs, reach, scene);
      if (share == 1) continue;
      cut_short(mine, share, scene);
      cut_short(theirs, share, scene);
    }
  }
}

}  // namespace rubble::dynamics
