// Small motions, loads and stiffnesses of rigid pieces. All are taken about one origin, so that
// those of different pieces simply add.
#pragma once

#include <rubble/math.hpp>

namespace rubble::standing {

/// A shift and a turn, or a force and a moment.
struct Screw {
  Vec3d linear, angular;

  static Screw force_at(Vec3d point, Vec3d force) { return {force, cross(point, force)}; }
  Vec3d shift_at(Vec3d point) const { return linear + cross(angular, point); }
  double& operator[](int row) { return row < 3 ? linear[row] : angular[row - 3]; }

  friend Screw operator+(const Screw& a, const Screw& b) {
    return {a.linear + b.linear, a.angular + b.angular};
  }
  friend Screw operator-(const Screw& a, const Screw& b) {
    return {a.linear - b.linear, a.angular - b.angular};
  }
  friend Screw operator*(const Screw& a, double s) { return {a.linear * s, a.angular * s}; }
  Screw& operator+=(const Screw& b) { return *this = *this + b; }
  Screw& operator-=(const Screw& b) { return *this = *this - b; }
  friend double dot(const Screw& a, const Screw& b) {
    return dot(a.linear, b.linear) + dot(a.angular, b.angular);
  }
};

/// Springs that are equally stiff in every direction. The inertia of masses has the same form.
struct Stiffness {
  double total = 0;
  Vec3d moment;         ///< Their centre, times the total.
  Vec3d turning, skew;  ///< Against turning: the diagonal, and the entries yz, zx and xy.

  /// `rocking` is the stiffness against turning about `center`, divided by `total`.
  static Stiffness at(Vec3d center, double total, const Mat3d& rocking) {
    const Mat3d m =
        rocking + Mat3d::identity() * length_squared(center) - Mat3d::outer(center, center);
    return {total, center * total, Vec3d{m.x.x, m.y.y, m.z.z} * total,
            Vec3d{m.y.z, m.z.x, m.x.y} * total};
  }

  Stiffness& operator+=(const Stiffness& b) {
    return *this = {total + b.total, moment + b.moment, turning + b.turning, skew + b.skew};
  }
  friend Stiffness operator*(const Stiffness& k, double s) {
    return {k.total * s, k.moment * s, k.turning * s, k.skew * s};
  }
  [[gnu::always_inline]] friend Screw operator*(const Stiffness& k, const Screw& motion) {
    const Vec3d w = motion.angular;
    return {motion.linear * k.total + cross(w, k.moment),
            cross(k.moment, motion.linear) + multiply(k.turning, w) +
                Vec3d{k.skew.z * w.y + k.skew.y * w.z, k.skew.z * w.x + k.skew.x * w.z,
                      k.skew.y * w.x + k.skew.x * w.y}};
  }
};

/// Any symmetric 6 × 6 matrix, as [a b; bᵀ d].
struct Block {
  Mat3d a, b, d;

  static Block of(const Stiffness& k) {
    const Vec3d h = k.moment, t = k.turning, s = k.skew;
    return {Mat3d::identity() * k.total,
            {{0, -h.z, h.y}, {h.z, 0, -h.x}, {-h.y, h.x, 0}},
            {{t.x, s.z, s.y}, {s.z, t.y, s.x}, {s.y, s.x, t.z}}};
  }
  /// A spring that acts along one line only.
  static Block along(const Screw& line, double stiffness) {
    return {Mat3d::outer(line.linear * stiffness, line.linear),
            Mat3d::outer(line.linear * stiffness, line.angular),
            Mat3d::outer(line.angular * stiffness, line.angular)};
  }

  Block& operator+=(const Block& m) { return *this = {a + m.a, b + m.b, d + m.d}; }
  [[gnu::always_inline]] friend Screw operator*(const Block& m, const Screw& s) {
    return {m.a * s.linear + m.b * s.angular, transposed(m.b) * s.linear + m.d * s.angular};
  }
  friend Block inverse(const Block& m) {
    const Mat3d yielding = inverse(m.a), lever = yielding * m.b;
    const Mat3d turning = inverse(m.d - transposed(m.b) * lever), coupling = lever * turning;
    return {yielding + coupling * transposed(lever), coupling * -1.0, turning};
  }
};

}  // namespace rubble::standing
