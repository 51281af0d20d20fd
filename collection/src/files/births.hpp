// The tracks of a cache that gains destructibles, pieces or bodies as it goes.
#pragma once

#include <cstdint>
#include <rubble/cache.hpp>
#include <vector>

namespace rubble::files {

/// Whether each new piece has an earlier one as its parent, which is cut only once, and whether
/// they are born in order.
Result<void> check_births(const CacheContents::Destructible& destructible, uint32_t frame_count);

/// A file keeps tracks in the order of their birth, so that new ones never move those before.
class TrackOrder {
 public:
  explicit TrackOrder(const CacheContents& contents);

  uint32_t size() const { return uint32_t(tracks_.size()); }
  /// The frame in which the last track begins.
  uint32_t last_birth() const { return tracks_.empty() ? 0 : tracks_.back().born; }
  /// From a track's number in a CacheFrame to its place in the file, and back.
  uint32_t place_of(uint32_t number) const { return places_[number]; }
  uint32_t number_at(uint32_t place) const { return tracks_[place].number; }

  /// A stored frame has every column, and its clusters are named after their first places.
  CacheFrame to_stored(const CacheFrame& frame) const;
  CacheFrame from_stored(const CacheFrame& stored, uint32_t index) const;
  /// Whether the pieces that have been cut by this frame are absent from it.
  Result<void> check_parents(const CacheFrame& frame, uint32_t index) const;

 private:
  struct Track {
    uint32_t number = 0;  ///< In a CacheFrame.
    uint32_t born = 0;
    uint32_t parent = kNone;  ///< Its number.
  };
  static constexpr uint32_t kNone = UINT32_MAX;

  std::vector<Track> tracks_;  // As stored.
  std::vector<uint32_t> places_;
};

}  // namespace rubble::files
