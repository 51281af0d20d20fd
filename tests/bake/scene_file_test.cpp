#include "scene_file.hpp"

#include <cmath>
#include <string>
#include <utility>

#include "support/catch.hpp"

namespace rubble::baking::scene_file_test {
namespace {

using test::must;

Result<SceneFile> parse(const std::string& text) { return parse_scene(text, "shots/a.json"); }

std::string with_body(const std::string& keys) {
  return R"({"bodies": [{"shape": {"type": "box"}, )" + keys + "}]}";
}
std::string with_shape(const std::string& shape) {
  return R"({"bodies": [{"shape": )" + shape + "}]}";
}
std::string with_destructible(const std::string& keys) {
  return R"({"destructibles": [{)" + keys + "}]}";
}
std::string with_fracture(const std::string& keys) {
  return with_destructible(R"("mesh": "a.obj", "fracture": {)" + keys + "}");
}
std::string with_field(const std::string& keys) { return R"({"fields": [{)" + keys + "}]}"; }

TEST_CASE("an empty scene has the documented defaults") {
  const SceneFile scene = must(parse("{}"));
  CHECK(scene.steps() == 300);
  CHECK(scene.ground);
  CHECK(scene.world.sleep);
  CHECK(scene.world.gravity == Vec3{0, -9.81f, 0});
  CHECK(scene.material == materials::concrete);
}

TEST_CASE("the keys of the world and of a body reach their places") {
  const SceneFile scene = must(parse(R"({
    "version": 1, "duration": 0.1, "fps": 30, "gravity": [1, 2, 3], "ground": false,
    "solver": {"sleep": false, "broad_phase": "hybrid"},
    "bodies": [
      {"name": "ball", "shape": {"type": "sphere", "radius": 2}, "motion": "kinematic",
       "position": [4, 5, 6], "rotation": [0, 3, 0, 4],
       "velocity": [7, 8, 9], "angular_velocity": [-1, -2, -3]},
      {"shape": {"type": "plane"}},
      {"shape": {"points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], "type": "convex"}}]})"));
  CHECK(scene.steps() == 3);
  CHECK(scene.world.broad_phase == SpatialIndex::Hybrid);
  CHECK(scene.world.gravity == Vec3{1, 2, 3});
  CHECK_FALSE((scene.ground || scene.world.sleep));
  REQUIRE(scene.bodies.size() == 3);

  const BodyOptions& ball = scene.bodies[0].options;
  CHECK(scene.bodies[0].name == "ball");
  CHECK(ball.shape == Shape(Sphere{2}));
  CHECK(ball.motion == Motion::Kinematic);
  CHECK(ball.position == Vec3{4, 5, 6});
  CHECK(ball.rotation == Quat{0, 0.6f, 0, 0.8f});
  CHECK(ball.velocity == Vec3{7, 8, 9});
  CHECK(ball.angular_velocity == Vec3{-1, -2, -3});
  CHECK(scene.bodies[1].name == "body_1");
  CHECK(scene.bodies[1].options.motion == Motion::Static);
  CHECK(std::get<Convex>(scene.bodies[2].options.shape).points[1] == Vec3{1, 0, 0});
}

TEST_CASE("a destructible's files are relative to the scene") {
  const SceneFile scene = must(parse(R"({"destructibles": [
    {"mesh": "../m.obj", "fracture": {"pieces": 1e3, "seed": 18446744073709551615}},
    {"collection": "/assets/c.rgc", "scale": [1, -2, 3]},
    {"shape": {"type": "box", "size": [1, 2, 3]}, "fracture": {"sites": "s.txt"}}]})"));
  const std::vector<std::filesystem::path> inputs{"shots/a.json", "shots/../m.obj", "/assets/c.rgc",
                                                  "shots/s.txt"};
  REQUIRE(scene.inputs() == inputs);
  CHECK(scene.destructibles[0].source.fracture == FractureRecipe{{1000, UINT64_MAX}});
  CHECK(scene.destructibles[1].scale == Vec3{1, -2, 3});
  CHECK(scene.destructibles[2].source.shape == Shape(Box{{1, 2, 3}}));
}

TEST_CASE("each setting reaches its option, from a scene file and from flags alike") {
  using namespace patterns;
  struct Case {
    std::string keys;
    Flags flags;
    FractureRecipe recipe;
  };
  const auto with = [](Pattern pattern) { return FractureRecipe{{.pattern = std::move(pattern)}}; };
  const Case cases[] = {
      {R"("pieces": 7, "seed": 8, "levels": 2, "roughness": 0.5, "strict": true, "thickness": 0.25,
          "hull_tolerance": 0.125, "hull_vertices": 16, "interior_color": "#ff0000",
          "interior_texture": "/a.png", "interior_texture_size": 3)",
       {{"pieces", {"7"}},
        {"seed", {"8"}},
        {"levels", {"2"}},
        {"roughness", {".5"}},
        {"strict", {""}},
        {"thickness", {"0.25"}},
        {"hull_tolerance", {"0.125"}},
        {"hull_vertices", {"16"}},
        {"interior_color", {"1,0,0"}},
        {"interior_texture", {"/a.png"}},
        {"interior_texture_size", {"3"}}},
       {.options = {.pieces = 7,
                    .seed = 8,
                    .roughness = 0.5f,
                    .interior = {.color = Color{1, 0, 0, 1}, .texture_size = 3},
                    .levels = 2,
                    .strict = true,
                    .thickness = 0.25f,
                    .hull_tolerance = 0.125f,
                    .hull_vertices = 16},
        .interior_texture = "/a.png"}},
      {R"("sites": "/s.txt")", {{"sites", {"/s.txt"}}}, {.sites = "/s.txt"}},
      {R"("clusters": 3, "pattern": "clustered")",
       {{"pattern", {"clustered"}}, {"clusters", {"3"}}},
       with(Clustered{3})},
      {R"("pattern": "impact", "center": [-1, 2, 3], "radius": 4)",
       {{"pattern", {"impact"}}, {"center", {"-1, 2,3"}}, {"radius", {"4"}}},
       with(Impact{Vec3{-1, 2, 3}, 4.f})},
      {R"("pattern": "radial", "center": [1, 2, 3], "axis": [0, 0, 5])",
       {{"pattern", {"radial"}}, {"center", {"1,2,3"}}, {"axis", {"z"}}},
       with(Radial{Vec3{1, 2, 3}, Vec3{0, 0, 1}})},
      {R"("pattern": "splinter", "axis": "x", "stretch": 9)",
       {{"pattern", {"splinter"}}, {"axis", {"1,0,0"}}, {"stretch", {"9"}}},
       with(Splinter{Vec3{1, 0, 0}, 9})},
      {R"("pattern": "brick", "size": [3, 1, 2])",
       {{"pattern", {"brick"}}, {"size", {"3,1,2"}}},
       with(Brick{Vec3{3, 1, 2}})},
      {R"("pattern": "slice", "axis": "y")",
       {{"pattern", {"slice"}}, {"axis", {"y"}}},
       with(Slice{Vec3{0, 1, 0}})},
      {R"("pattern": "planes", "planes": [[1, 2, 3, 0, 1, 0], [4, 5, 6, -1, 0, 0]])",
       {{"pattern", {"planes"}}, {"planes", {"1,2,3,0,1,0", "4,5,6,-1,0,0"}}},
       with(Planes{{{{1, 2, 3}, {0, 1, 0}}, {{4, 5, 6}, {-1, 0, 0}}}})},
      {R"("pattern": "parts", "gap": 0.5)",
       {{"pattern", {"parts"}}, {"gap", {"0.5"}}},
       with(Parts{0.5f})}};

  Flags covered;
  for (const auto& [keys, flags, recipe] : cases) {
    INFO(keys);
    const SceneFile scene = must(parse(with_fracture(keys)));
    CHECK(scene.destructibles[0].source.fracture == recipe);
    CHECK(must(fracture_recipe_from(flags)) == recipe);
    covered.insert(flags.begin(), flags.end());
  }
  CHECK(covered.size() == fracture_settings().size());

  const ImportOptions importing{
      .scale = 0.01, .up = UpAxis::Z, .only = {"a", "b*", "1"}, .skip = {"c"}};
  const SceneFile scene = must(parse(with_destructible(R"("mesh": "a.obj",
      "import": {"scale": 0.01, "up": "z", "only": ["a", "b*", "1"], "skip": "c"})")));
  CHECK(scene.destructibles[0].source.importing == importing);
  CHECK(must(import_options_from(
            {{"scale", {"1e-2"}}, {"up", {"z"}}, {"only", {"a,b*", "1"}}, {"skip", {"c"}}})) ==
        importing);
}

TEST_CASE("a material overrides the scene's key by key, in whatever order they are written") {
  const SceneFile scene = must(parse(R"({
    "bodies": [
      {"shape": {"type": "box"}},
      {"shape": {"type": "box"}, "material": {"density": 7800, "shear": 2, "compression": 3}},
      {"shape": {"type": "box"}, "material": "concrete"},
      {"shape": {"type": "box"}, "material": {"tension": 5, "preset": "concrete"}}],
    "material": {"density": 500, "friction": 0.25, "restitution": 0.5, "young_modulus": 1e9}})"));
  Material wood{.density = 500, .friction = 0.25f, .restitution = 0.5f, .young_modulus = 1e9f};
  CHECK(scene.bodies[0].options.material == wood);
  wood.density = 7800, wood.shear = 2, wood.compression = 3;
  CHECK(scene.bodies[1].options.material == wood);
  CHECK(scene.bodies[2].options.material == materials::concrete);
  CHECK(scene.bodies[3].options.material == Material{.tension = 5});
}

TEST_CASE("fields have effects, regions and times") {
  const SceneFile scene = must(parse(R"({"fields": [
    {"type": "anchor", "region": {"type": "box", "size": [5, 1, 2], "rotation": [2, 0, 0, 0]}},
    {"type": "force", "value": [0, 0, 500], "start": 1, "end": 1.5},
    {"type": "acceleration", "value": [1, 0, 0],
     "region": {"type": "half_space", "position": [0, 3, 0]}},
    {"type": "sleep", "value": 0.5},
    {"type": "kill", "region": {"type": "sphere", "radius": 2}}]})"));
  REQUIRE(scene.fields.size() == 5);
  const auto field = [&](size_t i) { return scene.fields[i].field; };
  CHECK(std::holds_alternative<Anchor>(field(0).effect));
  CHECK(field(0).region.kind == Region::Kind::Box);
  CHECK(field(0).region.size == Vec3{5, 1, 2});
  CHECK(field(0).region.pose.rotation == Quat{1, 0, 0, 0});
  CHECK(std::isinf(field(0).end));
  CHECK(std::get<Force>(field(1).effect).value == Vec3{0, 0, 500});
  CHECK(field(1).region.kind == Region::Kind::Everywhere);
  CHECK((field(1).start == 1 && field(1).end == 1.5));
  CHECK(std::get<Acceleration>(field(2).effect).value == Vec3{1, 0, 0});
  CHECK(field(2).region.kind == Region::Kind::HalfSpace);
  CHECK(field(2).region.pose.position == Vec3{0, 3, 0});
  CHECK(std::get<Sleep>(field(3).effect).speed == 0.5f);
  CHECK(std::holds_alternative<Kill>(field(4).effect));
  CHECK((field(4).region.kind == Region::Kind::Sphere && field(4).region.radius == 2));
}

TEST_CASE("comments, a byte order mark and Windows line ends are ordinary") {
  const SceneFile scene = must(parse("\xEF\xBB\xBF// a\r\n{/* b */ \"fps\": 24 // c\r\n}\r\n// d"));
  CHECK(scene.fps == 24);
  CHECK(must(parse(with_body(R"("name": "a // b")"))).bodies[0].name == "a // b");
}

TEST_CASE("a fault is refused with its place and cause") {
  const std::pair<std::string, const char*> cases[] = {
      {"", "shots/a.json:1: bad JSON: unexpected end of input"},
      {"{\n\"fps\": 60\n\"ground\": true}", "shots/a.json:3: bad JSON"},
      {"{\"fps\": 60,\n}", "a comma too many"},
      {"{} {}", "bad JSON"},
      {std::string("{}\0{", 4), "not JSON"},
      {R"({"fps": NaN})", "bad JSON"},
      {R"({"fps": 1e999})", "overflow"},
      {"{\"bodies\": " + std::string(100000, '['), "nested more than 64 deep"},
      {"[]", "shots/a.json:1: expected an object, not a list of 0"},
      {"{\n\n\"gravty\": 1\n}", R"(shots/a.json:3: gravty: unknown key; did you mean "gravity"?)"},
      {R"({"FPS": 1})", R"(did you mean "fps"?)"},
      {R"({"solver": {"iterations": 1}})", R"(expected "sleep" or "broad_phase")"},
      {"{\"fps\": 30,\n\"fps\": 60}", "shots/a.json:2: fps: given twice, first on line 1"},
      {R"({"fps": "60"})", R"(fps: expected a number, not "60")"},
      {R"({"fps": 0})", "fps: must be from 1 to 10000 frames a second, not 0"},
      {R"({"duration": -1})", "duration: must be from"},
      {R"({"duration": 1e6})", "duration: at this frame rate, more than"},
      {R"({"ground": 1})", "ground: expected true or false, not 1"},
      {R"({"gravity": [0, -9.81]})", "gravity: expected [x, y, z], not a list of 2"},
      {R"({"gravity": [0, null, 0]})", "gravity[1]: expected a number, not null"},
      {R"({"ropes": [], "version": 2})", "needs a newer rubble"},
      {R"({"solver": {"broad_phase": "tre"}})", R"(did you mean "tree"?)"},
      {R"({"material": "concrte"})", R"(material: "concrte" is unknown; did you mean "concrete"?)"},
      {R"({"material": {"restitution": 1.5}})", "material.restitution: must be from 0 to 1"},
      {R"({"bodies": {}})", "bodies: expected a list, not an object"},
      {R"({"bodies": [{}]})", R"(bodies[0]: "shape" is missing)"},
      {with_body(R"("pos": [0, 0, 0])"), R"(bodies[0].pos: unknown key; did you mean "position"?)"},
      {with_body(R"("position": [0, 1e39, 0])"), "bodies[0].position[1]: must be from"},
      {with_body(R"("rotation": [0, 0, 0, 0])"), "a quaternion cannot be zero"},
      {with_body(R"("rotation": [0, 90, 0])"), "expected a quaternion"},
      {with_body(R"("motion": "static", "velocity": [1, 0, 0])"), "cannot have a velocity"},
      {with_shape(R"({"type": "plane"}, "motion": "dynamic")"), "a plane cannot be dynamic"},
      {with_shape(R"({"radius": 1})"), R"(bodies[0].shape: "type" is missing)"},
      {with_shape(R"({"type": "box", "radius": 1})"), "shape.radius: unknown key"},
      {with_shape(R"({"type": "sphere", "radius": 0})"), "shape.radius: must be from"},
      {with_shape(R"({"type": "convex", "points": [[0, 0, 0], [1, 0, 0]]})"), "bodies[0].shape: "},
      {with_destructible(""), "exactly one of"},
      {with_destructible(R"("mesh": "a.obj", "collection": "a.rgc")"), "exactly one of"},
      {with_destructible(R"("mesh": "")"), "expected the name of a file"},
      {with_destructible(R"("shape": {"type": "plane"})"), "cannot be fractured"},
      {with_destructible(R"("collection": "a.rgc", "fracture": {})"), "fractured already"},
      {with_destructible(R"("mesh": "a.obj", "scale": [1, 0, 1])"), "cannot be zero"},
      {with_destructible(R"("mesh": "a.obj", "fracture": {"pieces": 2.5})"), "a whole number"},
      {with_destructible(R"("mesh": "a.obj", "fracture": {"seed": -1})"), "a whole number"},
      {with_destructible(R"("mesh": "a.obj", "fracture": {"pieces": 5, "sites": "s"})"),
       "not both"},
      {with_fracture(R"("pattern": "radial", "radius": 1)"),
       R"(fracture.radius: the radial pattern does not use it; it needs "pattern" impact)"},
      {with_fracture(R"("pattern": "brick", "size": [1, 1, 1], "pieces": 5)"), "not both"},
      {with_fracture(R"("pattern": "planes")"), R"(it needs "planes")"},
      {with_fracture(R"("pattern": "planes", "planes": [[1, 1, 1, 0, 0, 0]])"), "cannot be zero"},
      {with_fracture(R"("pattern": "parts", "roughness": 1)"), "cuts nothing"},
      {with_fracture(R"("interior_color": [255, 0, 0])"), "must be from 0 to 1"},
      {with_fracture(R"("interior_texture_size": 2)"), R"(it needs "interior_texture")"},
      {with_destructible(R"("shape": {"type": "box"}, "import": {})"), "is imported"},
      {with_field(R"("type": "force")"), R"(fields[0]: "value" is missing)"},
      {with_field(R"("type": "kill", "value": 1)"), "fields[0].value: unknown key"},
      {with_field(R"("type": "kill", "start": 2, "end": 1)"), "shots/a.json:1: fields[0]: "},
      {with_field(R"("type": "kill", "region": {"type": "box"})"), R"("size" is missing)"},
  };
  for (const auto& [text, words] : cases) {
    INFO(text.substr(0, 200));
    test::check_error(parse(text), words);
  }
}

}  // namespace
}  // namespace rubble::baking::scene_file_test
