// A cache's frames, turned into keys.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "job.hpp"

namespace rubble::exporting {

/// A value at the first and last frames, and on both sides of every change.
template <class T>
struct Keys {
  std::vector<float> frames;  ///< Whole, except for those that keep a fast turn true.
  std::vector<T> values;

  /// Takes each moment in turn.
  void add(float frame, const T& value) {
    if (values.size() >= 2 && value == values.back() && value == values.end()[-2]) {
      frames.back() = frame;
    } else {
      frames.push_back(frame);
      values.push_back(value);
    }
  }
  bool changes() const { return values.size() > 2 || values.front() != values.back(); }
  /// The bytes of the values that must be written.
  size_t size() const { return changes() ? values.size() * sizeof(T) : 0; }
};

struct Motion {
  Keys<Vec3> position;
  Keys<Quat> rotation;  ///< Of unit length, each on the same side as the one before.
  Keys<Vec3> scale;     ///< It steps, so that new pieces appear just as their parent vanishes.
  bool has_appeared = false;

  /// Takes each frame in turn.
  void add(uint32_t frame, Transform transform, float size);
  /// For a moment between two frames.
  void add_pose(float frame, const Transform& transform);
};

/// For each track, such that blending its keys follows the Player. Progress runs between the two
/// fractions. `check_size` is told the keys' bytes every few frames, and may throw before they fill
/// the memory.
std::vector<Motion> read_motions(const Job& job, double from, double to,
                                 const std::function<void(uint64_t)>& check_size = {});

}  // namespace rubble::exporting
