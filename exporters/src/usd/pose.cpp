#include "pose.hpp"

#include <algorithm>
#include <cmath>

#include "rounded.hpp"
#include "text.hpp"

namespace rubble::exporting::usd {
namespace {

// Each writes a value, and returns its end.

char* write_value(char* out, Vec3 v) {
  *out++ = '(';
  out = write_rounded<6>(out, v.x, ',');
  out = write_rounded<6>(out, v.y, ',');
  return write_rounded<6>(out, v.z, ')');
}

char* write_value(char* out, Quat q) {
  *out++ = '(';
  if (std::abs(q.w) < 0.999f) {
    out = write_rounded<8>(out, q.w, ',');
  } else {
    // USD takes the angle from w alone. Near 1, a float's rounding would turn it by 0.0005 rad.
    const double w = std::sqrt(1 - length_squared(Vec3d{q.x, q.y, q.z}));
    out = write_rounded<16>(out, std::copysign(w, q.w), ',');
  }
  out = write_rounded<6>(out, q.x, ',');
  out = write_rounded<6>(out, q.y, ',');
  return write_rounded<6>(out, q.z, ')');
}

char* write_value(char* out, std::string_view token) {
  return std::copy(token.begin(), token.end(), out);
}

/// The first value, for readers that ignore time, and then any samples.
template <class T>
void put_attribute(std::string& text, const char* declaration, const Keys<T>& keys) {
  char line[6 * kLongestNumber];
  put(text, "      ", declaration, " = ", std::string_view(line, write_value(line, keys.values[0])),
      '\n');
  if (!keys.changes()) return;
  put(text, "      ", declaration, ".timeSamples = {\n");
  for (size_t k = 0; k < keys.frames.size(); ++k) {
    char* end = write_value(write_rounded<6>(line, keys.frames[k], ':'), keys.values[k]);
    *end++ = ',';
    *end++ = '\n';
    text.append(line, end - line);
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
    visibility.add(motion.scale.frames[k], is_present ? R"("inherited")" : R"("invisible")");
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
