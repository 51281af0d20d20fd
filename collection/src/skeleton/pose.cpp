#include <algorithm>

#include "collection/skeleton.hpp"
#include "core/limits.hpp"
#include "skeleton/checks.hpp"

namespace rubble {
namespace {

Vec3 sum(Vec3 a, float p, Vec3 b, float q) { return a * p + b * q; }
Quat sum(Quat a, float p, Quat b, float q) {
  return {a.x * p + b.x * q, a.y * p + b.y * q, a.z * p + b.z * q, a.w * p + b.w * q};
}

Vec3 between(Vec3 from, Vec3 to, float share) { return from + (to - from) * share; }

/// The shorter way round, at an even speed: the arc is halved until it is as good as straight.
Quat between(Quat from, Quat to, float share) {
  from = normalized(from);
  to = normalized(sum(to, dot(from, to) < 0 ? -1 : 1, to, 0));
  while (dot(from, to) < 0.9999f) {
    const bool is_past_middle = share >= 0.5f;
    (is_past_middle ? from : to) = normalized(sum(from, 1, to, 1));
    share = 2 * share - float(is_past_middle);
  }
  return sum(from, 1 - share, to, share);
}

template <class T>
T value_at(const Keys<T>& keys, float time, T rest) {
  if (keys.times.empty()) return rest;
  const bool cubic = keys.interpolation == Interpolation::Cubic;
  const auto value = [&](size_t key) { return keys.values[cubic ? 3 * key + 1 : key]; };
  const size_t next = std::ranges::upper_bound(keys.times, time) - keys.times.begin();
  if (next == 0) return value(0);
  const size_t last = next - 1;
  if (next == keys.times.size() || keys.interpolation == Interpolation::Step) return value(last);

  const float span = keys.times[next] - keys.times[last], t = (time - keys.times[last]) / span;
  if (!cubic) return between(value(last), value(next), t);
  const float ease = t * t * (3 - 2 * t);
  return sum(sum(value(last), 1 - ease, value(next), ease), 1,
             sum(keys.values[3 * last + 2], 1 - t, keys.values[3 * next], -t), span * t * (1 - t));
}

double size_of(const Mat3d& m) {
  return std::sqrt(length_squared(m.x) + length_squared(m.y) + length_squared(m.z));
}

}  // namespace

Quat rigging::rotation_of(Mat3d m) {
  if (!std::isnormal(determinant(m))) return {};
  if (determinant(m) < 0) m.x = -m.x;
  // The polar decomposition, by Newton's method with scaling (Higham, 1986).
  for (int round = 0; round < 10; ++round) {
    const Mat3d other = transposed(inverse(m));
    const double balance = std::sqrt(size_of(other) / size_of(m));
    const Mat3d next = (m * balance + other * (1 / balance)) * 0.5;
    const bool settled = size_of(next - m) < 1e-6;
    m = next;
    if (settled) break;
  }
  // Each row is the quaternion times four of one of its members. The largest loses the least.
  const double rows[4][4] = {
      {1 + m.x.x - m.y.y - m.z.z, m.x.y + m.y.x, m.x.z + m.z.x, m.y.z - m.z.y},
      {m.x.y + m.y.x, 1 - m.x.x + m.y.y - m.z.z, m.y.z + m.z.y, m.z.x - m.x.z},
      {m.x.z + m.z.x, m.y.z + m.z.y, 1 - m.x.x - m.y.y + m.z.z, m.x.y - m.y.x},
      {m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x, 1 + trace(m)}};
  int best = 3;
  for (int row = 0; row < 3; ++row)
    if (rows[row][row] > rows[best][best]) best = row;
  const double* q = rows[best];
  return normalized(Quat{float(q[0]), float(q[1]), float(q[2]), float(q[3])});
}

std::vector<rigging::Affine> rigging::frames_of(const Skeleton& skeleton, const Clip& clip,
                                                float time) {
  struct Local {
    Vec3 position;
    Quat rotation;
    Vec3 scale;
  };
  std::vector<Local> locals;
  locals.reserve(skeleton.bones.size());
  for (const Bone& bone : skeleton.bones)
    locals.push_back({bone.position, bone.rotation, bone.scale});
  for (const Clip::Channel& channel : clip.channels) {
    Local& local = locals[channel.bone];
    local.position = value_at(channel.position, time, local.position);
    local.scale = value_at(channel.scale, time, local.scale);
    // A cubic can pass through zero.
    if (const Quat turned = value_at(channel.rotation, time, local.rotation); is_rotation(turned))
      local.rotation = turned;
  }

  std::vector<Affine> frames(locals.size());
  for (size_t bone = 0; bone < locals.size(); ++bone) {
    const auto& [position, rotation, scale] = locals[bone];
    frames[bone] = {Mat3d(to_matrix(normalized(rotation))) * Mat3d::diagonal(Vec3d(scale)),
                    Vec3d(position)};
    if (const int32_t parent = skeleton.bones[bone].parent; parent >= 0)
      frames[bone] = frames[parent] * frames[bone];
  }
  return frames;
}

float Clip::duration() const {
  float end = 0;
  for (const Channel& channel : channels)
    for (const auto* times :
         {&channel.position.times, &channel.rotation.times, &channel.scale.times})
      if (!times->empty()) end = std::max(end, times->back());
  return end;
}

Result<std::vector<Transform>> pose_of(const Skeleton& skeleton, const Clip& clip, float time) {
  if (auto valid = rigging::validate_tree(skeleton); !valid) return valid.error();
  if (auto valid = rigging::validate(clip, skeleton.bones.size()); !valid) return valid.error();
  if (std::isnan(time)) return Error{"a clip's time must be a number"};
  std::vector<Transform> pose;
  pose.reserve(skeleton.bones.size());
  for (const rigging::Affine& frame : rigging::frames_of(skeleton, clip, time)) {
    pose.push_back({Vec3(frame.position), rigging::rotation_of(frame.linear)});
    if (!in_range(pose.back().position) || !is_rotation(pose.back().rotation))
      return Error{"the skeleton's scales put a bone beyond 1e9 m"};
  }
  return pose;
}

}  // namespace rubble
