// How `smash` sets an object up and hits it.
#pragma once

#include <cstdint>
#include <optional>
#include <rubble/collection.hpp>
#include <rubble/materials.hpp>
#include <rubble/shape.hpp>

namespace rubble::baking {

constexpr uint32_t kSmashPieces = 300;

/// In the world, whose ground is at y = 0. Numbers are rounded, for people to edit.
struct Shot {
  float duration = 0;  ///< s; far longer than debris takes to settle.
  float fps = 0;
  float flight_time = 0;  ///< s, until the boulder would reach `target`.
  Vec3 target;

  Vec3 position;  ///< Of the object.
  Material material;
  std::optional<float> base_height;        ///< What reaches below this is anchored; m.
  float sleep_speed = 0, sleep_start = 0;  ///< m/s, s

  Convex boulder;
  float boulder_density = 0;
  Vec3 boulder_position, boulder_velocity;
};

float longest_side(const Bounds& bounds);

/// 1, unless a mesh is so large or small that its unit is unlikely to be the metre.
float smash_scale(float size);

/// `vigour` scales the boulder's speed.
Shot plan_shot(const Collection& object, float vigour = 1);

/// Strengthens the material if the object's weight, at this share of its strength, would crack it.
void make_stand(Shot& shot, float load);

}  // namespace rubble::baking
