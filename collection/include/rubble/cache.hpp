// A recorded simulation: a .rcache file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <rubble/break_cause.hpp>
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
    std::vector<Birth> births{};  ///< Of its last pieces.
    uint32_t first_frame = 0;     ///< It is absent before this.
  };
  struct Body {
    std::string name;
    Shape shape;
    uint32_t first_frame = 0;  ///< It is absent before this.
  };

  /// Where and when a field acted, for drawing.
  struct Field {
    std::string name;
    Shape region;  ///< A box, a sphere, or a plane with all that is below it.
    Range frames;
    std::vector<Transform> poses;  ///< From its first frame on. The last one holds.
  };

  double fps = 60;
  std::vector<Destructible> destructibles;
  std::vector<Body> bodies;
  /// m; no vertex is further than this from where it was. With zero, every bit is kept.
  float error = 0.001f;
  bool ground = false;  ///< Whether the world had a plane at y = 0 that is not among `bodies`.
  std::vector<Field> fields{};

  size_t track_count() const;
};

enum class Activity : uint8_t {
  Awake,
  Asleep,
  Fixed,     ///< A body that nothing moves, or a piece of an anchored cluster.
  Anchored,  ///< A fixed piece that is itself held by an anchor.
};

/// One moment, with a row for each track.
struct CacheFrame {
  std::vector<Transform> transforms;  ///< From the piece's or body's frame to the world.
  /// 1, or less while it shrinks about its frame's origin, or 0 while it is absent from the world.
  std::vector<float> scales;
  std::vector<uint32_t> clusters{};  ///< The lowest of the tracks that move as one with this one.
  std::vector<Activity> activities{};
};

/// A destructible's bonds at one moment, with a row for each.
struct CacheBonds {
  std::vector<uint8_t> broken;
  // As in BondState, from 0 to 1, to within 0.01. They are sampled, and may be a few frames old.
  std::vector<float> damage, load;
};

/// Something that happened in the step that led to a frame. Its members are those of the world's
/// events.
struct CacheEvent {
  enum class Kind : uint8_t { Break, Collision, Sleep, Removal, Cut, JointBreak };
  static constexpr uint32_t kNone = ~0u;

  Kind kind = Kind::Break;
  uint32_t frame = 0;
  uint32_t track = kNone;  ///< Of the piece or body. For a break, the smaller of the two pieces.
  uint32_t bond = kNone;   ///< Of a break, in that piece's collection. None for a seam.
  Vec3 position{}, velocity{};
  float size = 0;  ///< m
  uint32_t tag = 0;
  // Of a break.
  Vec3 normal{};
  float area = 0;  ///< m²
  BreakCause cause = BreakCause::Impact;

  friend bool operator==(const CacheEvent&, const CacheEvent&) = default;
};

/// A cheap handle to an open file, from which frames are read as they are needed, by any threads.
class Cache {
 public:
  const CacheContents& contents() const;
  /// Frame 0 is the state before the first step.
  uint32_t frame_count() const;
  Result<CacheFrame> frame(uint32_t index) const;
  Result<CacheBonds> bonds(uint32_t destructible, uint32_t frame) const;
  /// Of those frames, in order.
  Result<std::vector<CacheEvent>> events(Range frames) const;
  uint64_t event_count() const;
  /// How much of the file the frames take.
  uint64_t motion_bytes() const;

 private:
  struct File;
  friend Result<Cache> load_cache(const std::filesystem::path& path);
  explicit Cache(std::shared_ptr<File> file) : file_(std::move(file)) {}
  std::shared_ptr<File> file_;
};

Result<Cache> load_cache(const std::filesystem::path& path);

}  // namespace rubble
