// A spatial index of boxes that come, go and move, which never stops to rebuild.
#pragma once

#include <memory>
#include <rubble/world_options.hpp>

#include "collision/spatial/layout.hpp"

namespace rubble::collision::spatial {

/// One layout answers queries and follows each change. Once it is worn, a second is built a slice
/// at a time, catches up with the ids on a dirty list, and takes its place.
class BoxIndex {
 public:
  /// The work of one slice. Changes add to it, so that a build keeps ahead of them.
  static constexpr size_t kLeastWork = 16384, kWorkPerChange = 24;

  BoxIndex(SpatialIndex kind, Simd simd);

  /// Inserts or moves. Queries may not see a new id until take_in().
  void set(uint32_t id, const Bounds& box);
  void remove(uint32_t id) { set(id, {}); }
  // Both return the work done, which depends on the changes since the last call and not on how many
  // boxes there are.
  size_t take_in();
  size_t rebuild_a_slice();
  size_t tidy() {
    const size_t intake = take_in();
    return intake + rebuild_a_slice();
  }
  bool is_rebuilding() const { return stage_ != Stage::Idle; }

  /// Appends the ids whose boxes a Bounds overlaps or a SweptBox enters, in any order. Many threads
  /// may ask at once.
  template <class Box>
  void query(const Box& box, std::vector<uint32_t>& found) const {
    front_->query(box, found);
  }

  /// Only the boxes, since how they are laid out decides no result.
  void transfer(auto& archive) {
    std::vector<Bounds> boxes = boxes_;
    archive(boxes);
    if (!archive.is_loading()) return;
    for (uint32_t id = 0; id < boxes.size(); ++id)
      if (!boxes[id].empty()) set(id, boxes[id]);
    boxes_.resize(boxes.size());
    is_dirty_.resize(boxes.size());
    take_in();
  }

 private:
  enum class Stage : uint8_t { Idle, Gathering, Building, CatchingUp };

  void pass_on(uint32_t id, Layout& layout) const;
  // Each returns true when it has finished.
  bool gather(Work& work);
  bool catch_up(Work& work);

  std::unique_ptr<Layout> front_, back_;
  std::vector<Bounds> boxes_;  // For each id.
  size_t count_ = 0;
  size_t changes_ = 0;  // Since the last slice.

  Stage stage_ = Stage::Idle;
  std::vector<Entry> entries_;
  uint32_t gathered_ = 0;          // The ids below this are in `entries_`, if they had a box.
  std::vector<uint32_t> dirty_;    // Those that the back layout may have wrong.
  std::vector<uint8_t> is_dirty_;  // For each id.
};

}  // namespace rubble::collision::spatial
