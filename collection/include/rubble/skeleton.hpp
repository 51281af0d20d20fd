// A character's bones, what they collide as, and the clips that move them.
#pragma once

#include <cstdint>
#include <rubble/math.hpp>
#include <rubble/result.hpp>
#include <rubble/shape.hpp>
#include <string>
#include <vector>

namespace rubble {

struct Bone {
  std::string name{};
  int32_t parent = -1;  ///< An earlier bone, or -1 for none.
  // At rest, in the parent's frame.
  Vec3 position{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};

  /// In the bone's frame, in metres, whatever the scales. With no parts, the bone meets nothing.
  Compound collider{};

  // How far it turns from rest in a ragdoll; rad.
  Vec3 axis{0, 1, 0};                         ///< In the bone's frame.
  float swing = 0.8f;                         ///< Of the axis. Zero makes a hinge.
  float min_twist = -0.4f, max_twist = 0.4f;  ///< About the axis.
};

enum class Interpolation : uint8_t { Step, Linear, Cubic };

/// A value over time, as in glTF. It holds still before the first key and after the last.
template <class T>
struct Keys {
  std::vector<float> times{};  ///< s, ascending. With none, the value is that at rest.
  /// One for each time. If cubic, three: the slope before, the value, and the slope after.
  std::vector<T> values{};
  Interpolation interpolation = Interpolation::Linear;
};

struct Clip {
  struct Channel {
    uint32_t bone = 0;
    Keys<Vec3> position{};
    Keys<Quat> rotation{};
    Keys<Vec3> scale{};
  };
  std::string name{};
  std::vector<Channel> channels{};

  /// The time of the last key; s.
  float duration() const;
};

struct Skeleton {
  std::vector<Bone> bones{};
  std::vector<Clip> clips{};
};

/// Checks parents, colliders, limits and keys, and that every number is finite.
Result<void> validate(const Skeleton& skeleton);

/// From each bone's frame to the skeleton's, `time` seconds into a clip, or at rest without one.
/// Scales move bones, and are not in the result.
Result<std::vector<Transform>> pose_of(const Skeleton& skeleton, const Clip& clip = {},
                                       float time = 0);

/// Gives each bone capsules that reach to its children, in place of its collider and axis.
/// `thickness` is their radius as a share of their length.
Result<void> fit_colliders(Skeleton& skeleton, float thickness = 0.2f);

}  // namespace rubble
