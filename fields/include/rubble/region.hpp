#pragma once

#include <cstdint>
#include <rubble/math.hpp>
#include <rubble/result.hpp>

namespace rubble {

/// A part of the world. The default one is everywhere.
struct Region {
  enum class Kind : uint8_t { Everywhere, Box, Sphere, HalfSpace };

  Kind kind = Kind::Everywhere;
  Transform pose{};  ///< A half-space is everything below y = 0 in this frame.
  Vec3 size{};       ///< Of a box, from face to face.
  float radius = 0;  ///< Of a sphere.

  static Region box(Vec3 size, Vec3 position = {}, Quat rotation = {}) {
    return {.kind = Kind::Box, .pose = {position, rotation}, .size = size};
  }
  static Region sphere(float radius, Vec3 position = {}) {
    return {.kind = Kind::Sphere, .pose = {position}, .radius = radius};
  }
  static Region below(float height) { return {.kind = Kind::HalfSpace, .pose = {{0, height, 0}}}; }
};

/// Checks that numbers are finite and sizes positive.
Result<void> validate(const Region& region);

}  // namespace rubble
