#include "motion/encoder.hpp"

#include <algorithm>
#include <cmath>

#include "motion/frames.hpp"

namespace rubble::motion {
namespace {

// Shares of the error. The rest is for rounding: in what a leader carries, and in a reader's sums.
constexpr double kOwnShare = 0.97, kCarriedShare = 0.99;

// A quaternion that is off by d moves a point by this times d times its distance, at most.
constexpr double kLever = 2.02;
// Rounding a quaternion of this length, times reach / error, takes 44% of the error at most.
constexpr double kLengthPerReach = kLever / 0.44;
// So that even a speck turns in steps of under half a degree.
constexpr double kLeastLength = 256;

/// The farthest that a point within `reach` of the origin can be, under `a`, from where `b` has it.
double farthest_shift(const Transform& a, const Transform& b, double reach) {
  const auto square = [](double x, double y, double z, double w) {
    return x * x + y * y + z * z + w * w;
  };
  const Quat p = a.rotation, q = b.rotation;
  const double side = dot(p, q) < 0 ? -1 : 1;
  const double apart =
      std::sqrt(square(p.x - side * q.x, p.y - side * q.y, p.z - side * q.z, p.w - side * q.w));
  const double stretch = std::abs(square(p.x, p.y, p.z, p.w) - square(q.x, q.y, q.z, q.w));
  return length(Vec3d(a.position) - Vec3d(b.position)) + (kLever * apart + stretch) * reach;
}

}  // namespace

void Encoder::add_track(double radius) {
  tracks_.push_back({radius});
  codes_.emplace_back();
}

std::span<const Code> Encoder::encode(const CacheFrame& frame) {
  note_origins(frame);
  note_reaches(frame);
  for (uint32_t place = 0; place < track_count(); ++place) {
    Track& track = tracks_[place];
    const uint32_t leader = frame.clusters[place];
    const Transform before = track.shown;
    const Form form = choose_form(place, leader, frame.transforms[place]);
    track.given = frame.transforms[place];
    track.has_moved = !same_bits(before, track.shown);
    codes_[place].status = {leader == place ? 0 : leader + 1,
                            std::bit_cast<uint32_t>(frame.scales[place]) ^ Status::kOne,
                            uint32_t(form) | uint32_t(frame.activities[place]) << 2};
  }
  return codes_;
}

void Encoder::note_origins(const CacheFrame& frame) {
  for (size_t place = origins_.size(); place < tracks_.size(); ++place) {
    const uint32_t leader = frame.clusters[place];
    const Transform& pose = frame.transforms[place];
    Transform origin = pose;
    if (leader != place) origin = carried(pose, frame.transforms[leader], origins_[leader]);
    tracks_[place].given = tracks_[place].shown = origins_.emplace_back(origin);
  }
}

/// By the origins, which unlike the poses give the same figure in every frame.
void Encoder::note_reaches(const CacheFrame& frame) {
  for (uint32_t place = 0; place < track_count(); ++place) {
    Track& track = tracks_[place];
    track.reach = track.radius;
    const uint32_t leader = frame.clusters[place];
    if (leader == place) continue;
    const double arm = length(Vec3d(origins_[place].position) - Vec3d(origins_[leader].position));
    tracks_[leader].reach = std::max(tracks_[leader].reach, arm + track.radius);
  }
}

/// Also sets the track's numbers, and what it shows.
Form Encoder::choose_form(uint32_t place, uint32_t leader, const Transform& pose) {
  Track& track = tracks_[place];
  Code& code = codes_[place];
  const Form last = code.status.form();
  const bool was_carried = last == Form::Carried;
  if (same_bits(pose, track.given) &&
      (!was_carried || (code.status.leader == leader + 1 && !tracks_[leader].has_moved)))
    return last;

  if (leader != place) {
    const Transform along = carried(origins_[place], origins_[leader], tracks_[leader].shown);
    if (is_within(along, pose, track.radius, kCarriedShare)) {
      track.shown = along;
      return Form::Carried;
    }
  }
  // What only trembles is held still.
  if (is_within(track.shown, pose, track.reach, kOwnShare)) {
    if (!was_carried) return last;
    if (same_bits(track.shown, origins_[place])) return Form::Origin;
  }
  if (const std::optional<Numbers> numbers = to_grid(pose, track.reach)) {
    track.shown = from_grid(*numbers, grid_step(error_));
    code.numbers = *numbers;
    if (is_within(track.shown, pose, track.reach, kOwnShare)) return Form::Grid;
  }
  track.shown = pose;
  code.numbers = std::bit_cast<Numbers>(pose);
  return Form::Exact;
}

/// None if the numbers would be too large.
std::optional<Numbers> Encoder::to_grid(const Transform& pose, double reach) const {
  if (error_ == 0) return std::nullopt;
  const double size = std::max(kLeastLength, kLengthPerReach * reach / error_);
  const Vec3d p = Vec3d(pose.position) / grid_step(error_);
  const Quat q = pose.rotation;
  const std::array<double, 7> real{p.x, p.y, p.z, q.x * size, q.y * size, q.z * size, q.w * size};
  Numbers numbers;
  for (size_t i = 0; i < real.size(); ++i) {
    if (!(std::abs(real[i]) < INT32_MAX)) return std::nullopt;
    numbers[i] = uint32_t(int32_t(real[i] + std::copysign(0.5, real[i])));
  }
  return numbers;
}

bool Encoder::is_within(const Transform& a, const Transform& b, double reach, double share) const {
  if (error_ == 0) return same_bits(a, b);
  return is_unit(a.rotation) && farthest_shift(a, b, reach) <= share * error_;
}

}  // namespace rubble::motion
