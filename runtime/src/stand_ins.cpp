#include "stand_ins.hpp"

#include <string>
#include <utility>

namespace rubble::playing {

StandIns::StandIns(World& world, const CacheContents& contents, BodyOptions model)
    : world_(world), contents_(contents), model_(std::move(model)) {
  for (const CacheContents::Destructible& destructible : contents.destructibles)
    for (uint32_t piece = 0; piece < destructible.collection.pieces().size(); ++piece)
      tracks_.push_back({&destructible.collection.data(), piece});
  for (uint32_t body = 0; body < contents.bodies.size(); ++body) tracks_.push_back({nullptr, body});
}

StandIns::~StandIns() {
  for (Track& track : tracks_) remove(track);
}

Shape StandIns::shape_of(const Track& track) const {
  if (!track.collection) return contents_.bodies[track.index].shape;
  const CollectionData& data = *track.collection;
  Compound compound;
  for (const Hull& hull : data.pieces[track.index].hulls.of(data.hulls)) {
    const std::span<const Vec3> points = hull.points.of(data.hull_points);
    compound.parts.push_back({Convex{{points.begin(), points.end()}}});
  }
  return compound;
}

Result<void> StandIns::add(uint32_t track, const Transform& pose) {
  BodyOptions options = model_;
  options.shape = shape_of(tracks_[track]);
  options.position = pose.position;
  options.rotation = pose.rotation;
  const Result<BodyId> body = world_.add_body(options);
  if (!body) return Error{"track " + std::to_string(track) + ": " + body.error().message};
  tracks_[track].body = *body;
  numbers_.emplace(*body, track);
  return {};
}

void StandIns::remove(Track& track) {
  if (!track.body) return;
  numbers_.erase(track.body);
  (void)world_.remove(std::exchange(track.body, {}));  // It may have been killed.
}

Result<void> StandIns::follow(const CacheFrame& frame, Way way) {
  for (uint32_t number = 0; number < tracks_.size(); ++number) {
    Track& track = tracks_[number];
    const Transform& pose = frame.transforms[number];
    if (track.dismissed || frame.scales[number] == 0) {
      remove(track);
    } else if (is_killed(number)) {
      dismiss(number);
    } else if (!track.body) {
      if (auto added = add(number, pose); !added) return added;
    } else if (pose != track.pose) {
      if (way == Way::Jump) {
        (void)world_.set_velocity(track.body, {});  // It may be on its way somewhere else.
        if (auto moved = world_.set_pose(track.body, pose); !moved) return moved;
      } else if (auto aimed = world_.set_target(track.body, pose); !aimed) {
        return aimed;
      }
    }
    track.pose = pose;
  }
  return {};
}

void StandIns::shift_origin(Vec3 origin) {
  for (Track& track : tracks_) track.pose.position -= origin;
}

void StandIns::dismiss(uint32_t track) {
  remove(tracks_[track]);
  tracks_[track].dismissed = true;
}

std::optional<uint32_t> StandIns::track_of(BodyId body) const {
  const auto found = numbers_.find(body);
  if (found == numbers_.end()) return std::nullopt;
  return found->second;
}

}  // namespace rubble::playing
