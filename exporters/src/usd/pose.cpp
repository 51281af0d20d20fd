#include "pose.hpp"

#include <algorithm>
#include <cmath>

#include "syntax.hpp"

namespace rubble::exporting::usd {
namespace {

void put_value(std::string& text, Vec3 v) { put_tuple(text, v.x, v.y, v.z); }

void put_value(std::string& text, Quat q) {
  if (std::abs(q.w) < 0.999f) return put_tuple(text, q.w, q.x, q.y, q.z);
  // USD takes the angle from w alone. Near 1, a float's rounding would turn it by up to 0.0005 rad.
  const double w = std::sqrt(1 - length_squared(Vec3d{q.x, q.y, q.z}));
  put_tuple(text, std::copysign(w, q.w), q.x, q.y, q.z);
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
    put(text, keys.frames[k], ':');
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
