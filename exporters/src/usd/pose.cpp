#include "pose.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "syntax.hpp"

namespace rubble::exporting::usd {
namespace {

/// Rounded to that many decimal places. Motion is most of a stage, and this is several times as
/// fast as finding the fewest digits that read back the same.
template <int Places>
void put_rounded(std::string& text, double value, char after) {
  constexpr uint64_t kOne = [] {
    uint64_t power = 1;
    for (int i = 0; i < Places; ++i) power *= 10;
    return power;
  }();
  const double scaled = std::abs(value) * kOne + 0.5;
  if (!(scaled < 1e18)) return put(text, value, after);
  const auto units = uint64_t(int64_t(scaled));
  char digits[48] = "-";
  char* const point = std::to_chars(digits + (value < 0), digits + 20, units / kOne).ptr;
  // The leading 1 keeps the fraction's zeros, and gives way to the point.
  char* end = std::to_chars(point, point + 20, kOne + units % kOne).ptr;
  *point = '.';
  while (end[-1] == '0') --end;
  if (end[-1] == '.') --end;
  *end++ = after;
  text.append(digits, end - digits);
}

void put_value(std::string& text, Vec3 v) {
  text += '(';
  put_rounded<6>(text, v.x, ',');
  put_rounded<6>(text, v.y, ',');
  put_rounded<6>(text, v.z, ')');
}

void put_value(std::string& text, Quat q) {
  text += '(';
  if (std::abs(q.w) < 0.999f) {
    put_rounded<7>(text, q.w, ',');
  } else {
    // USD takes the angle from w alone. Near 1, a float's rounding would turn it by 0.0005 rad.
    const double w = std::sqrt(1 - length_squared(Vec3d{q.x, q.y, q.z}));
    put_rounded<15>(text, std::copysign(w, q.w), ',');
  }
  put_rounded<7>(text, q.x, ',');
  put_rounded<7>(text, q.y, ',');
  put_rounded<7>(text, q.z, ')');
}

void put_value(std::string& text, std::string_view token) { put(text, '"', token, '"'); }

/// The first value, for readers that ignore time, and then any samples.
template <class T>
void put_attribute(std::string& text, const char* declaration, const Keys<T>& keys) {
  put(text, "      ", declaration, " = ");
  put_value(text, keys.values[0]);
  text += '\n';
  if (!keys.changes()) return;
  put(text, "      ", declaration, ".timeSamples = {\n");
  for (size_t k = 0; k < keys.frames.size(); ++k) {
    put_rounded<6>(text, keys.frames[k], ':');
    put_value(text, keys.values[k]);
    put(text, ",\n");
  }
  put(text, "      }\n");
}

}  // namespace

void put_pose(std::string& text, const Motion& motion) {
  // A scale of 0 would be interpolated, and has no inverse, so visibility says what is absent.
  Keys<Vec3> scale;
  Keys<std::string_view> visibility;
  for (size_t k = 0; k < motion.scale.frames.size(); ++k) {
    const bool is_present = motion.scale.values[k].x > 0;
    if (is_present) scale.add(motion.scale.frames[k], motion.scale.values[k]);
    visibility.add(motion.scale.frames[k], is_present ? "inherited" : "invisible");
  }
  const bool is_scaled = std::any_of(scale.values.begin(), scale.values.end(),
                                     [](Vec3 value) { return value.x != 1; });

  put_attribute(text, "double3 xformOp:translate", motion.position);
  put_attribute(text, "quatd xformOp:orient", motion.rotation);
  if (is_scaled) put_attribute(text, "float3 xformOp:scale", scale);
  put(text, R"(      uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient")",
      is_scaled ? R"(, "xformOp:scale")" : "", "]\n");
  if (visibility.changes() || scale.values.empty())
    put_attribute(text, "token visibility", visibility);
}

}  // namespace rubble::exporting::usd
