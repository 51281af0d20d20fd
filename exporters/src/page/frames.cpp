#include "page/frames.hpp"

#include <algorithm>
#include <cmath>

#include "page/series.hpp"

namespace rubble::exporting {
namespace {

// A series holds one column after another, each with a row for each track.
enum PoseColumn : uint8_t { kPosition = 0, kRotation = 3, kPoseColumns = 7 };
enum StateColumn : uint8_t { kScale, kActivity, kCluster, kLeader, kStateColumns };

constexpr double kRotationSteps = 16384, kScaleSteps = 255, kStepsPerRadius = 512;

int32_t whole(double value) { return int32_t(std::lround(std::clamp(value, -0x1p30, 0x1p30))); }

CacheFrame standing_frame(const CacheContents& contents) {
  CacheFrame frame;
  for (const CacheContents::Destructible& destructible : contents.destructibles)
    for (const Piece& piece : destructible.collection.pieces())
      frame.transforms.push_back({piece.center});
  frame.scales.resize(frame.transforms.size(), 1);
  frame.clusters.resize(frame.transforms.size(), 0);
  frame.activities.resize(frame.transforms.size(), Activity::Fixed);
  return frame;
}

/// Too small to see beside a typical piece, but no finer than the positions themselves.
double position_step(const CacheContents& contents, const CacheFrame& first) {
  std::vector<float> radii;
  for (const CacheContents::Destructible& destructible : contents.destructibles) {
    for (const Piece& piece : destructible.collection.pieces()) {
      float& radius = radii.emplace_back();
      for (const Vec3 vertex : piece.vertices.of(destructible.collection.data().mesh.positions))
        radius = std::max(radius, length(vertex));
    }
  }
  std::sort(radii.begin(), radii.end());
  const double typical = radii.empty() ? 0.05 : radii[radii.size() / 2];
  double step = std::clamp(typical / kStepsPerRadius, 1e-6, 1e-3);
  for (const Transform& transform : first.transforms)
    step = std::max(step, length(Vec3d(transform.position)) * 0x1p-24);
  return step;
}

/// A piece that moves as one with an earlier piece of its destructible, its leader, needs no pose.
/// That saves room, and rounding opens no cracks between them.
class TrackWriter {
 public:
  TrackWriter(const CacheContents& contents, double step, Output& output)
      : contents_(contents),
        step_(step),
        count_(contents.track_count()),
        poses_(count_ * kPoseColumns),
        states_(count_ * kStateColumns),
        pose_series_(output, "poses", poses_.size(), Series::Guess::SameChange),
        state_series_(output, "states", states_.size(), Series::Guess::SameValue) {}

  void add_frame(const CacheFrame& frame) {
    const std::vector<uint32_t> leaders = leaders_in(frame);
    for (uint32_t track = 0; track < count_; ++track) {
      const auto state = [&](StateColumn column) -> int32_t& {
        return states_[column * count_ + track];
      };
      state(kScale) = whole(std::ceil(frame.scales[track] * kScaleSteps));
      state(kActivity) = int32_t(frame.activities[track]);
      state(kCluster) = int32_t(frame.clusters[track]);
      state(kLeader) = int32_t(leaders[track]);
      if (leaders[track] == track && frame.scales[track] > 0)
        set_pose(track, frame.transforms[track]);
    }
    pose_series_.add_frame(poses_);
    state_series_.add_frame(states_);
  }

  void flush() {
    pose_series_.flush();
    state_series_.flush();
  }

 private:
  std::vector<uint32_t> leaders_in(const CacheFrame& frame) const {
    std::vector<uint32_t> leaders(count_);
    for (uint32_t track = 0; track < count_; ++track) leaders[track] = track;
    std::vector<uint32_t> of_cluster(count_, UINT32_MAX);
    uint32_t first = 0;
    for (const CacheContents::Destructible& destructible : contents_.destructibles) {
      const std::span<const Piece> pieces = destructible.collection.pieces();
      for (uint32_t track = first; track < first + pieces.size(); ++track) {
        if (frame.scales[track] == 0) continue;
        uint32_t& leader = of_cluster[frame.clusters[track]];
        if (leader < first || leader > track) leader = track;
        if (follows(frame.transforms[track], frame.transforms[leader],
                    pieces[track - first].center - pieces[leader - first].center))
          leaders[track] = leader;
      }
      first += uint32_t(pieces.size());
    }
    return leaders;
  }

  bool follows(const Transform& piece, const Transform& leader, Vec3 offset) const {
    const Quat turn = inverse(leader.rotation) * piece.rotation;
    return length(leader * offset - piece.position) <= step_ + contents_.error &&
           length(Vec3{turn.x, turn.y, turn.z}) <= 1 / kStepsPerRadius;
  }

  void set_pose(uint32_t track, const Transform& pose) {
    const auto cell = [&](int column) -> int32_t& { return poses_[column * count_ + track]; };
    for (int axis = 0; axis < 3; ++axis)
      cell(kPosition + axis) = whole(pose.position[axis] / step_);
    // Of a rotation's two quaternions, the one that is nearer to the last frame's.
    const Quat q = normalized(pose.rotation);
    const double parts[] = {q.x, q.y, q.z, q.w};
    double side = 0;
    for (int i = 0; i < 4; ++i) side += parts[i] * cell(kRotation + i);
    for (int i = 0; i < 4; ++i)
      cell(kRotation + i) = whole(parts[i] * (side < 0 ? -kRotationSteps : kRotationSteps));
  }

  const CacheContents& contents_;
  double step_;
  size_t count_;
  std::vector<int32_t> poses_, states_;
  Series pose_series_, state_series_;
};

/// For every bond of every destructible: its load in per cent, or -1 if it is broken.
std::vector<int32_t> bond_loads(const Job& job, uint32_t frame) {
  std::vector<int32_t> loads;
  for (uint32_t index = 0; index < job.contents.destructibles.size(); ++index) {
    if (!job.cache) {
      loads.resize(loads.size() + job.contents.destructibles[index].collection.bonds().size());
      continue;
    }
    const CacheBonds bonds = or_throw(job.cache->bonds(index, frame));
    for (size_t bond = 0; bond < bonds.broken.size(); ++bond)
      loads.push_back(bonds.broken[bond] ? -1 : int32_t(std::lround(bonds.load[bond] * 100)));
  }
  return loads;
}

uint32_t count_awake(const CacheFrame& frame) {
  uint32_t count = 0;
  for (uint32_t track = 0; track < frame.scales.size(); ++track)
    count += frame.scales[track] > 0 && frame.clusters[track] == track &&
             frame.activities[track] == Activity::Awake;
  return count;
}

}  // namespace

FramesWritten write_frames(const Job& job, Output& output) {
  const auto frame_at = [&](uint32_t index) {
    return job.cache ? or_throw(job.cache->frame(index)) : standing_frame(job.contents);
  };
  FramesWritten written{.position_step = position_step(job.contents, frame_at(0))};
  TrackWriter tracks(job.contents, written.position_step, output);
  Series bonds(output, "bonds", bond_loads(job, 0).size(), Series::Guess::SameValue);
  const uint32_t count = job.cache ? job.cache->frame_count() : 1;
  for (uint32_t index = 0; index < count; ++index) {
    job.report(double(index) / count);
    const CacheFrame frame = frame_at(index);
    tracks.add_frame(frame);
    bonds.add_frame(bond_loads(job, index));
    written.awake_bodies.push_back(count_awake(frame));
  }
  tracks.flush();
  bonds.flush();
  return written;
}

}  // namespace rubble::exporting
