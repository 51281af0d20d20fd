#include <string>
#include <utility>

#include "scene_file.hpp"
#include "support/catch.hpp"

namespace rubble::baking::breaking_keys_test {
namespace {

using test::must;

Result<SceneFile> parse(const std::string& text) { return parse_scene(text, "a.json"); }

std::string with_keys(const std::string& keys) {
  return R"({"destructibles": [{"mesh": "a.obj", )" + keys + "}]}";
}

TEST_CASE("the keys that direct breaking reach their places") {
  const SceneFile scene = must(parse(R"({
    "max_debris": 7, "events": {"collision_speed": 2, "trail_speed": 3, "per_step": 4},
    "destructibles": [{"mesh": "a.obj"}, {"name": "wall", "mesh": "a.obj",
      "zones": [{"region": {"type": "sphere", "radius": 2}, "strength": "unbreakable"},
                {"surface": "pane", "pieces": [3, 1], "material": {"density": 5}, "strength": 0.5}],
      "material": {"tag": 120, "grain": {"tension": 7e7, "compression": 4e7, "young_modulus": 4e10,
                                         "direction": "z"}},
      "level_strengths": [2, "unbreakable"], "damage_thresholds": [10, 20],
      "debris": {"after_sleep": 1, "after_break": 2, "shrink_time": 3, "min_size": 4, "max_size": 5},
      "cutting": {"pieces": 6, "min_size": 0.5, "max_pieces": 70, "seed": 8}}],
    "damage": [{"time": 0.51, "position": [1, 2, 3], "path": [4, 5, 6], "radius": 7, "amount": 0.5,
                "only": "wall"}]})"));
  CHECK(scene.world.max_debris == 7);
  CHECK(scene.world.collision_speed == 2);
  CHECK(scene.world.trail_speed == 3);
  CHECK(scene.events_per_step == 4);

  const DestructibleOptions& wall = scene.destructibles[1].options;
  CHECK(wall.material.tag == 120);
  CHECK(wall.material.grain == Grain{7e7f, 4e7f, 4e10f, {0, 0, 1}});
  REQUIRE(wall.zones.size() == 2);
  CHECK(wall.zones[0].region.radius == 2);
  CHECK(wall.zones[0].strength == kUnbreakable);
  CHECK_FALSE(wall.zones[0].material);
  Material light = wall.material;
  light.density = 5;
  CHECK(wall.zones[1].material == light);
  CHECK(wall.zones[1].surface == "pane");
  CHECK(wall.zones[1].pieces == std::vector<uint32_t>{3, 1});
  CHECK(wall.zones[1].strength == 0.5f);
  CHECK(wall.level_strengths == std::vector{2.f, kUnbreakable});
  CHECK(wall.damage_thresholds == std::vector{10.f, 20.f});
  const Debris& debris = wall.debris;
  CHECK(std::vector{debris.after_sleep, debris.after_break, debris.shrink_time, debris.min_size,
                    debris.max_size} == std::vector<float>{1, 2, 3, 4, 5});
  CHECK(wall.cutting.pieces == 6);
  CHECK(wall.cutting.min_size == 0.5f);
  CHECK(wall.cutting.max_pieces == 70);
  CHECK(wall.cutting.seed == 8);

  REQUIRE(scene.damage.size() == 1);
  const SceneFile::TimedDamage& blow = scene.damage[0];
  CHECK(scene.step_at(blow.time) == 31);
  CHECK(blow.only == 1u);
  CHECK(blow.damage.position == Vec3{1, 2, 3});
  CHECK(blow.damage.path == Vec3{4, 5, 6});
  CHECK(blow.damage.radius == 7);
  CHECK(blow.damage.amount == 0.5f);
}

TEST_CASE("every stock material has its name, and serves as a preset") {
  for (const materials::Named& stock : materials::stock)
    CHECK(must(parse(R"({"material": ")" + std::string(stock.name) + "\"}")).material ==
          stock.material);
  Material post = materials::wood;
  post.grain.direction = {0, 1, 0};
  CHECK(must(parse(R"({"material": {"preset": "wood", "grain": {"direction": "y"}}})")).material ==
        post);
}

TEST_CASE("a fault in a key that directs breaking names its place and cause") {
  const std::pair<std::string, std::string> faults[] = {
      {with_keys(R"("zones": [{"surface": "a"}])"), R"(zones[0]: a zone needs a "material")"},
      {with_keys(R"("zones": [{"strength": "unbrakable"}])"), R"(did you mean "unbreakable"?)"},
      {with_keys(R"("zones": [{"strength": 2, "pieces": []}])"), "at least one piece"},
      {with_keys(R"("level_strengths": [1, -1])"), "level_strengths[1]: must be from"},
      {with_keys(R"("cutting": {"seed": 1})"), R"(cutting: "pieces" is missing)"},
      {with_keys(R"("material": {"grain": {"direction": "x"}})"), R"("tension" is missing)"},
      {R"({"damage": [{"position": [0, 0, 0], "only": "a"}]})", R"(no destructible is named "a")"}};
  for (const auto& [text, words] : faults) {
    CAPTURE(text);
    const Result<SceneFile> scene = parse(text);
    REQUIRE_FALSE(scene);
    CAPTURE(scene.error().message);
    CHECK(scene.error().message.find(words) != std::string::npos);
  }
}

}  // namespace
}  // namespace rubble::baking::breaking_keys_test
