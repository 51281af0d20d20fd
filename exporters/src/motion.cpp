#include "motion.hpp"

#include <algorithm>
#include <optional>
#include <rubble/player.hpp>
#include <string>
#include <utility>

#include "tracks.hpp"

namespace rubble::exporting {
namespace {

constexpr uint32_t kMostMoments = 1 << 22;  // That a float tells apart, in frames or in seconds.
constexpr uint32_t kMostParts = 32;         // Of a frame.
constexpr float kLeastTolerance = 1e-4f;    // m
/// Frames that are gathered before they become keys. Touching every track's keys for each frame
/// would miss the processor's caches every time.
constexpr uint32_t kBatch = 16;

struct Sample {
  float moment = 0;
  Transform transform;
  std::optional<float> scale{};  ///< Only on a frame.
};
using Samples = std::vector<std::vector<Sample>>;  // For each track.

const CacheFrame& seek(Player& player, double frame, const Job& job) {
  if (const auto done = player.seek(frame / job.contents.fps); !done) {
    throw Failure(done.error().message);
  }
  return player.frame();
}

/// In radians, at most: how far a blend of two rotations' components is from a steady turn.
float unevenness(Quat a, Quat b) {
  const float chord_squared = std::max(0.0f, 2 - 2 * std::abs(dot(a, b)));
  return 0.05f * chord_squared * std::sqrt(chord_squared);
}

/// A reader moves each track in a straight line, which would pull a turning cluster's pieces into
/// one another, and some, like Blender, blend a rotation's components. This divides the way to
/// `frame` for the tracks that would stray, halving it as often as each needs.
void add_arcs(const Job& job, Player& player, uint32_t frame, const std::vector<float>& radii,
              Samples& samples) {
  const CacheFrame start = player.frame();
  const std::vector<Transform> middles = seek(player, frame - 0.5, job).transforms;
  const CacheFrame& end = seek(player, frame, job);
  const float tolerance = std::max(job.contents.error, kLeastTolerance);
  const uint32_t most = std::min(kMostParts, kMostMoments / frame);

  std::vector<std::pair<size_t, uint32_t>> arcs;  // Tracks, and how many parts each needs.
  uint32_t finest = 1;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (end.scales[i] == 0 || start.scales[i] == 0) continue;
    const Vec3 straight = (start.transforms[i].position + end.transforms[i].position) * 0.5f;
    float stray = length(middles[i].position - straight);
    float lag = radii[i] * unevenness(start.transforms[i].rotation, end.transforms[i].rotation);
    uint32_t parts = 1;
    for (; stray + lag > tolerance && 2 * parts <= most; parts *= 2) {
      // They go with the square and the cube of the angle, or a little less if it is wide.
      stray *= parts == 1 ? 0.3f : 0.25f;
      lag *= 0.125f;
    }
    if (parts > 1) arcs.emplace_back(i, parts);
    finest = std::max(finest, parts);
  }
  for (uint32_t step = 1; step < finest; ++step) {
    const float moment = float(frame - 1) + float(step) / float(finest);
    const CacheFrame& between = seek(player, moment, job);
    for (const auto& [track, parts] : arcs) {
      if (step * parts % finest == 0) samples[track].push_back({moment, between.transforms[track]});
    }
  }
}

}  // namespace

void Motion::add_pose(float frame, const Transform& transform) {
  Quat q = normalized(transform.rotation);
  if (frame > 0 && dot(q, rotation.values.back()) < 0) q = {-q.x, -q.y, -q.z, -q.w};
  position.add(frame, transform.position);
  rotation.add(frame, q);
}

void Motion::add(uint32_t frame, Transform transform, float size) {
  scale.add(float(frame), Vec3{size, size, size});
  if (size == 0 && frame > 0) {
    // Otherwise it would fly towards wherever it is kept, during the frame before it vanishes.
    position.add(float(frame), Vec3(position.values.back()));
    rotation.add(float(frame), Quat(rotation.values.back()));
    return;
  }
  const Quat q = normalized(transform.rotation);
  if (!is_finite(transform.position) || !(dot(q, q) > 0.5f)) {
    throw Failure("frame " + std::to_string(frame) + " has a transform that is not valid");
  }
  if (size > 0 && !has_appeared) {
    // It waits where it will appear, so that motion blur does not draw it flying there.
    std::fill(position.values.begin(), position.values.end(), transform.position);
    std::fill(rotation.values.begin(), rotation.values.end(), q);
    has_appeared = true;
  }
  add_pose(float(frame), transform);
}

std::vector<Motion> read_motions(const Job& job, double from, double to,
                                 const std::function<void(uint64_t)>& check_size) {
  const uint32_t count = job.cache->frame_count();
  if (count > kMostMoments) {
    throw Failure("a clip holds at most " + std::to_string(kMostMoments) + " frames");
  }
  Player player = or_throw(Player::create(*job.cache));
  const std::vector<float> radii = radii_of(Tracks(job));
  std::vector<Motion> motions(job.contents.track_count());
  Samples samples(motions.size());
  for (uint32_t f = 0; f < count; ++f) {
    job.report(from + (to - from) * f / count);
    if (f > 0) add_arcs(job, player, f, radii, samples);
    const CacheFrame& frame = seek(player, f, job);
    for (size_t i = 0; i < samples.size(); ++i) {
      samples[i].push_back({float(f), frame.transforms[i], frame.scales[i]});
    }
    if (f % kBatch != 0 && f + 1 < count) continue;
    uint64_t size = 0;
    for (size_t i = 0; i < motions.size(); ++i) {
      for (const auto& [moment, transform, scale] : samples[i]) {
        if (scale) {
          motions[i].add(uint32_t(moment), transform, *scale);
        } else {
          motions[i].add_pose(moment, transform);
        }
      }
      samples[i].clear();
      size += motions[i].position.size() + motions[i].rotation.size() + motions[i].scale.size();
    }
    if (check_size) check_size(size);
  }
  return motions;
}

}  // namespace rubble::exporting
