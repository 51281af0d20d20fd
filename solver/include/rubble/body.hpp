// Ordinary bodies: how they are made, and how they are doing.
#pragma once

#include <cstdint>
#include <limits>
#include <rubble/material.hpp>
#include <rubble/math.hpp>
#include <rubble/shape.hpp>

namespace rubble {

enum class Motion : uint8_t {
  Dynamic,
  Static,
  Kinematic,  ///< Keeps its velocity, whatever it meets.
};

inline constexpr float kUnlimited = std::numeric_limits<float>::infinity();
inline constexpr uint32_t kAllLayers = ~0u;

/// Sets of layers, a bit for each. Two things collide, or one senses the other, only if each is on
/// a layer that the other collides with.
struct Filter {
  uint32_t layers = 1;
  uint32_t collides_with = kAllLayers;
  uint32_t query_layers = 1;  ///< Queries see these, and take no notice of the other two.
  friend bool operator==(const Filter&, const Filter&) = default;
};

/// With nothing else acting, a speed falls as exp(-damping × time); 1/s.
struct Damping {
  float linear = 0, angular = 0;
  friend bool operator==(const Damping&, const Damping&) = default;
};

/// Positions and velocities are those of the body's own frame.
struct BodyOptions {
  Shape shape{};
  Motion motion = Motion::Dynamic;
  Material material{};
  Vec3 position{};
  Quat rotation{};
  Vec3 velocity{};
  Vec3 angular_velocity{};  ///< rad/s
  Damping damping{};
  Filter filter{};
  bool contact_events = false;  ///< Whether its contacts appear in Events::contacts.
  bool sensor = false;  ///< Touches nothing, and reports what overlaps it. It cannot be dynamic.
};

struct BodyState {
  Vec3 position;
  Quat rotation;
  Vec3 velocity;
  Vec3 angular_velocity;
  float mass = 0;  ///< kg; zero unless the body is dynamic.
  bool sleeping = false;
};

}  // namespace rubble
