#include "moment.hpp"

#include <algorithm>
#include <map>

#include "collection/mass.hpp"
#include "core/cube_root.hpp"
#include "solver/rotation.hpp"

namespace rubble::playing {
namespace {

/// The cache rounds damage, but a whole bond has some strength left.
constexpr float kMostDamage = 0.995f;
/// m³. An ordinary body's size only weighs its spin against its speed, so a typical one will do.
constexpr float kBodyVolume = 0.001f;

/// About this point a body flies on a parabola, however it spins.
Vec3 middle_of(const Shape& shape) {
  const Result<Mesh> mesh = to_mesh(shape);
  if (!mesh) return {};
  const Vec3 center(mass_properties(*mesh).center);
  return is_finite(center) && bounds_of(*mesh).contains({center, center}) ? center : Vec3{};
}

}  // namespace

Result<Moment> Moment::read(const Cache& cache, uint32_t frame, const Transform& pose) {
  Moment moment(cache, frame, pose);
  for (size_t i = 0; i < moment.frames_.size(); ++i) {
    if (frame + i < kNow || frame + i - kNow >= cache.frame_count()) continue;
    Result<CacheFrame> stored = cache.frame(uint32_t(frame + i - kNow));
    if (!stored) return stored.error();
    moment.frames_[i] = std::move(*stored);
  }
  return moment;
}

Vec3d Moment::center_of(std::span<const Part> parts, size_t frame) const {
  Vec3d sum;
  double volume = 0;
  for (const Part& part : parts) {
    sum += Vec3d(frames_[frame].transforms[part.track] * part.center) * part.volume;
    volume += part.volume;
  }
  return sum / volume;
}

std::optional<Moment::Twist> Moment::mean_twist(std::span<const Part> parts, size_t frame) const {
  const CacheFrame &from = frames_[frame], &to = frames_[frame + 1];
  const auto is_absent = [&](const Part& part) {
    return from.scales[part.track] == 0 || to.scales[part.track] == 0;
  };
  if (from.scales.empty() || to.scales.empty() || std::ranges::any_of(parts, is_absent))
    return std::nullopt;
  const uint32_t largest = std::ranges::max(parts, {}, &Part::volume).track;
  const double fps = cache_.contents().fps;
  return Twist{
      Vec3((center_of(parts, frame + 1) - center_of(parts, frame)) * fps),
      turn_of(to.transforms[largest].rotation * inverse(from.transforms[largest].rotation)) *
          float(fps)};
}

/// A parabola through three frames is exact in free flight, but not across a collision. So this
/// takes the three around now, unless the last or the next three are much smoother: the idea of
/// Harten, Engquist, Osher and Chakravarthy's essentially non-oscillatory schemes.
Moment::Twist Moment::twist_of(std::span<const Part> parts) const {
  if (now().activities[parts[0].track] != Activity::Awake) return {};
  std::array<std::optional<Twist>, 2 * kNow> means;
  for (size_t i = 0; i < means.size(); ++i) means[i] = mean_twist(parts, i);

  float volume = 0;
  for (const Part& part : parts) volume += part.volume;
  const float size = edge_of_cube(volume);
  const auto rounding = float(2 * cache_.contents().error * cache_.contents().fps);  // m/s

  std::optional<Twist> best;
  float least = Bounds::kFar;
  for (const size_t first : {1, 0, 2}) {
    const std::optional<Twist>&early = means[first], &late = means[first + 1];
    if (!early || !late) continue;
    const Twist change{late->linear - early->linear, late->angular - early->angular};
    const float roughness = length(change.linear) + length(change.angular) * size;
    if (2 * roughness + rounding >= least) continue;
    least = roughness;
    const float ahead = 1.5f - float(first);  // In frames, from the middle of `early` to now.
    best = {early->linear + change.linear * ahead, early->angular + change.angular * ahead};
  }
  return best.value_or(means[1].value_or(means[2].value_or(Twist{})));
}

std::optional<BodyState> Moment::body(uint32_t track, const Shape& shape) const {
  if (now().scales[track] == 0) return std::nullopt;
  const Part part{track, kBodyVolume, middle_of(shape)};
  Twist twist = twist_of({&part, 1});
  twist.linear -= cross(twist.angular, now().transforms[track].rotation * part.center);
  const Transform pose = pose_ * now().transforms[track];
  return BodyState{pose.position, pose.rotation, pose_.rotation * twist.linear,
                   pose_.rotation * twist.angular};
}

Result<DestructibleState> Moment::destructible(uint32_t index, Range tracks) const {
  const std::span<const Piece> pieces = cache_.contents().destructibles[index].collection.pieces();
  DestructibleState state;
  std::map<uint32_t, std::vector<Part>> clusters;
  for (uint32_t track = tracks.first; track < tracks.end(); ++track) {
    const Transform pose = pose_ * now().transforms[track];
    state.pieces.push_back({.center = pose.position,
                            .rotation = pose.rotation,
                            .removed = now().scales[track] < 1,
                            .anchored = now().activities[track] == Activity::Anchored});
    if (!state.pieces.back().removed)
      clusters[now().clusters[track]].push_back({track, pieces[track - tracks.first].volume});
  }
  for (const auto& [lowest, parts] : clusters) {
    const Twist twist = twist_of(parts);
    const Vec3 center(center_of(parts, kNow));
    for (const Part& part : parts) {
      PieceState& piece = state.pieces[part.track - tracks.first];
      const Vec3 arm = now().transforms[part.track].position - center;
      piece.velocity = pose_.rotation * (twist.linear + cross(twist.angular, arm));
      piece.angular_velocity = pose_.rotation * twist.angular;
    }
  }
  Result<std::vector<BondState>> states = bonds(index, tracks);
  if (!states) return states.error();
  state.bonds = std::move(*states);
  return state;
}

Result<std::vector<BondState>> Moment::bonds(uint32_t index, Range tracks) const {
  const Result<CacheBonds> stored = cache_.bonds(index, index_);
  if (!stored) return stored.error();
  std::vector<BondState> states(stored->broken.size());
  for (size_t i = 0; i < states.size(); ++i)
    states[i] = stored->broken[i] ? BondState{.damage = 1, .broken_by = BreakCause::Removal}
                                  : BondState{.damage = std::min(stored->damage[i], kMostDamage)};

  const Result<std::vector<CacheEvent>> events = cache_.events({0, index_ + 1});
  if (!events) return events.error();
  for (const CacheEvent& event : *events)
    if (event.bond != CacheEvent::kNone && event.track >= tracks.first &&
        event.track < tracks.end() && stored->broken[event.bond] &&
        event.cause < BreakCause::Removal)
      states[event.bond].broken_by = event.cause;
  return states;
}

}  // namespace rubble::playing
