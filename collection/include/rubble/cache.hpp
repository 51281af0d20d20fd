// A recorded simulation: a .rcache file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <rubble/collection.hpp>
#include <rubble/math.hpp>
#include <rubble/result.hpp>
#include <rubble/shape.hpp>
#include <string>
#include <vector>

namespace rubble {

/// What a cache records. Its tracks are every destructible's pieces in order, then the bodies.
struct CacheContents {
  /// Where a piece came from, if it was cut at run time.
  struct Birth {
    uint32_t parent = 0;  ///< The piece that was cut, which is absent from `frame` on.
    uint32_t frame = 0;   ///< The new piece is absent before it.
    friend bool operator==(const Birth&, const Birth&) = default;
  };
  struct Destructible {
    std::string name;
    Collection collection;
    std::vector<Birth> births{};  ///< Of its last pieces; see CacheWriter::add_pieces().
  };
  struct Body {
    std::string name;
    Shape shape;
  };

  double fps = 60;
  std::vector<Destructible> destructibles;
  std::vector<Body> bodies;

  size_t track_count() const;
};

/// One moment, with a row for each track.
struct CacheFrame {
  std::vector<Transform> transforms;  ///< From the piece's or body's frame to the world.
  /// 1, or less while it shrinks about its frame's origin, or 0 while it is absent from the world.
  std::vector<float> scales;
};

/// A cheap handle to an open file, from which frames are read as they are needed.
class Cache {
 public:
  const CacheContents& contents() const;
  /// Frame 0 is the state before the first step.
  uint32_t frame_count() const;
  Result<CacheFrame> frame(uint32_t index) const;

 private:
  struct File;
  friend Result<Cache> load_cache(const std::filesystem::path& path);
  explicit Cache(std::shared_ptr<File> file) : file_(std::move(file)) {}
  std::shared_ptr<File> file_;
};

Result<Cache> load_cache(const std::filesystem::path& path);

/// Streams frames to disk. The file appears at finish(); without that, nothing is left behind.
class CacheWriter {
 public:
  static Result<CacheWriter> create(const std::filesystem::path& path,
                                    const CacheContents& contents);
  CacheWriter(CacheWriter&&) noexcept;
  CacheWriter& operator=(CacheWriter&&) noexcept;
  ~CacheWriter();

  /// Records a CutEvent of the destructible at this index: from the next frame on, the next `count`
  /// pieces of `grown` have tracks, and take the place of `parent`. `grown` replaces its
  /// collection, and may hold the pieces of later calls before that frame.
  Result<void> add_pieces(uint32_t destructible, const Collection& grown, uint32_t parent,
                          uint32_t count);
  /// With a row for each track that there is so far.
  Result<void> add_frame(const CacheFrame& frame);
  Result<void> finish();

 private:
  struct File;
  explicit CacheWriter(std::unique_ptr<File> file);
  std::unique_ptr<File> file_;
};

}  // namespace rubble
