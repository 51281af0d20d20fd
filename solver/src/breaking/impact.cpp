#include "breaking/impact.hpp"

#include <algorithm>
#include <cmath>

namespace rubble::breaking {
namespace {

// The contact's stiffness, as a share of the modulus times the cluster's size. It stands for the
// crushing of the surface: a rigid contact would shatter a block that fell from a table.
constexpr float kStrikerStiffness = 0.02f;
constexpr float kGroundStiffness = 0.01f;
/// A flat face has no corner to crush. Its contact has this share of the stiffness of the material
/// behind it, so that the stress comes near density × wave speed × speed.
constexpr float kFaceStiffness = 0.3f;

/// A wave starts at most this share of a crossing before the touch. With more, that of a stiff body
/// would be over before the gap had closed.
constexpr float kLead = 0.1f;

/// Pieces count as a plate's if they are more than this many times as big as their bonds are wide.
constexpr float kPlate = 2;

/// Shares of the target's piece size, and of the striker's least width.
constexpr float kSlackOfPiece = 0.4f, kSlackOfStriker = 0.25f;

constexpr int kMostAdvances = 256;

float inverse_mass_along(const Body& body, const Impact& impact) {
  if (body.mass == 0) return 0;
  const Vec3 lever = inverse(body.pose.rotation) *
                     cross(impact.point - body.center_at(impact.time), impact.normal);
  return 1 / body.mass + dot(lever, invert_inertia(body.inertia) * lever);
}

}  // namespace

float passing_slack(const Body& target, const Body& striker) {
  const Vec3 size = striker.bounds.size();
  return std::min(kSlackOfPiece * target.cluster.piece_size(),
                  kSlackOfStriker * std::min({size.x, size.y, size.z}));
}

float contact_stiffness(const Body& target, const Body& striker, std::array<uint32_t, 2> pieces) {
  const auto of = [](const Body& body, uint32_t piece) {
    return body.cluster.network->nodes[piece].hardness * edge_of_cube(body.cluster.volume);
  };
  float stiffness = of(target, pieces[0]);
  if (striker.can_break()) stiffness = std::min(stiffness, of(striker, pieces[1]));
  return stiffness * (striker.mass > 0 ? kStrikerStiffness : kGroundStiffness);
}

float face_stiffness(const Body& target, const Body& striker, const Touch& touch) {
  const auto of = [&](const Body& body, uint32_t piece) {
    const float depth = dot(abs(inverse(body.pose.rotation) * touch.normal), body.bounds.size());
    return kFaceStiffness * body.cluster.network->nodes[piece].modulus * touch.area / depth;
  };
  const float stiffness = of(target, touch.pieces[0]);
  return striker.can_break() ? std::min(stiffness, of(striker, touch.pieces[1])) : stiffness;
}

bool could_break(const Body& target, const Limits& limits, const Body& striker,
                 const Impact& impact) {
  if (!target.can_break() || !(impact.speed > harmless_speed(limits))) return false;
  const float inverse_mass =
      inverse_mass_along(target, impact) + inverse_mass_along(striker, impact);
  // A plate snaps under a force of about its strength times the square of its thickness.
  const float size =
      std::min(target.cluster.piece_size(), kPlate * target.cluster.network->thickness);
  return impact.speed * std::sqrt(contact_stiffness(target, striker, impact.pieces)) >
         limits.stress * size * size * std::sqrt(inverse_mass);
}

std::optional<Impact> find_impact(const Body& target, const Body& striker, float from, float until,
                                  float least_speed, TouchFinder& finder) {
  const float speed = passing_speed(target, striker), size = target.cluster.piece_size();
  if (!(speed > least_speed)) return std::nullopt;

  Vicinity& near_by = finder.vicinity();
  near_by.narrow(target, striker, speed * until + size);
  if (near_by.target().cluster.pieces.empty()) return std::nullopt;

  // Conservative advancement (Mirtich, 1996): never pass the time at which a gap could close.
  float time = from;
  for (int advance = 0; advance < kMostAdvances && time <= until; ++advance) {
    const float near = 0.02f * size, margin = std::min(size, speed * (until - time) + near);
    const std::span<const Touch> touches =
        finder.find({near_by.target(), time}, {near_by.striker(), time}, margin);
    float wait = (touches.empty() ? std::max(margin, finder.clearance()) : margin) / speed;
    Impact impact;
    float first = Bounds::kFar;
    for (const Touch& touch : touches) {
      const float closing = dot(target.velocity.at(touch.point - target.center_at(time)) -
                                    striker.velocity.at(touch.point - striker.center_at(time)),
                                touch.normal);
      if (closing <= least_speed) continue;
      if (touch.depth > -near && closing > impact.speed)
        impact = {time, touch.point, touch.normal, closing, touch.pieces};
      if (touch.depth > -near) first = std::min(first, std::max(-touch.depth, 0.0f) / closing);
      wait = std::min(wait, (-touch.depth - near / 2) / closing);
    }
    if (impact.speed > 0) {
      const float crossing = length(target.bounds.size()) / target.cluster.network->wave_speed;
      impact.time += std::max(std::min(first, near / impact.speed) - kLead * crossing, 0.0f);
      return impact;
    }
    time += wait;
  }
  return std::nullopt;
}

}  // namespace rubble::breaking
