#include "motion/blend.hpp"

#include <utility>

namespace rubble::motion {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

Vec3 mix(Vec3 a, Vec3 b, float share) { return a + (b - a) * share; }

Quat mix(Quat a, Quat b, float share) {
  const float p = 1 - share, q = dot(a, b) < 0 ? -share : share;
  return normalized(
      Quat{p * a.x + q * b.x, p * a.y + q * b.y, p * a.z + q * b.z, p * a.w + q * b.w});
}

/// The shortest way round. Halving a wide arc keeps the speed even, with no trigonometry.
Quat turned(Quat from, Quat to, float share) {
  if (from == to) return from;
  for (int halving = 0; halving < 3 && std::abs(dot(from, to)) < 0.995f; ++halving) {
    const bool is_past_middle = share >= 0.5f;
    const Quat middle = mix(from, to, 0.5f);
    (is_past_middle ? from : to) = middle;
    share = 2 * share - float(is_past_middle);
  }
  return mix(from, to, share);
}

}  // namespace

Blend::Blend(CacheFrame from, CacheFrame to, std::span<const float> weights)
    : from_(std::move(from)), to_(std::move(to)) {
  struct Sum {
    Vec3d from, to;
    double weight = 0;
  };
  std::vector<Sum> sums(weights.size());
  std::vector<uint32_t> firsts(weights.size(), kNone);
  for (uint32_t track = 0; track < weights.size(); ++track) {
    const Transform &a = from_.transforms[track], &b = to_.transforms[track];
    if (a == b || from_.scales[track] == 0) continue;
    uint32_t& shared = firsts[to_.clusters[track]];
    if (shared == kNone) shared = track;
    const uint32_t first = from_.clusters[shared] == from_.clusters[track] ? shared : track;
    arms_.push_back({track, first, {}, {}});
    sums[first].from += Vec3d(a.position) * weights[track];
    sums[first].to += Vec3d(b.position) * weights[track];
    sums[first].weight += weights[track];
  }
  for (Arm& arm : arms_) {
    const Sum& sum = sums[arm.first];
    const auto from_center = [&](const CacheFrame& frame, Vec3d total) {
      return inverse(frame.transforms[arm.first].rotation) *
             Vec3(Vec3d(frame.transforms[arm.track].position) - total / sum.weight);
    };
    arm.from = from_center(from_, sum.from);
    arm.to = from_center(to_, sum.to);
  }
}

void Blend::at(float share, CacheFrame& frame) const {
  frame = from_;
  for (size_t track = 0; track < frame.scales.size(); ++track)
    if (float& scale = frame.scales[track]; scale > 0 && to_.scales[track] > 0)
      scale += (to_.scales[track] - scale) * share;

  for (const Arm& arm : arms_) {
    const Transform &a = from_.transforms[arm.track], &b = to_.transforms[arm.track];
    Transform& pose = frame.transforms[arm.track];
    pose.rotation = turned(a.rotation, b.rotation, share);
    const Vec3 center = mix(a.position - from_.transforms[arm.first].rotation * arm.from,
                            b.position - to_.transforms[arm.first].rotation * arm.to, share);
    pose.position = center + frame.transforms[arm.first].rotation * mix(arm.from, arm.to, share);
  }
}

}  // namespace rubble::motion
