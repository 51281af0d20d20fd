#include "scene_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "node.hpp"
#include "setting_table.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr uint64_t kVersion = 1;
constexpr double kMaxSteps = 1e7;

// Far beyond real use, and near enough that single precision cannot overflow.
constexpr Limits kDuration{1e-4, 1e6, "s"};
constexpr Limits kTime{0, 1e9, "s"};
constexpr Limits kFrameRate{1, 1e4, "frames a second"};
constexpr Limits kVelocity{-1e5, 1e5, "m/s"};
constexpr Limits kSpeed{0, 1e5, "m/s"};
constexpr Limits kSpin{-1e5, 1e5, "rad/s"};
constexpr Limits kAcceleration{-1e6, 1e6, "m/s²"};
constexpr Limits kForce{-1e15, 1e15, "N"};
constexpr Limits kDensity{1e-3, 1e9, "kg/m³"};
constexpr Limits kFriction{0, 100};
constexpr Limits kStress{1e-3, 1e30, "Pa"};
constexpr Limits kStiffness{1, 1e15, "Pa"};

using Table = std::vector<Key>;

Table operator+(Table a, const Table& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// For an object whose "type" has been read already, to choose its other keys.
const Key kType{"type", [](const Node&) {}};

/// Changes only what the node names; a preset names everything.
Reader into_material(Material& material) {
  return [&material](const Node& node) {
    const auto preset = [&](const Node& name) {
      material = name.choice<Material>({{"concrete", materials::concrete}});
    };
    if (node.is_text()) return preset(node);
    node.read({{"preset", preset},
               {"density", into(material.density, kDensity)},
               {"friction", into(material.friction, kFriction)},
               {"restitution", into(material.restitution, kShare)},
               {"tension", into(material.tension, kStress)},
               {"shear", into(material.shear, kStress)},
               {"compression", into(material.compression, kStress)},
               {"young_modulus", into(material.young_modulus, kStiffness)}});
    node.check(validate(material));
  };
}

Shape read_sphere(const Node& node) {
  Sphere sphere;
  node.read({kType, {"radius", into(sphere.radius, kLength)}});
  return sphere;
}

Shape read_box(const Node& node) {
  Box box;
  node.read({kType, {"size", into(box.size, kLength)}});
  return box;
}

Shape read_plane(const Node& node) {
  node.read({kType});
  return Plane{};
}

Shape read_convex(const Node& node) {
  Convex convex;
  const auto points = [&](const Node& list) {
    for (const Node& point : list.items()) convex.points.push_back(Vec3(point.vector(kCoordinate)));
  };
  node.read({kType, {"points", points, kRequired}});
  return convex;
}

Shape read_shape(const Node& node) {
  Shape shape = node.at("type").choice<Shape (*)(const Node&)>(
      {{"sphere", read_sphere}, {"box", read_box}, {"plane", read_plane}, {"convex", read_convex}})(
      node);
  node.check(validate(shape));
  return shape;
}

/// The keys that bodies and destructibles share.
template <class Entry>
Table object_keys(Entry& entry) {
  return {{"name", into(entry.name)},
          {"material", into_material(entry.options.material)},
          {"position", into(entry.options.position, kCoordinate)},
          {"rotation", into(entry.options.rotation)},
          {"velocity", into(entry.options.velocity, kVelocity)},
          {"angular_velocity", into(entry.options.angular_velocity, kSpin)}};
}

SceneFile::Body read_body(const Node& node, const SceneFile& scene) {
  SceneFile::Body body{.place = node.place(),
                       .name = "body_" + std::to_string(scene.bodies.size()),
                       .options = {.material = scene.material}};
  BodyOptions& options = body.options;
  const auto shape = [&](const Node& value) {
    options.shape = read_shape(value);
    if (std::holds_alternative<Plane>(options.shape)) options.motion = Motion::Static;
  };
  const auto motion = [&](const Node& value) {
    options.motion = value.choice<Motion>({{"dynamic", Motion::Dynamic},
                                           {"static", Motion::Static},
                                           {"kinematic", Motion::Kinematic}});
  };
  node.read(Table{{"shape", shape, kRequired}, {"motion", motion}} + object_keys(body));
  if (options.motion == Motion::Dynamic && std::holds_alternative<Plane>(options.shape))
    node.fail("a plane cannot be dynamic");
  if (options.motion == Motion::Static &&
      (options.velocity != Vec3{} || options.angular_velocity != Vec3{}))
    node.fail(R"(a static body cannot have a velocity; make its "motion" "kinematic")");
  return body;
}

SceneFile::Destructible read_destructible(const Node& node, const SceneFile& scene) {
  SceneFile::Destructible entry{
      .place = node.place(),
      .name = "destructible_" + std::to_string(scene.destructibles.size()),
      .options = {.material = scene.material}};
  AssetSource& source = entry.source;
  const auto shape = [&](const Node& value) {
    source.shape = read_shape(value);
    if (std::holds_alternative<Plane>(*source.shape)) value.fail("a plane cannot be fractured");
  };
  const auto fracture = [&](const Node& value) {
    if (!source.collection.empty()) value.fail("a collection is fractured already");
    source.fracture = read_fracture(value);
  };
  const auto importing = [&](const Node& value) {
    if (source.mesh.empty()) value.fail(R"(only a "mesh" is imported)");
    source.importing = read_import(value);
  };
  const auto scale = [&](const Node& value) {
    entry.scale = Vec3(value.vector(kFactor));
    if (entry.scale.x == 0 || entry.scale.y == 0 || entry.scale.z == 0)
      value.fail("a factor cannot be zero");
  };
  node.read(Table{{"shape", shape},
                  {"mesh", into(source.mesh)},
                  {"collection", into(source.collection)},
                  {"import", importing},
                  {"fracture", fracture},
                  {"scale", scale}} +
            object_keys(entry));
  if (source.shape.has_value() + !source.mesh.empty() + !source.collection.empty() != 1)
    node.fail(R"(give exactly one of "shape", "mesh" and "collection")");
  return entry;
}

Region read_region(const Node& node) {
  using Kind = Region::Kind;
  Region region;
  Table keys;
  std::tie(region.kind, keys) = node.at("type").choice<std::pair<Kind, Table>>(
      {{"box", {Kind::Box, {{"size", into(region.size, kLength), kRequired}}}},
       {"sphere", {Kind::Sphere, {{"radius", into(region.radius, kLength), kRequired}}}},
       {"half_space", {Kind::HalfSpace, {}}}});
  node.read(keys + Table{kType,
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

SceneFile::PlacedField read_field(const Node& node, const SceneFile&) {
  Field field;
  const auto effect_keys =
      node.at("type").choice<Table (*)(Effect&)>({{"anchor", anchor_keys},
                                                  {"force", force_keys},
                                                  {"acceleration", acceleration_keys},
                                                  {"sleep", sleep_keys},
                                                  {"kill", kill_keys}});
  node.read(effect_keys(field.effect) +
            Table{kType,
                  {"region", [&](const Node& value) { field.region = read_region(value); }},
                  {"start", into(field.start, kTime)},
                  {"end", into(field.end, kTime)}});
  node.check(validate(field));
  return {node.place(), field};
}

void read_solver(const Node& node, WorldOptions& world) {
  const auto broad_phase = [](const Node& value) {
    if (!value.choice<bool>({{"tree", true}, {"grid", false}, {"hybrid", false}}))
      value.fail(in_quotes(value.text()) + R"( is not available; the only broad phase is "tree")");
  };
  node.read({{"sleep", into(world.sleep)}, {"broad_phase", broad_phase}});
}

void check_version(const Node& node) {
  const uint64_t version = node.whole(1, std::numeric_limits<uint32_t>::max());
  if (version > kVersion)
    node.fail("this scene needs a newer rubble: it is version " + std::to_string(version) +
              ", and this one reads up to version " + std::to_string(kVersion));
}

SceneFile read_scene(const Node& node, const std::filesystem::path& path) {
  // A newer scene's keys are not mistakes, so its version is the fault to report.
  if (const std::optional<Node> version = node.find("version")) check_version(*version);

  SceneFile scene{.path = path};
  const auto each_into = [&scene](auto& list, auto read_entry) -> Reader {
    return [&scene, &list, read_entry](const Node& entries) {
      for (const Node& entry : entries.items()) list.push_back(read_entry(entry, scene));
    };
  };
  node.read({{"version", check_version},
             {"duration", into(scene.duration, kDuration)},
             {"fps", into(scene.fps, kFrameRate)},
             {"gravity", into(scene.world.gravity, kAcceleration)},
             {"ground", into(scene.ground)},
             {"solver", [&](const Node& value) { read_solver(value, scene.world); }},
             {"material", into_material(scene.material)},  // Before what takes it as a default.
             {"destructibles", each_into(scene.destructibles, read_destructible)},
             {"bodies", each_into(scene.bodies, read_body)},
             {"fields", each_into(scene.fields, read_field)}});
  if (scene.duration * scene.fps > kMaxSteps)
    node.at("duration").fail("at this frame rate, more than " + to_text(kMaxSteps) + " steps");
  return scene;
}

}  // namespace

uint32_t SceneFile::steps() const { return uint32_t(std::max(1.0, std::round(duration * fps))); }

std::vector<std::filesystem::path> SceneFile::inputs() const {
  std::vector<std::filesystem::path> files{path};
  for (const Destructible& entry : destructibles)
    files.insert(files.end(),
                 {entry.source.mesh, entry.source.collection, entry.source.fracture.sites,
                  entry.source.fracture.interior_texture});
  std::erase(files, std::filesystem::path());
  return files;
}

Result<SceneFile> parse_scene(std::string_view text, const std::filesystem::path& path) {
  const Result<JsonValue> root = parse_json(text, path.string());
  if (!root) return root.error();
  try {
    Source source{path};
    SceneFile scene = read_scene(Node(*root, source), path);
    scene.warnings = std::move(source.warnings);
    return scene;
  } catch (const Error& error) {
    return error;
  }
}

}  // namespace rubble::baking
