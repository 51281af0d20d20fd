#pragma once

#include <rubble/math.hpp>

namespace rubble {

/// The sum that gives the second moment of triangles, or of tetrahedra with a corner at zero.
class SecondMoment {
 public:
  /// Adds v vᵀ for each corner and for their sum, times a weight.
  void add(Vec3d a, Vec3d b, Vec3d c, double weight) {
    const Vec3d sum = a + b + c;
    const auto square = [](Vec3d v) { return multiply(v, v); };
    const auto mixed = [](Vec3d v) { return multiply(v, {v.y, v.z, v.x}); };
    squares_ += (square(a) + square(b) + square(c) + square(sum)) * weight;
    mixed_ += (mixed(a) + mixed(b) + mixed(c) + mixed(sum)) * weight;
  }

  Mat3d matrix() const {
    return {{squares_.x, mixed_.x, mixed_.z},
            {mixed_.x, squares_.y, mixed_.y},
            {mixed_.z, mixed_.y, squares_.z}};
  }

 private:
  Vec3d squares_, mixed_;  // xx, yy, zz and xy, yz, zx.
};

}  // namespace rubble
