#include "replication/pose.hpp"

#include <algorithm>

#include "core/limits.hpp"

namespace rubble::replication {
namespace {

/// A number is sent as a whole count of 1 / `scale`, in a code of this order.
struct Unit {
  double scale;
  int order;
};
struct Precision {
  int rotation_bits;
  Unit velocity, spin;
};
constexpr Unit kPosition{1024, 10};
constexpr Precision kSteered{16, {128, 6}, {128, 6}}, kDebris{10, {16, 4}, {4, 3}};
constexpr int kPieceOrder = 10;
/// None of a unit quaternion's three smallest components is greater.
constexpr float kSmall = 0.70710678f;

Place count_of(Vec3 v, Unit unit) {
  Place count{};
  for (int axis = 0; axis < 3; ++axis)
    if (!std::isnan(v[axis]))
      count[axis] = std::llround(std::clamp(v[axis], -kLargest, kLargest) * unit.scale);
  return count;
}

void write_vector(Vec3 v, Unit unit, Place& last, BitWriter& out) {
  const Place count = count_of(v, unit);
  for (int axis = 0; axis < 3; ++axis) out.signed_number(count[axis] - last[axis], unit.order);
  last = count;
}

Vec3 read_vector(Unit unit, Place& last, BitReader& in) {
  Vec3 v;
  for (int axis = 0; axis < 3; ++axis) {
    last[axis] += in.signed_number(unit.order);
    v[axis] = float(double(last[axis]) / unit.scale);
  }
  in.require(in_range(v));
  return v;
}

/// The code for zero, which is then exact.
int middle_of(int bits) { return (1 << (bits - 1)) - 1; }

void write_rotation(Quat q, int bits, BitWriter& out) {
  const std::array parts{q.x, q.y, q.z, q.w};
  const auto largest = size_t(
      std::ranges::max_element(parts, {}, [](float x) { return std::abs(x); }) - parts.begin());
  const long middle = middle_of(bits);
  const float scale = float(parts[largest] < 0 ? -middle : middle) / kSmall;
  out.bits(largest, 2);
  for (size_t i = 0; i < 4; ++i)
    if (i != largest)
      out.bits(uint64_t(middle + std::clamp(std::lround(parts[i] * scale), -middle, middle)), bits);
}

Quat read_rotation(int bits, BitReader& in) {
  const size_t largest = in.bits(2);
  const int middle = middle_of(bits);
  std::array<float, 4> parts{};
  float rest = 1;
  for (size_t i = 0; i < 4; ++i) {
    if (i == largest) continue;
    parts[i] = float(int(in.bits(bits)) - middle) * kSmall / float(middle);
    rest -= parts[i] * parts[i];
  }
  in.require(rest > 0.2f);  // The largest has at least a quarter, but for rounding.
  parts[largest] = std::sqrt(std::max(rest, 0.0f));
  return {parts[0], parts[1], parts[2], parts[3]};
}

}  // namespace

void write_pose(const Pose& pose, Place& last, BitWriter& out) {
  const Precision& precision = pose.steered ? kSteered : kDebris;
  out.number(pose.piece, kPieceOrder);
  out.number(pose.count - 1);
  out.bits(pose.steered, 1);
  out.bits(uint64_t(pose.course), 2);
  write_vector(pose.frame.position, kPosition, last, out);
  write_rotation(pose.frame.rotation, precision.rotation_bits, out);
  if (pose.course == Course::Resting) return;
  std::array<Place, 2> zeros{};
  write_vector(pose.velocity, precision.velocity, zeros[0], out);
  write_vector(pose.spin, precision.spin, zeros[1], out);
}

Pose read_pose(Place& last, BitReader& in) {
  Pose pose;
  pose.piece = in.narrow(in.number(kPieceOrder));
  pose.count = in.narrow(in.number() + 1);
  pose.steered = in.bits(1);
  pose.course = Course(in.bits(2));
  in.require(pose.course <= Course::Falling);
  const Precision& precision = pose.steered ? kSteered : kDebris;
  pose.frame.position = read_vector(kPosition, last, in);
  pose.frame.rotation = read_rotation(precision.rotation_bits, in);
  if (pose.course == Course::Resting) return pose;
  std::array<Place, 2> zeros{};
  pose.velocity = read_vector(precision.velocity, zeros[0], in);
  pose.spin = read_vector(precision.spin, zeros[1], in);
  return pose;
}

Pose rounded(const Pose& pose) {
  const Precision& precision = pose.steered ? kSteered : kDebris;
  const auto round = [](Vec3 v, Unit unit) {
    const Place count = count_of(v, unit);
    return Vec3(Vec3d{double(count[0]), double(count[1]), double(count[2])} / unit.scale);
  };
  const bool moves = pose.course != Course::Resting;
  Pose result = pose;
  result.frame.position = round(pose.frame.position, kPosition);
  result.velocity = moves ? round(pose.velocity, precision.velocity) : Vec3{};
  result.spin = moves ? round(pose.spin, precision.spin) : Vec3{};
  return result;
}

}  // namespace rubble::replication
