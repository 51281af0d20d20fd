#include "shot_text.hpp"

#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr std::string_view kSceneTemplate =
    R"(// Written by `rubble smash`. Metres, kilograms, seconds and pascals; Y is up.
// Edit it, then run `rubble bake` on it and `rubble view` or `rubble export` on the cache.
{
  "version": 1,
  "duration": $, "fps": $,
  "material": {"friction": $},

  "destructibles": [{
    "name": $,
    "mesh": $,$
    "fracture": {"pieces": $, "seed": 1},
    "scale": $,
    "position": $,  // on the ground, over the origin
    // As heavy as concrete, but weak enough for a slow shot. Raise the strengths to break less.
    "material": {"density": $, "tension": $, "shear": $, "compression": $,
                 "young_modulus": $}
  }],

  "bodies": [{
    "name": "boulder",
    // Aimed to reach $ after $ s.
    "position": $,
    "velocity": $,
    "material": {"density": $},
    "shape": {"type": "convex", "points": [$
    ]}
  }],

  "fields": [$
    // Stops the debris that would go on rocking.
    {"type": "sleep", "value": $, "start": $}
  ]
}
)";

constexpr std::string_view kAnchorTemplate = R"(
    // Holds the base, so that nothing topples before it is hit.
    {"type": "anchor", "region": {"type": "half_space", "position": [0, $, 0]}},)";

/// Puts each value in place of the next $.
std::string fill(std::string_view pattern, std::initializer_list<std::string> values) {
  std::string text;
  for (const std::string& value : values) {
    const size_t gap = pattern.find('$');
    text.append(pattern.substr(0, gap)).append(value);
    pattern.remove_prefix(gap + 1);
  }
  return text.append(pattern);
}

std::string list(Vec3 v) { return fill("[$, $, $]", {to_text(v.x), to_text(v.y), to_text(v.z)}); }

std::string list(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text.append(text.empty() ? "" : ", ") += in_quotes(name);
  return "[" + text + "]";
}

std::string import_line(const ImportOptions& options) {
  if (options == ImportOptions{.warnings = options.warnings}) return "";
  std::string keys = fill(R"("scale": $, "up": "$")",
                          {to_text(options.scale), std::string(1, "xyz"[int(options.up)])});
  if (!options.only.empty()) keys += R"(, "only": )" + list(options.only);
  if (!options.skip.empty()) keys += R"(, "skip": )" + list(options.skip);
  return "\n    \"import\": {" + keys + "},";
}

}  // namespace

std::string scene_text(const std::filesystem::path& mesh, const ImportOptions& importing,
                       float scale, const Shot& shot) {
  std::string points;
  for (size_t i = 0; i < shot.boulder.points.size(); ++i)
    points.append(i ? "," : "").append(i % 3 ? " " : "\n      ") += list(shot.boulder.points[i]);
  const std::string anchor =
      shot.base_height ? fill(kAnchorTemplate, {to_text(*shot.base_height)}) : "";
  const Material& material = shot.material;
  return fill(kSceneTemplate, {to_text(shot.duration),
                               to_text(shot.fps),
                               to_text(material.friction),
                               in_quotes(mesh.stem().string()),
                               in_quotes(mesh.generic_string()),
                               import_line(importing),
                               std::to_string(kSmashPieces),
                               list({scale, scale, scale}),
                               list(shot.position),
                               to_text(material.density),
                               to_text(material.tension),
                               to_text(material.shear),
                               to_text(material.compression),
                               to_text(material.young_modulus),
                               list(shot.target),
                               to_text(shot.flight_time),
                               list(shot.boulder_position),
                               list(shot.boulder_velocity),
                               to_text(shot.boulder_density),
                               points,
                               anchor,
                               to_text(shot.sleep_speed),
                               to_text(shot.sleep_start)});
}

}  // namespace rubble::baking
