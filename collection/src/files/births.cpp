#include "files/births.hpp"

#include <algorithm>
#include <string>

#include "checker.hpp"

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
    check.require(i == 0 || birth.frame >= births[i - 1].frame, "piece", piece,
                  "is born before the one that it follows");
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
      tracks_.push_back({number++});
    for (const CacheContents::Birth& birth : destructible.births)
      born.push_back({number++, birth.frame, first + birth.parent});
  }
  for (size_t i = 0; i < contents.bodies.size(); ++i) tracks_.push_back({number++});
  std::stable_sort(born.begin(), born.end(),
                   [](const Track& a, const Track& b) { return a.born < b.born; });
  tracks_.insert(tracks_.end(), born.begin(), born.end());
}

CacheFrame TrackOrder::to_stored(const CacheFrame& frame) const {
  CacheFrame stored = frame;
  for (size_t i = 0; i < tracks_.size(); ++i) {
    stored.transforms[i] = frame.transforms[tracks_[i].number];
    stored.scales[i] = frame.scales[tracks_[i].number];
  }
  return stored;
}

CacheFrame TrackOrder::from_stored(const CacheFrame& stored, uint32_t index) const {
  CacheFrame frame{std::vector<Transform>(tracks_.size()), std::vector<float>(tracks_.size())};
  for (size_t i = 0; i < tracks_.size() && tracks_[i].born <= index; ++i) {
    frame.transforms[tracks_[i].number] = stored.transforms[i];
    frame.scales[tracks_[i].number] = stored.scales[i];
  }
  return frame;
}

Result<void> TrackOrder::check_parents(const CacheFrame& frame, uint32_t index) const {
  checks::Checker check;
  for (auto track = tracks_.rbegin(); track != tracks_.rend() && track->parent != kNone; ++track)
    check.require(track->born > index || frame.scales[track->parent] == 0, "track", track->parent,
                  "has been cut, so its scale must be 0");
  return check.result();
}

}  // namespace rubble::files
