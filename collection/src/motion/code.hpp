// A track at one frame, as whole numbers, and the pose that they stand for. See docs/formats.md.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <rubble/cache.hpp>
#include <string_view>

namespace rubble::motion {

inline constexpr const char* kEncodingArray = "motion.encoding";
inline constexpr std::string_view kEncoding = "clusters";

/// A position and a quaternion. Arithmetic on them wraps around.
using Numbers = std::array<uint32_t, 7>;

enum class Form : uint8_t {
  Origin,   ///< It is where it began.
  Carried,  ///< By its leader, from where they both began.
  Grid,     ///< The numbers count steps, and the quaternion is to be normalised.
  Exact,    ///< The numbers are the bits of floats.
};

/// What seldom changes. All zeros is a loose, awake track of scale 1 at its origin.
struct Status {
  uint32_t leader = 0;  ///< One more than the place of its cluster's first track; 0 for that one.
  uint32_t scale = 0;   ///< By its XOR with the bits of 1.
  uint32_t flags = 0;   ///< The form in the low two bits, then the activity.

  static constexpr auto kOne = std::bit_cast<uint32_t>(1.0f);

  Form form() const { return Form(flags & 3); }
  uint32_t activity() const { return flags >> 2; }

  friend bool operator==(const Status&, const Status&) = default;
  friend Status operator^(const Status& a, const Status& b) {
    return {a.leader ^ b.leader, a.scale ^ b.scale, a.flags ^ b.flags};
  }
};

struct Code {
  Status status{};
  Numbers numbers{};  ///< The forms that have no use for them leave them as they were.
};

/// In m. Rounding to it takes 52% of the error at most, and leaves the rest for the rotation.
inline double grid_step(float error) { return 0.6 * error; }

inline bool same_bits(const Transform& a, const Transform& b) {
  return std::bit_cast<Numbers>(a) == std::bit_cast<Numbers>(b);
}

inline Transform from_grid(const Numbers& numbers, double step) {
  const auto n = std::bit_cast<std::array<int32_t, 7>>(numbers);
  return {Vec3(Vec3d{double(n[0]), double(n[1]), double(n[2])} * step),
          normalized(Quat{float(n[3]), float(n[4]), float(n[5]), float(n[6])})};
}

/// Where `pose` goes if it is fixed to something that moves between these two.
inline Transform carried(const Transform& pose, const Transform& from, const Transform& to) {
  if (from == to) return pose;
  const Quat turn = to.rotation * inverse(from.rotation);
  return {to.position + turn * (pose.position - from.position), turn * pose.rotation};
}

}  // namespace rubble::motion
