#pragma once

#include <rubble/cache.hpp>
#include <span>

namespace rubble {

/// Streams frames to disk. The file appears at finish(); without that, nothing is left behind.
class CacheWriter {
 public:
  static Result<CacheWriter> create(const std::filesystem::path& path,
                                    const CacheContents& contents);
  CacheWriter(CacheWriter&&) noexcept;
  CacheWriter& operator=(CacheWriter&&) noexcept;
  ~CacheWriter();

  // From the next frame on, these have tracks. A destructible's come before those of all bodies.
  Result<void> add_destructible(std::string name, const Collection& collection);
  Result<void> add_body(std::string name, const Shape& shape);
  /// Records a CutEvent of the destructible at this index: from the next frame on, the next `count`
  /// pieces of `grown` have tracks, and take the place of `parent`. `grown` replaces its
  /// collection, and may hold the pieces of later calls before that frame.
  Result<void> add_pieces(uint32_t destructible, const Collection& grown, uint32_t parent,
                          uint32_t count);
  /// From the next frame on. A broken bond stays broken. `damage` and `load` may both be empty, to
  /// keep the last ones.
  Result<void> set_bonds(uint32_t destructible, const CacheBonds& bonds);
  /// Adds to the poses of the field at this index, without holding them in memory.
  Result<void> add_field_pose(uint32_t field, const Transform& pose);
  /// With a row for each track that there is so far. Its clusters and activities may be empty, for
  /// tracks that are all loose and awake. A track that does not move with its cluster is stored
  /// alone. The events' own `frame` is ignored.
  Result<void> add_frame(const CacheFrame& frame, std::span<const CacheEvent> events = {});
  Result<void> finish();

 private:
  struct File;
  explicit CacheWriter(std::unique_ptr<File> file);
  std::unique_ptr<File> file_;
};

}  // namespace rubble
