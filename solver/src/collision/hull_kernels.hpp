// The loops over a hull's vertices, faces and edges, in SIMD. Ties go to the lowest index.
#pragma once

#include <rubble/simd.hpp>

#include "collision/hull.hpp"

namespace rubble::collision {

/// A pose whose rotation is a matrix, for applying many times.
struct Frame {
  Mat3 rotation;
  Vec3 position;

  static Frame of(const Transform& t) { return {to_matrix(t.rotation), t.position}; }
  Vec3 operator*(Vec3 point) const { return rotation * point + position; }
  /// From outside the frame into it.
  Vec3 unrotate(Vec3 v) const {
    return {dot(rotation.x, v), dot(rotation.y, v), dot(rotation.z, v)};
  }
  Frame inverse() const { return {transposed(rotation), -unrotate(position)}; }
};

struct Extreme {
  uint32_t index;
  float value;
};

/// A ball that is known to be inside another shape.
struct Probe {
  Vec3 center;
  float radius;
};

struct HullKernels {
  /// The vertex furthest along `direction`.
  Extreme (*support)(const Hull& hull, Vec3 direction);
  /// How far b lies beyond a.
  float (*gap_along)(Vec3 normal, const Hull& a, const Hull& b, const Frame& b_in_a);
  /// The face that `point` is highest above.
  Extreme (*highest_face)(const Hull& hull, Vec3 point);
  /// The face of `hull` whose plane `other`, placed by `frame`, is furthest above.
  Extreme (*separating_face)(const Hull& hull, const Hull& other, const Frame& frame);
  /// Lists the edges with a normal along which both probes are more than `separation` from the
  /// hull, and returns how many. No other edge can be part of a better axis.
  uint32_t (*promising_edges)(const Hull& hull, Probe first, Probe second, float separation,
                              uint16_t* edges);
  /// Of the hull turned about its origin.
  Bounds (*bounds)(const Hull& hull, const Mat3& rotation);
};

const HullKernels& hull_kernels(Simd simd);

}  // namespace rubble::collision
