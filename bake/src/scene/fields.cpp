#include <tuple>

#include "scene/readers.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kSpeed{0, 1e5, "m/s"};
constexpr Limits kForce{-1e15, 1e15, "N"};

Region read_region(const Node& node) {
  using Kind = Region::Kind;
  Region region;
  Table keys;
  std::tie(region.kind, keys) = node.at("type").choice<std::pair<Kind, Table>>(
      {{"box", {Kind::Box, {{"size", into(region.size, kLength), kRequired}}}},
       {"sphere", {Kind::Sphere, {{"radius", into(region.radius, kLength), kRequired}}}},
       {"half_space", {Kind::HalfSpace, {}}}});
  node.read(keys + Table{type_key(),
                         {"position", into(region.pose.position, kCoordinate)},
                         {"rotation", into(region.pose.rotation)}});
  return region;
}

/// Each makes `effect` one of its kind, and returns the keys that fill it in.
Table anchor_keys(Effect& effect) {
  effect = Anchor{};
  return {};
}
Table force_keys(Effect& effect) {
  return {{"value", into(effect.emplace<Force>().value, kForce), kRequired}};
}
Table acceleration_keys(Effect& effect) {
  return {{"value", into(effect.emplace<Acceleration>().value, kAcceleration), kRequired}};
}
Table sleep_keys(Effect& effect) {
  return {{"value", into(effect.emplace<Sleep>().speed, kSpeed)}};
}
Table kill_keys(Effect& effect) {
  effect = Kill{};
  return {};
}

}  // namespace

SceneFile::PlacedField read_field(const Node& node, const Layers&) {
  Field field;
  const auto effect_keys =
      node.at("type").choice<Table (*)(Effect&)>({{"anchor", anchor_keys},
                                                  {"force", force_keys},
                                                  {"acceleration", acceleration_keys},
                                                  {"sleep", sleep_keys},
                                                  {"kill", kill_keys}});
  node.read(effect_keys(field.effect) +
            Table{type_key(),
                  {"region", [&](const Node& value) { field.region = read_region(value); }},
                  {"start", into(field.start, kTime)},
                  {"end", into(field.end, kTime)}});
  node.check(validate(field));
  return {node.place(), field};
}

}  // namespace rubble::baking
