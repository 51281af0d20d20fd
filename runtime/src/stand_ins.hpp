// The kinematic bodies that stand for a cache's tracks in a world.
#pragma once

#include <map>
#include <optional>
#include <rubble/cache.hpp>
#include <rubble/world.hpp>
#include <vector>

namespace rubble::playing {

class StandIns {
 public:
  /// Each is made like `model`. The world and the contents must outlive this.
  StandIns(World& world, const CacheContents& contents, BodyOptions model);
  StandIns(const StandIns&) = delete;
  StandIns& operator=(const StandIns&) = delete;
  ~StandIns();

  enum class Way : uint8_t { Jump, Travel };
  /// Adds, moves and removes bodies to match a frame. Those that travel do so in the next step.
  Result<void> follow(const CacheFrame& frame, Way way);
  void shift_origin(Vec3 origin);
  /// For good.
  void dismiss(uint32_t track);

  bool is_dismissed(uint32_t track) const { return tracks_[track].dismissed; }
  /// Whether something else, such as a kill field, has taken its body from the world.
  bool is_killed(uint32_t track) const {
    return tracks_[track].body && !world_.body(tracks_[track].body);
  }
  std::optional<uint32_t> track_of(BodyId body) const;

 private:
  struct Track {
    const CollectionData* collection;  ///< Null for an ordinary body.
    uint32_t index;                    ///< Of the piece or the body.
    BodyId body{};
    Transform pose{};
    bool dismissed = false;
  };

  Shape shape_of(const Track& track) const;
  Result<void> add(uint32_t track, const Transform& pose);
  void remove(Track& track);

  World& world_;
  const CacheContents& contents_;
  BodyOptions model_;
  std::vector<Track> tracks_;
  std::map<BodyId, uint32_t> numbers_;
};

}  // namespace rubble::playing
