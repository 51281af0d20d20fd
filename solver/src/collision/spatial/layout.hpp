// The interface of the spatial indexes.
#pragma once

#include <cstdint>
#include <limits>
#include <rubble/math.hpp>
#include <span>
#include <vector>

#include "collision/swept_box.hpp"

namespace rubble::collision::spatial {

/// The present box of each id: an empty one if it has none.
using Boxes = std::span<const Bounds>;

/// Where an id was when a build began.
struct alignas(16) Entry {
  float center[3];
  uint32_t id;

  static Entry of(uint32_t id, const Bounds& box) {
    const Vec3 center = box.center();
    return {{center.x, center.y, center.z}, id};
  }
};

/// Effort is counted rather than timed, so that every run does the same. One unit is a look at one
/// entry.
struct Work {
  static constexpr size_t kPerBox = 8;    ///< To put a box in a node.
  static constexpr size_t kPerNode = 32;  ///< To clear a node, or choose among its boxes.

  size_t limit = std::numeric_limits<size_t>::max();
  size_t done = 0;

  bool spent() const { return done >= limit; }
};

/// An arrangement of boxes, under small integer ids, that is built a little at a time. It can then
/// follow any change, but gets slower as it does.
class Layout {
 public:
  virtual ~Layout() = default;

  /// Forgets everything. It may reorder `entries`, and uses them until build() has finished.
  virtual void start(std::span<Entry> entries) = 0;
  /// Goes on until the work is spent, or returns true. Until then nothing else may be called.
  virtual bool build(Boxes boxes, Work& work) = 0;

  /// Inserts or moves. Queries may not see a new id until flush(), which ignores the work's limit.
  virtual void set(uint32_t id, const Bounds& box) = 0;
  virtual void remove(uint32_t id) = 0;
  virtual void flush(Boxes boxes, Work& work) = 0;
  /// What the changes since the build cost queries, as so many more nodes' worth of volume.
  virtual double wear() const = 0;

  /// Appends, once each and in any order, exactly the ids whose boxes `box` overlaps or enters.
  virtual void query(const Bounds& box, std::vector<uint32_t>& found) const = 0;
  virtual void query(const SweptBox& box, std::vector<uint32_t>& found) const = 0;
};

}  // namespace rubble::collision::spatial
