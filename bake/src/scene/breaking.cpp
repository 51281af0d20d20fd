// How a destructible is directed to break, and what becomes of its debris.
#include <limits>

#include "scene/readers.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kStrength{1e-6, 1e6};
constexpr Limits kThreshold{1e-9, 1e15, "N·s"};
constexpr Limits kSize{0, 1e6, "m"};
constexpr Limits kAmount{0, 1e6};

/// A number, or "unbreakable".
float read_or_unbreakable(const Node& node, const Limits& limits) {
  return node.is_text() ? node.choice<float>({{"unbreakable", kUnbreakable}})
                        : float(node.number(limits));
}

Reader into_levels(std::vector<float>& values, const Limits& limits) {
  return [&values, limits](const Node& list) {
    for (const Node& item : list.items()) values.push_back(read_or_unbreakable(item, limits));
  };
}

Zone read_zone(const Node& node, const Material& around) {
  Zone zone;
  const auto pieces = [&](const Node& list) {
    for (const Node& item : list.items()) into_count(zone.pieces.emplace_back())(item);
    if (zone.pieces.empty()) list.fail("expected at least one piece; leave it out for any");
  };
  const auto material = [&](const Node& value) {
    into_material(zone.material.emplace(around))(value);
  };
  node.read({{"region", into_region(zone.region)},
             {"surface", into(zone.surface)},
             {"pieces", pieces},
             {"material", material},
             {"strength", into_strength(zone.strength)}});
  if (!zone.material && !node.find("strength"))
    node.fail(R"(a zone needs a "material" or a "strength")");
  return zone;
}

void read_debris(const Node& node, Debris& debris) {
  node.read({{"after_sleep", into(debris.after_sleep, kTime)},
             {"after_break", into(debris.after_break, kTime)},
             {"shrink_time", into(debris.shrink_time, kTime)},
             {"min_size", into(debris.min_size, kSize)},
             {"max_size", into(debris.max_size, kSize)}});
}

void read_cutting(const Node& node, Cutting& cutting) {
  const auto seed = [&](const Node& value) {
    cutting.seed = value.whole(0, std::numeric_limits<uint64_t>::max());
  };
  node.read({{"pieces", into_count(cutting.pieces), kRequired},
             {"min_size", into(cutting.min_size, kLength)},
             {"max_pieces", into_count(cutting.max_pieces)},
             {"seed", seed}});
}

}  // namespace

Reader into_strength(float& factor) {
  return [&factor](const Node& node) { factor = read_or_unbreakable(node, kStrength); };
}

Table breaking_keys(DestructibleOptions& options) {
  const auto zones = [&options](const Node& list) {
    for (const Node& item : list.items())
      options.zones.push_back(read_zone(item, options.material));
  };
  return {{"zones", zones},
          {"level_strengths", into_levels(options.level_strengths, kStrength)},
          {"damage_thresholds", into_levels(options.damage_thresholds, kThreshold)},
          {"debris", [&options](const Node& value) { read_debris(value, options.debris); }},
          {"cutting", [&options](const Node& value) { read_cutting(value, options.cutting); }}};
}

size_t find_destructible(const Node& name, const SceneFile& scene) {
  std::vector<std::string_view> names;
  std::vector<size_t> found;
  for (const SceneFile::Destructible& entry : scene.destructibles) {
    if (entry.name == name.text()) found.push_back(names.size());
    names.push_back(entry.name);
  }
  const std::string quoted = in_quotes(name.text());
  if (found.empty())
    name.fail("no destructible is named " + quoted +
              (names.empty() ? "" : "; " + suggestion(name.text(), names)));
  if (found.size() > 1)
    name.fail(quoted + " is ambiguous: " + std::to_string(found.size()) +
              " destructibles have that name");
  return found[0];
}

void warn_if_too_late(const Node& node, double time, const SceneFile& scene) {
  if (scene.step_at(time) >= scene.steps())
    node.warn("it is not used: the scene ends at " + to_text(scene.duration) + " s");
}

SceneFile::TimedDamage read_damage(const Node& node, const SceneFile& scene) {
  SceneFile::TimedDamage entry{.place = node.place()};
  Damage& damage = entry.damage;
  node.read({{"time", into(entry.time, kTime)},
             {"position", into(damage.position, kCoordinate), kRequired},
             {"path", into(damage.path, kCoordinate)},
             {"radius", into(damage.radius, kSize)},
             {"amount", into(damage.amount, kAmount)},
             {"only", [&](const Node& name) { entry.only = find_destructible(name, scene); }}});
  warn_if_too_late(node, entry.time, scene);
  return entry;
}

}  // namespace rubble::baking
