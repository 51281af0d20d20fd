// Bodies and destructibles.
#include "scene/readers.hpp"
#include "setting_table.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

/// What to call a shape that has no end below, or null for any other.
const char* ground_kind(const Shape& shape) {
  if (std::holds_alternative<Plane>(shape)) return "a plane";
  return std::holds_alternative<HeightField>(shape) ? "a height field" : nullptr;
}

/// The keys that bodies and destructibles share.
template <class Entry>
Table object_keys(Entry& entry, const Layers& layers) {
  auto& options = entry.options;
  return {{"name", into(entry.name)},
          {"material", into_material(options.material)},
          {"position", into(options.position, kCoordinate)},
          {"rotation", into(options.rotation)},
          {"velocity", into(options.velocity, kVelocity)},
          {"angular_velocity", into(options.angular_velocity, kSpin)},
          {"damping", into_damping(options.damping)},
          {"filter", [&](const Node& value) { options.filter = layers.read_filter(value); }},
          {"contact_events", into(options.contact_events)}};
}

void start_at_first_keyframe(const Node& node, SceneFile::Body& body) {
  BodyOptions& options = body.options;
  if (options.motion != Motion::Kinematic)
    node.at("motion").fail(R"(a body with "keyframes" must be "kinematic")");
  if (options.velocity != Vec3{} || options.angular_velocity != Vec3{})
    node.fail(R"(a body with "keyframes" takes its velocity from them)");
  const Transform& first = body.keyframes[0].pose;
  const auto overruled = [&](const char* key, bool differs) {
    if (const std::optional<Node> value = node.find(key); value && differs)
      value->warn("it is not used: the body starts as its first keyframe says");
  };
  overruled("position", options.position != first.position);
  overruled("rotation", options.rotation != first.rotation);
  options.position = first.position;
  options.rotation = first.rotation;
}

void check_motion(const Node& node, const BodyOptions& options) {
  if (options.motion == Motion::Dynamic) {
    if (const char* ground = ground_kind(options.shape))
      node.fail(ground + std::string(" cannot be dynamic"));
    if (options.sensor) node.fail("a sensor cannot be dynamic");
  }
  if (options.motion == Motion::Static &&
      (options.velocity != Vec3{} || options.angular_velocity != Vec3{}))
    node.fail(R"(a static body cannot have a velocity; make its "motion" "kinematic")");
  if (options.sensor && options.contact_events)
    node.at("contact_events").fail("a sensor has no contacts; its overlaps are always reported");
}

}  // namespace

std::vector<Keyframe> read_keyframes(const Node& list, const Transform& pose) {
  std::vector<Keyframe> keyframes;
  Keyframe next{.pose = pose};
  for (const Node& item : list.items()) {
    item.read({{"time", into(next.time, kTime), kRequired},
               {"position", into(next.pose.position, kCoordinate)},
               {"rotation", into(next.pose.rotation)}});
    if (!keyframes.empty() && next.time <= keyframes.back().time)
      item.at("time").fail("must be later than the keyframe before, which is at " +
                           to_text(keyframes.back().time) + " s");
    keyframes.push_back(next);
  }
  if (keyframes.empty()) list.fail("expected at least one keyframe");
  return keyframes;
}

SceneFile::Body read_body(const Node& node, const SceneFile& scene, const Layers& layers) {
  SceneFile::Body body{.place = node.place(),
                       .name = "body_" + std::to_string(scene.bodies.size()),
                       .options = {.material = scene.material}};
  BodyOptions& options = body.options;
  // In the order in which they are read: each overrules the motion that those before imply.
  const auto shape = [&](const Node& value) {
    read_shape(value, options.shape, body.files);
    if (ground_kind(options.shape)) options.motion = Motion::Static;
  };
  const auto sensor = [&](const Node& value) {
    options.sensor = value.boolean();
    if (options.sensor) options.motion = Motion::Static;
  };
  const auto keyframes = [&](const Node& value) {
    body.keyframes = read_keyframes(value, {options.position, options.rotation});
    options.motion = Motion::Kinematic;
  };
  const auto motion = [&](const Node& value) {
    options.motion = value.choice<Motion>({{"dynamic", Motion::Dynamic},
                                           {"static", Motion::Static},
                                           {"kinematic", Motion::Kinematic}});
  };
  const auto vehicle = [&](const Node& value) {
    if (options.motion != Motion::Dynamic) value.fail("a vehicle's body must be dynamic");
    body.vehicle = read_vehicle(value, layers);
  };
  node.read(
      Table{{"shape", shape, kRequired}} + object_keys(body, layers) +
      Table{
          {"sensor", sensor}, {"keyframes", keyframes}, {"motion", motion}, {"vehicle", vehicle}});
  if (!body.keyframes.empty()) start_at_first_keyframe(node, body);
  check_motion(node, options);
  return body;
}

Reader into_damping(Damping& damping) {
  return [&damping](const Node& node) {
    constexpr Limits kRate{0, 1e6, "1/s"};
    node.read({{"linear", into(damping.linear, kRate)}, {"angular", into(damping.angular, kRate)}});
  };
}

SceneFile::Destructible read_destructible(const Node& node, const SceneFile& scene,
                                          const Layers& layers) {
  SceneFile::Destructible entry{
      .place = node.place(),
      .name = "destructible_" + std::to_string(scene.destructibles.size()),
      .options = {.material = scene.material}};
  AssetSource& source = entry.source;
  const auto shape = [&](const Node& value) {
    read_shape(value, source.shape.emplace(), entry.files);
    if (const char* ground = ground_kind(*source.shape))
      value.fail(ground + std::string(" cannot be fractured"));
  };
  const auto fracture = [&](const Node& value) {
    if (!source.collection.empty()) value.fail("a collection is fractured already");
    source.fracture = read_fracture(value);
  };
  const auto importing = [&](const Node& value) {
    if (source.mesh.empty()) value.fail(R"(only a "mesh" is imported)");
    source.importing = read_import(value);
  };
  node.read(Table{{"shape", shape},
                  {"mesh", into(source.mesh)},
                  {"collection", into(source.collection)},
                  {"import", importing},
                  {"fracture", fracture},
                  {"scale", into_scale(entry.scale)}} +
            object_keys(entry, layers) + breaking_keys(entry.options) + group_keys());
  if (source.shape.has_value() + !source.mesh.empty() + !source.collection.empty() != 1)
    node.fail(R"(give exactly one of "shape", "mesh" and "collection")");
  return entry;
}

}  // namespace rubble::baking
