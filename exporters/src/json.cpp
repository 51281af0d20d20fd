#include "json.hpp"

#include <nlohmann/json.hpp>

#include "text.hpp"
#include "utf8.hpp"

namespace rubble::exporting {

std::string json_string(std::string_view text) { return nlohmann::json(valid_utf8(text)).dump(); }

std::string json_names(const Tracks& tracks) {
  std::string text = "[";
  for (const Track& track : tracks) put(text, text.size() > 1 ? ", " : "", json_string(track.name));
  return text + ']';
}

std::string json_vector(Vec3 v) {
  if (!is_finite(v)) throw Failure("the cache holds a vector that is not finite");
  std::string text;
  put(text, '[', v.x, ", ", v.y, ", ", v.z, ']');
  return text;
}

}  // namespace rubble::exporting
