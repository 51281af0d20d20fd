#include "files/cache_checks.hpp"

#include <cmath>

#include "checker.hpp"
#include "motion/frames.hpp"

namespace rubble::files {
namespace {

bool is_share(float value) { return value >= 0 && value <= 1; }

}  // namespace

Result<void> check_frame(const CacheFrame& frame, uint32_t index, const TrackOrder& order) {
  checks::Checker check;
  check.require_count(frame.transforms.size(), "transforms", order.size(), "tracks");
  check.require_count(frame.scales.size(), "scales", order.size(), "tracks");
  if (!frame.clusters.empty())
    check.require_count(frame.clusters.size(), "clusters", order.size(), "tracks");
  if (!frame.activities.empty())
    check.require_count(frame.activities.size(), "activities", order.size(), "tracks");
  check.require_each(frame.transforms, "track", "has a position that is not finite",
                     [](const Transform& t) { return is_finite(t.position); });
  check.require_each(frame.transforms, "track", "has a rotation that is not a unit quaternion",
                     [](const Transform& t) { return motion::is_unit(t.rotation); });
  check.require_each(frame.scales, "track", "has a scale that is not from 0 to 1",
                     [](float scale) { return is_share(scale); });
  check.require_each(frame.activities, "track", "has an unknown activity",
                     [](Activity activity) { return activity <= Activity::Anchored; });
  for (uint32_t track = 0; track < frame.clusters.size(); ++track) {
    const uint32_t lowest = frame.clusters[track];
    check.require(lowest <= track && frame.clusters[lowest] == lowest, "track", track,
                  "has a cluster that is not named after its lowest track");
  }
  const Result<void> valid = check.ok() ? order.check_parents(frame, index) : check.result();
  if (valid) return {};
  return Error{"frame " + std::to_string(index) + ": " + valid.error().message};
}

Result<void> check_events(std::span<const CacheEvent> events, const CacheContents& contents) {
  if (events.empty()) return {};
  const motion::TrackIndex tracks(contents);
  checks::Checker check;
  check.require_each(events, "event", "is of an unknown kind", [](const CacheEvent& event) {
    return event.kind <= CacheEvent::Kind::JointBreak;
  });
  check.require_each(events, "event", "has a number that is not finite", [](const CacheEvent& e) {
    return is_finite(e.position) && is_finite(e.velocity) && is_finite(e.normal) &&
           std::isfinite(e.size) && std::isfinite(e.area);
  });
  check.require_each(events, "event", "names a track that does not exist",
                     [count = contents.track_count()](const CacheEvent& event) {
                       return event.track == CacheEvent::kNone || event.track < count;
                     });
  check.require_each(events, "event", "names a bond that does not exist", [&](const CacheEvent& e) {
    if (e.bond == CacheEvent::kNone) return true;
    const size_t owner = tracks.find(e.track).owner;
    return owner < contents.destructibles.size() &&
           e.bond < contents.destructibles[owner].collection.bonds().size();
  });
  return check.result();
}

Result<void> check_bonds(const CacheBonds& bonds, size_t count) {
  checks::Checker check;
  check.require_count(bonds.broken.size(), "flags", count, "bonds");
  if (bonds.damage.empty() && bonds.load.empty()) return check.result();
  check.require_count(bonds.damage.size(), "damages", count, "bonds");
  check.require_count(bonds.load.size(), "loads", count, "bonds");
  check.require_each(bonds.damage, "bond", "has damage that is not from 0 to 1", is_share);
  check.require_each(bonds.load, "bond", "has a load that is not from 0 to 1", is_share);
  return check.result();
}

}  // namespace rubble::files
