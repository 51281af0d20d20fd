#include "scene_file.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "scene/readers.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr uint64_t kVersion = 1;
constexpr double kMaxSteps = 1e7;
constexpr size_t kMaxEntries = 200'000;  // In each of a scene's lists.

// Far beyond real use, and near enough that single precision cannot overflow.
constexpr Limits kDuration{1e-4, 1e6, "s"};
constexpr Limits kFrameRate{1, 1e4, "frames a second"};
constexpr Limits kError{0, 1, "m"};

void read_solver(const Node& node, WorldOptions& world) {
  const auto broad_phase = [&](const Node& value) {
    world.broad_phase = value.choice<SpatialIndex>({{"tree", SpatialIndex::Tree},
                                                    {"grid", SpatialIndex::Grid},
                                                    {"hybrid", SpatialIndex::Hybrid}});
  };
  node.read({{"sleep", into(world.sleep)}, {"broad_phase", broad_phase}});
}

void read_events(const Node& node, SceneFile& scene) {
  const Limits speed{0, kVelocity.high, kVelocity.unit};
  node.read({{"collision_speed", into(scene.world.collision_speed, speed)},
             {"trail_speed", into(scene.world.trail_speed, speed)},
             {"per_step", into_count(scene.events_per_step)}});
}

void check_version(const Node& node) {
  const uint64_t version = node.whole(1, std::numeric_limits<uint32_t>::max());
  if (version > kVersion)
    node.fail("this scene needs a newer rubble: it is version " + std::to_string(version) +
              ", and this one reads up to version " + std::to_string(kVersion));
}

void check_counts(const Node& node) {
  for (const char* key : {"destructibles", "bodies", "characters", "joints", "fields", "damage"})
    if (const std::optional<Node> list = node.find(key); list && list->items().size() > kMaxEntries)
      list->fail("over the limit of " + std::to_string(kMaxEntries) + " entries");
}

SceneFile read_scene(const Node& node, const std::filesystem::path& path) {
  // A newer scene's keys are not mistakes, so its version is the fault to report.
  if (const std::optional<Node> version = node.find("version")) check_version(*version);

  check_counts(node);

  SceneFile scene{.path = path};
  const Layers layers(node);
  const auto destructibles = [&](const Node& list) {
    for (const Node& item : list.items())
      scene.destructibles.push_back(read_destructible(item, scene, layers));
    read_groups(list, scene);
  };
  const auto bodies = [&](const Node& list) {
    for (const Node& item : list.items()) scene.bodies.push_back(read_body(item, scene, layers));
  };
  const auto characters = [&](const Node& list) {
    for (const Node& item : list.items())
      scene.characters.push_back(read_character(item, scene, layers));
  };
  const auto fields = [&](const Node& list) {
    for (const Node& item : list.items()) {
      scene.fields.push_back(read_field(item, layers));
      warn_if_too_late(item, scene.fields.back().field.start, scene);
    }
  };
  const auto damage = [&](const Node& list) {
    for (const Node& item : list.items()) scene.damage.push_back(read_damage(item, scene));
  };
  node.read({{"$schema", [](const Node& address) { address.text(); }},  // For editors.
             {"version", check_version},
             {"duration", into(scene.duration, kDuration)},
             {"fps", into(scene.fps, kFrameRate)},
             {"error", into(scene.error, kError)},
             {"gravity", into(scene.world.gravity, kAcceleration)},
             {"ground", into(scene.ground)},
             {"solver", [&](const Node& value) { read_solver(value, scene.world); }},
             {"max_debris", into_count(scene.world.max_debris)},
             {"events", [&](const Node& value) { read_events(value, scene); }},
             {"material", into_material(scene.material)},  // Before what takes it as a default.
             {"destructibles", destructibles},
             {"bodies", bodies},
             {"characters", characters},
             {"joints", [&](const Node& list) { scene.joints = read_joints(list, scene); }},
             {"fields", fields},
             {"damage", damage}});
  if (scene.duration * scene.fps > kMaxSteps)
    node.at("duration").fail("at this frame rate, more than " + to_text(kMaxSteps) + " steps");
  return scene;
}

}  // namespace

uint32_t SceneFile::steps() const { return uint32_t(std::max(1.0, std::round(duration * fps))); }

uint64_t SceneFile::step_at(double time) const { return uint64_t(std::round(time * fps)); }

std::vector<std::filesystem::path> SceneFile::inputs() const {
  std::vector<std::filesystem::path> files{path};
  for (const Destructible& entry : destructibles)
    files.insert(files.end(),
                 {entry.source.mesh, entry.source.collection, entry.source.fracture.sites,
                  entry.source.fracture.interior_texture});
  for (const Destructible& entry : destructibles)
    for (const ShapeFile& file : entry.files) files.push_back(file.path);
  for (const Body& body : bodies)
    for (const ShapeFile& file : body.files) files.push_back(file.path);
  for (const Character& character : characters) {
    files.push_back(character.file);
    for (const BoneChange& change : character.changes)
      for (const ShapeFile& file : change.files) files.push_back(file.path);
  }
  std::set<std::filesystem::path> seen{std::filesystem::path()};
  std::erase_if(files, [&](const auto& file) { return !seen.insert(file).second; });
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
