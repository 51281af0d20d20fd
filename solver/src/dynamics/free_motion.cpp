#include "dynamics/free_motion.hpp"

#include "solver/rotation.hpp"

namespace rubble::dynamics {
namespace {

/// A tumble is taken in turns of at most this many radians. Past the most, its wobble is slowed.
constexpr float kLongestTurn = 0.5f, kMostTurns = 32;
constexpr int kMostIterations = 6;
/// Squared, and as a share of the spin: what a float cannot tell from nothing.
constexpr float kNegligible = 1e-13f;

/// Solves m = momentum + m × (wobble m) by Newton's method. This is the implicit midpoint rule for
/// Euler's equations, which keeps both the energy and the size of the momentum.
Vec3 change_to_midpoint(Vec3 momentum, const Mat3& wobble, const Mat3& inverse_inertia,
                        float tolerance) {
  Vec3 change = cross(momentum, wobble * momentum);
  for (int i = 0; i < kMostIterations; ++i) {
    const Vec3 middle = momentum + change, turn = wobble * middle;
    const Vec3 error = cross(middle, turn) - change;
    if (length_squared(inverse_inertia * error) < tolerance) break;
    const Vec3 x = Vec3{1, turn.z, -turn.y} - cross(middle, wobble.x),
               y = Vec3{-turn.z, 1, turn.x} - cross(middle, wobble.y),
               z = Vec3{turn.y, -turn.x, 1} - cross(middle, wobble.z);
    const Vec3 yz = cross(y, z), across = cross(x, error);
    const float volume = dot(x, yz);
    if (volume == 0) break;
    const Vec3 step = Vec3{dot(error, yz), dot(across, z), -dot(across, y)} * (1 / volume);
    change += step;
    if (length_squared(inverse_inertia * cross(step, wobble * step)) < tolerance) break;
  }
  return change;
}

/// What damping leaves of a speed, and the first two integrals of that, over a unit of time.
struct Fading {
  float kept = 1, mean = 1, second = 0.5f;
};

Fading fading(double exponent) {
  if (exponent == 0) return {};
  if (exponent > 0.1) {
    const double kept = decay(float(exponent)), mean = (1 - kept) / exponent;
    return {float(kept), float(mean), float((1 - mean) / exponent)};
  }
  double second = 1;
  for (int term = 8; term > 2; --term) second = 1 - second * exponent / term;
  second /= 2;
  const double mean = 1 - exponent * second;
  return {float(1 - exponent * mean), float(mean), float(second)};
}

}  // namespace

Spinning tumble(const Spinning& start, const Mat3& inverse_inertia, float time) {
  const auto steadily = [&] {
    return Spinning{normalized(rotation_by(start.spin * time) * start.rotation), start.spin};
  };
  const float spin_squared = length_squared(start.spin), scale = trace(inverse_inertia);
  if (scale == 0 || spin_squared < 1e-12f) return steadily();

  // Only the inertia's proportions matter, and dust's own would overflow.
  const Mat3 w = inverse_inertia * (1 / scale);
  Vec3 spin = inverse(start.rotation) * start.spin;
  const Mat3 inertia{cross(w.y, w.z), cross(w.z, w.x), cross(w.x, w.y)};
  const float volume = dot(w.x, inertia.x);
  if (!(volume > 1e-12f)) return steadily();
  Vec3 momentum = inertia * spin * (1 / volume);

  // The motion is a steady turn about the momentum, which is exact, and a wobble.
  const float rate = dot(spin, momentum) / length_squared(momentum);
  const float tolerance = kNegligible * spin_squared;
  if (length_squared(spin - momentum * rate) < 10 * tolerance) return steadily();
  Quat rotation = start.rotation * rotation_by(momentum * (rate * time));

  float turns = 1, each = time;
  if (spin_squared * time * time > kLongestTurn * kLongestTurn) {
    const float longest = kLongestTurn / std::sqrt(spin_squared);
    turns = std::min(std::ceil(time / longest), kMostTurns);
    each = std::min(time / turns, longest);
  }
  const Mat3 wobble = (w - Mat3::diagonal({rate, rate, rate})) * (each / 2);
  for (int i = 0; i < int(turns); ++i) {
    const Vec3 change = change_to_midpoint(momentum, wobble, w, tolerance);
    const Vec3 turn = wobble * (momentum + change);
    rotation = rotation * Quat{turn.x, turn.y, turn.z, 1};
    momentum += change * 2;
    spin += w * change * 2;
  }
  rotation = normalized(rotation);
  return {rotation, rotation * spin};
}

float decay(float exponent) {
  if (exponent > 80) return 0;
  int halvings = 0;
  double x = exponent, kept = 1;
  for (; x > 0.125; x /= 2) ++halvings;
  for (int term = 8; term > 0; --term) kept = 1 - kept * x / term;
  for (; halvings > 0; --halvings) kept *= kept;
  return float(kept);
}

void fly(uint32_t body, Damping damping, float time, Bodies& bodies) {
  const Fading linear = fading(damping.linear * time), angular = fading(damping.angular * time);
  Vec3 &velocity = bodies.velocity[body], &spin = bodies.angular_velocity[body];
  const Vec3 kick = bodies.acceleration[body] * time,
             angular_kick = bodies.angular_acceleration[body] * time;
  bodies.advance(body, (velocity * linear.mean + kick * linear.second) * time);
  velocity = velocity * linear.kept + kick * linear.mean;

  // Damping only slows the clock of a tumble.
  const float early = angular.second / angular.mean;
  const Spinning end = tumble({bodies.rotation[body], spin + angular_kick * early},
                              bodies.inverse_inertia[body], time * angular.mean);
  bodies.rotation[body] = end.rotation;
  spin = end.spin * angular.kept + angular_kick * (angular.mean - early * angular.kept);
}

}  // namespace rubble::dynamics
