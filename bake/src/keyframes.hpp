// The path of a kinematic body.
#pragma once

#include <rubble/math.hpp>
#include <span>

namespace rubble::baking {

struct Keyframe {
  double time = 0;  ///< s
  Transform pose{};
};

/// Between keyframes it moves along a line and turns the shortest way, both at even speed. Before
/// the first and after the last it holds still. There is at least one, and their times ascend.
Transform pose_at(std::span<const Keyframe> keyframes, double time);

}  // namespace rubble::baking
