#include "files/births.hpp"

#include <algorithm>
#include <string>

#include "checker.hpp"
#include "motion/frames.hpp"

namespace rubble::files {

Result<void> check_births(const CacheContents::Destructible& destructible, uint32_t frame_count) {
  const std::vector<CacheContents::Birth>& births = destructible.births;
  const size_t pieces = destructible.collection.pieces().size();
  if (births.empty()) return {};
  checks::Checker check;
  if (births.size() >= pieces) check.fail("it has no piece that was there from the start");
  std::vector<bool> is_cut(pieces);
  for (size_t i = 0; i < births.size() && check.ok(); ++i) {
    const size_t piece = pieces - births.size() + i;
    const CacheContents::Birth birth = births[i];
    if (i > 0 && birth == births[i - 1]) continue;
    check.require(birth.frame <= frame_count, "piece", piece, "is born after the last frame");
    check.require(birth.frame >= (i == 0 ? destructible.first_frame : births[i - 1].frame), "piece",
                  piece, "is born before the one that it follows");
    check.require(birth.parent < piece, "piece", piece, "needs an earlier piece as its parent");
    if (!check.ok()) break;
    check.require(!is_cut[birth.parent], "piece", birth.parent, "is cut twice");
    is_cut[birth.parent] = true;
  }
  if (check.ok()) return {};
  return Error{"destructible \"" + destructible.name + "\": " + check.result().error().message};
}

TrackOrder::TrackOrder(const CacheContents& contents) {
  std::vector<Track> born;
  uint32_t number = 0;
  for (const CacheContents::Destructible& destructible : contents.destructibles) {
    const uint32_t first = number;
    for (size_t i = destructible.births.size(); i < destructible.collection.pieces().size(); ++i)
      tracks_.push_back({number++, destructible.first_frame});
    for (const CacheContents::Birth& birth : destructible.births)
      born.push_back({number++, birth.frame, first + birth.parent});
  }
  for (const CacheContents::Body& body : contents.bodies)
    tracks_.push_back({number++, body.first_frame});
  tracks_.insert(tracks_.end(), born.begin(), born.end());
  std::stable_sort(tracks_.begin(), tracks_.end(),
                   [](const Track& a, const Track& b) { return a.born < b.born; });
  places_.resize(size());
  for (uint32_t place = 0; place < size(); ++place) places_[number_at(place)] = place;
}

CacheFrame TrackOrder::to_stored(const CacheFrame& frame) const {
  CacheFrame stored = motion::absent_tracks(size());
  std::vector<uint32_t> firsts(size(), kNone);
  for (uint32_t place = 0; place < size(); ++place) {
    const uint32_t number = number_at(place);
    uint32_t& first = firsts[frame.clusters.empty() ? number : frame.clusters[number]];
    stored.transforms[place] = frame.transforms[number];
    stored.scales[place] = frame.scales[number];
    stored.clusters[place] = first = std::min(first, place);
    stored.activities[place] =
        frame.activities.empty() ? Activity::Awake : frame.activities[number];
  }
  return stored;
}

CacheFrame TrackOrder::from_stored(const CacheFrame& stored, uint32_t index) const {
  CacheFrame frame = motion::absent_tracks(size());
  std::vector<uint32_t> lowests(size(), kNone);
  for (uint32_t number = 0; number < size(); ++number) {
    const uint32_t place = place_of(number);
    if (tracks_[place].born > index) continue;
    uint32_t& lowest = lowests[stored.clusters[place]];
    frame.transforms[number] = stored.transforms[place];
    frame.scales[number] = stored.scales[place];
    frame.clusters[number] = lowest = std::min(lowest, number);
    frame.activities[number] = stored.activities[place];
  }
  return frame;
}

Result<void> TrackOrder::check_parents(const CacheFrame& frame, uint32_t index) const {
  checks::Checker check;
  for (const Track& track : tracks_)
    if (track.parent != kNone && track.born <= index)
      check.require(frame.scales[track.parent] == 0, "track", track.parent,
                    "has been cut, so its scale must be 0");
  return check.result();
}

}  // namespace rubble::files
