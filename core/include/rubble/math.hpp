// Vectors, rotations and bounds. Right-handed, Y up, in metres.
#pragma once

#include <cmath>
#include <limits>

namespace rubble {

struct Vec2 {
  float x = 0, y = 0;
  friend constexpr bool operator==(const Vec2&, const Vec2&) = default;
};

template <class T>
struct Vector3 {
  T x = 0, y = 0, z = 0;

  constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  template <class U>
  constexpr explicit operator Vector3<U>() const {
    return {U(x), U(y), U(z)};
  }

  friend constexpr bool operator==(const Vector3&, const Vector3&) = default;
  friend constexpr Vector3 operator+(Vector3 a, Vector3 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Vector3 operator-(Vector3 a, Vector3 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend constexpr Vector3 operator*(T s, Vector3 a) { return a * s; }
  friend constexpr Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
  constexpr Vector3& operator+=(Vector3 b) { return *this = *this + b; }
  constexpr Vector3& operator-=(Vector3 b) { return *this = *this - b; }
  constexpr Vector3& operator*=(T s) { return *this = *this * s; }

  friend constexpr T dot(Vector3 a, Vector3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend constexpr Vector3 cross(Vector3 a, Vector3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend constexpr T length_squared(Vector3 a) { return dot(a, a); }
  friend T length(Vector3 a) { return std::sqrt(dot(a, a)); }
  /// The zero vector stays zero.
  friend Vector3 normalized(Vector3 a) {
    const T size = length(a);
    return size > 0 ? a / size : Vector3{};
  }
  friend bool is_finite(Vector3 a) {
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
  }

  // Component by component.
  friend constexpr Vector3 multiply(Vector3 a, Vector3 b) {
    return {a.x * b.x, a.y * b.y, a.z * b.z};
  }
  friend constexpr Vector3 min(Vector3 a, Vector3 b) {
    return {a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
  }
  friend constexpr Vector3 max(Vector3 a, Vector3 b) {
    return {a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
  }
  friend Vector3 abs(Vector3 a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

/// A matrix, by columns. Zero unless set.
template <class T>
struct Matrix3 {
  Vector3<T> x, y, z;

  static constexpr Matrix3 diagonal(Vector3<T> d) {
    return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}};
  }
  static constexpr Matrix3 identity() { return diagonal({1, 1, 1}); }
  /// a bᵀ
  static constexpr Matrix3 outer(Vector3<T> a, Vector3<T> b) { return {a * b.x, a * b.y, a * b.z}; }
  template <class U>
  constexpr explicit operator Matrix3<U>() const {
    return {Vector3<U>(x), Vector3<U>(y), Vector3<U>(z)};
  }

  friend constexpr bool operator==(const Matrix3&, const Matrix3&) = default;
  friend constexpr Matrix3 operator+(const Matrix3& a, const Matrix3& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  friend constexpr Matrix3 operator-(const Matrix3& a, const Matrix3& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  friend constexpr Matrix3 operator*(const Matrix3& m, T s) { return {m.x * s, m.y * s, m.z * s}; }
  friend constexpr Vector3<T> operator*(const Matrix3& m, Vector3<T> v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
  }
  friend constexpr Matrix3 operator*(const Matrix3& a, const Matrix3& b) {
    return {a * b.x, a * b.y, a * b.z};
  }
  constexpr Matrix3& operator+=(const Matrix3& b) { return *this = *this + b; }

  friend constexpr Matrix3 transposed(const Matrix3& m) {
    return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
  }
  friend constexpr T trace(const Matrix3& m) { return m.x.x + m.y.y + m.z.z; }
  friend constexpr T determinant(const Matrix3& m) { return dot(m.x, cross(m.y, m.z)); }
  /// Zero for a singular matrix.
  friend constexpr Matrix3 inverse(const Matrix3& m) {
    const T det = determinant(m);
    if (det == 0) return {};
    return transposed(Matrix3{cross(m.y, m.z) / det, cross(m.z, m.x) / det, cross(m.x, m.y) / det});
  }
};

using Mat3 = Matrix3<float>;
using Mat3d = Matrix3<double>;

/// A rotation, as a unit quaternion.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;

  friend constexpr bool operator==(const Quat&, const Quat&) = default;
  /// `b`, then `a`.
  friend constexpr Quat operator*(Quat a, Quat b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
  }
  friend constexpr Vec3 operator*(Quat q, Vec3 v) {
    const Vec3 axis{q.x, q.y, q.z};
    const Vec3 twice = 2 * cross(axis, v);
    return v + q.w * twice + cross(axis, twice);
  }
  friend constexpr float dot(Quat a, Quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  }
  friend constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
  friend Quat normalized(Quat q) {
    const float size = std::sqrt(dot(q, q));
    return {q.x / size, q.y / size, q.z / size, q.w / size};
  }
  friend constexpr Mat3 to_matrix(Quat q) {
    const float x = q.x, y = q.y, z = q.z, w = q.w;
    return {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
            {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
            {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
  }
};

/// A rotation, then a translation.
struct Transform {
  Vec3 position{};
  Quat rotation{};

  friend constexpr bool operator==(const Transform&, const Transform&) = default;
  friend constexpr Vec3 operator*(const Transform& t, Vec3 point) {
    return t.rotation * point + t.position;
  }
  friend constexpr Transform operator*(const Transform& a, const Transform& b) {
    return {a * b.position, a.rotation * b.rotation};
  }
  friend constexpr Transform inverse(const Transform& t) {
    return {-(inverse(t.rotation) * t.position), inverse(t.rotation)};
  }
};

/// An axis-aligned box. Empty unless set.
struct Bounds {
  static constexpr float kFar = std::numeric_limits<float>::max();
  Vec3 low{kFar, kFar, kFar}, high{-kFar, -kFar, -kFar};

  constexpr bool empty() const { return low.x > high.x; }
  constexpr Vec3 center() const { return (low + high) * 0.5f; }
  constexpr Vec3 size() const { return high - low; }
  constexpr void add(Vec3 point) { *this = {min(low, point), max(high, point)}; }
  constexpr void add(const Bounds& b) { *this = {min(low, b.low), max(high, b.high)}; }
  constexpr Bounds grown(float margin) const {
    return {low - Vec3{margin, margin, margin}, high + Vec3{margin, margin, margin}};
  }
  constexpr bool overlaps(const Bounds& b) const {
    return low.x <= b.high.x && b.low.x <= high.x && low.y <= b.high.y && b.low.y <= high.y &&
           low.z <= b.high.z && b.low.z <= high.z;
  }
  constexpr bool contains(const Bounds& b) const {
    return low.x <= b.low.x && b.high.x <= high.x && low.y <= b.low.y && b.high.y <= high.y &&
           low.z <= b.low.z && b.high.z <= high.z;
  }
  friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

}  // namespace rubble
