#include "replication/steering.hpp"

namespace rubble::replication {
namespace {

// Errors, in m.
constexpr float kSettled = 0.004f;  // Is left alone at rest.
constexpr float kSlight = 0.02f;    // Is left to velocities while moving.
constexpr float kStuck = 0.5f;      // Is corrected whatever is in the way.
constexpr float kHopeless = 3;      // Is corrected at once.
/// A track can be trusted not to lead into the ground while it has gone less far than this; m.
constexpr float kTrusted = 0.1f;

struct Stance {
  Transform frame;
  bool falls = false;  ///< It is dynamic.
};

Result<Stance> stance_of(const World& world, BodyOrPiece what) {
  if (what.body) {
    const Result<BodyState> body = world.body(what.body);
    if (!body) return body.error();
    return Stance{{body->position, body->rotation}, body->mass > 0};
  }
  const Result<PieceState> piece = world.piece(what.destructible, what.piece);
  if (!piece) return piece.error();
  return Stance{{piece->center, piece->rotation}, !piece->fixed};
}

}  // namespace

// World refuses to move what is static, removed or out of range, and that is as it should be here.
bool steer(World& world, BodyOrPiece what, const Sighting& sighting, const Build& build,
           const Stride& stride) {
  const bool rests = sighting.pose.course == Course::Resting;
  const float age = rests ? 0 : float(stride.time - sighting.time);
  const Result<Stance> stance = stance_of(world, what);
  if (!stance) return true;
  const Vec3 gravity = world.options().gravity;
  const Track track(sighting.pose, build, gravity);
  const Transform goal = track.at(age);
  Transform frame{stance->frame * build.pivot, stance->frame.rotation};
  const float error = distance(frame, goal, build.radius);
  if (age > kTrackLife || (rests && error < kSettled)) {
    if (!stance->falls) world.set_velocity(what, {});
    return true;
  }

  // A correction by velocity respects contacts, but the client's own debris can block it.
  const float pull = error > kHopeless ? 1 : stride.pull;
  const Vec3 shift = (goal.position - frame.position) * pull;
  const Vec3 turn = turn_of(goal.rotation * inverse(frame.rotation)) * pull;
  Vec3 velocity = track.velocity_at(age + stride.dt / 2), spin = track.spin;
  if (rests || error > kStuck ||
      (error > kSlight && distance(goal, track.start, build.radius) < kTrusted)) {
    frame = {frame.position + shift, rotation_by(turn) * frame.rotation};
    world.set_pose(what, {frame * -build.pivot, frame.rotation});
  } else {
    velocity += shift / stride.dt;
    spin += turn / stride.dt;
  }
  if (stance->falls) velocity -= gravity * (stride.dt / 2);
  world.set_velocity(what, velocity - cross(spin, frame.rotation * build.pivot), spin);
  return false;
}

}  // namespace rubble::replication
