#include "scene/readers.hpp"
#include "setting_table.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kTwist{-3.1416, 3.1416, "rad"};
constexpr Limits kClipTime{-1e6, 1e6, "s"};
constexpr Limits kThickness{1e-3, 10};

/// Any shape that a compound's part can have, or a compound.
void read_collider(const Node& node, SceneFile::BoneChange& change) {
  Shape& shape = change.collider.emplace(Compound{});
  if (node.is_null()) return;
  const Node type = node.at("type");
  for (const char* other : {"plane", "mesh", "height_field"})
    if (type.text() == other) type.fail("a bone's collider must be convex, or a compound");
  read_shape(node, shape, change.files);
}

SceneFile::BoneChange read_bone(const Node& node) {
  SceneFile::BoneChange change{.place = node.place()};
  const auto twist = [&](const Node& value) {
    const std::vector<Node> ends = value.tuple(2, "[low, high]");
    const Limit limit{float(ends[0].number(kTwist)), float(ends[1].number(kTwist))};
    if (limit.low > limit.high) value.fail("the low limit is above the high one");
    change.twist = limit;
  };
  const auto names = [&](const Node& value) {
    if (!value.is_list()) return change.names.push_back(value.text());
    for (const Node& name : value.items()) change.names.push_back(name.text());
  };
  node.read({{"name", names, kRequired},
             {"collider", [&](const Node& value) { read_collider(value, change); }},
             {"axis", [&](const Node& value) { change.axis = read_direction(value); }},
             {"swing", [&](const Node& value) { change.swing = float(value.number(kSwing)); }},
             {"twist", twist}});
  return change;
}

}  // namespace

SceneFile::Character read_character(const Node& node, const SceneFile& scene,
                                    const Layers& layers) {
  SceneFile::Character entry{.place = node.place(),
                             .name = "character_" + std::to_string(scene.characters.size())};
  CharacterOptions& options = entry.options;
  const auto clip = [&](const Node& value) {
    entry.plays = !value.is_null();
    if (entry.plays) entry.clip_name = value.text();
  };
  const auto bones = [&](const Node& list) {
    for (const Node& item : list.items()) entry.changes.push_back(read_bone(item));
  };
  const auto keyframes = [&](const Node& value) {
    entry.keyframes = read_keyframes(value, {options.position, options.rotation});
  };
  node.read(
      {{"name", into(entry.name)},
       {"skeleton", into(entry.file), kRequired},
       {"import", [&](const Node& value) { entry.importing = read_import(value); }},
       {"clip", clip},
       {"clip_time", into(entry.clip_time, kClipTime)},
       {"clip_speed", into(entry.clip_speed, kFactor)},
       {"loop", into(entry.loop)},
       {"ragdoll_at", [&](const Node& value) { entry.ragdoll_at = value.number(kTime); }},
       {"thickness", [&](const Node& value) { entry.thickness = float(value.number(kThickness)); }},
       {"bones", bones},
       {"material", into_material(options.material)},
       {"position", into(options.position, kCoordinate)},
       {"rotation", into(options.rotation)},
       {"keyframes", keyframes},
       {"damping", into_damping(options.damping)},
       {"filter", [&](const Node& value) { options.filter = layers.read_filter(value); }},
       {"contact_events", into(options.contact_events)}});
  if (entry.keyframes.empty()) entry.keyframes = {{0, {options.position, options.rotation}}};
  return entry;
}

}  // namespace rubble::baking
