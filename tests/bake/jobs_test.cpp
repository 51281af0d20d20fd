// What only the library shows. tests/cli covers the same jobs through the program.
#include <algorithm>
#include <cmath>
#include <rubble/bake.hpp>
#include <rubble/cache.hpp>
#include <rubble/fracture.hpp>

#include "assets.hpp"
#include "core/file.hpp"
#include "shot.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace rubble::baking::jobs_test {
namespace {

using test::must;

constexpr std::string_view kTetrahedron =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

size_t file_count(const std::filesystem::path& folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

Mesh boxes(std::initializer_list<std::pair<Vec3, Vec3>> sizes_and_centers) {
  Mesh mesh;
  for (const auto& [size, center] : sizes_and_centers) {
    const Mesh box = must(to_mesh(Box{size}));
    const auto first = uint32_t(mesh.positions.size());
    for (const Vec3 position : box.positions) mesh.positions.push_back(position + center);
    for (const Triangle& t : box.triangles)
      mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
  }
  return mesh;
}

TEST_CASE("equal destructibles share one collection") {
  const SceneFile scene = must(parse_scene(R"({"destructibles": [
    {"shape": {"type": "box"}, "fracture": {"pieces": 5}},
    {"shape": {"type": "box"}, "fracture": {"pieces": 5}, "position": [3, 0, 0]},
    {"shape": {"type": "box"}, "fracture": {"pieces": 5}, "scale": [2, 3, 1]},
    {"shape": {"type": "box"}, "fracture": {"pieces": 5}, "scale": [2, 3, 1]},
    {"shape": {"type": "box"}, "fracture": {"pieces": 5, "seed": 2}}]})",
                                           "a.json"));
  const std::vector<Collection> assets = must(load_assets(scene, {})).collections;
  REQUIRE(assets.size() == 5);
  CHECK(&assets[0].data() == &assets[1].data());
  CHECK(&assets[2].data() == &assets[3].data());
  CHECK(assets[2].volume() == Approx(6));
  CHECK_FALSE(assets[0].data() == assets[4].data());
}

TEST_CASE("a scaled box is fractured as the same box given by its size") {
  const SceneFile scene = must(parse_scene(R"({"destructibles": [
    {"shape": {"type": "box"}, "scale": [4, 2, 0.25], "fracture": {"pieces": 30}},
    {"shape": {"type": "box", "size": [4, 2, 0.25]}, "fracture": {"pieces": 30}},
    {"shape": {"type": "box"}, "scale": [-4, 2, 1], "fracture": {"strict": true,
     "pattern": "planes", "planes": [[0.5, 0, 0, 1, 1, 0]]}}]})",
                                           "a.json"));
  const std::vector<Collection> assets = must(load_assets(scene, {})).collections;
  CHECK(assets[0].data().pieces == assets[1].data().pieces);
  CHECK(assets[0].data().bonds == assets[1].data().bonds);

  // The plane cuts a corner off, from the middle of one side to the middle of the next.
  REQUIRE(assets[2].pieces().size() == 2);
  const Piece corner = std::ranges::min(assets[2].pieces(), {}, &Piece::volume);
  CHECK(corner.volume == Approx(1));
  CHECK(length(corner.center - Vec3{-4 / 3.f, 2 / 3.f, 0}) < 1e-4f);
}

TEST_CASE("a cache has the pieces and then the bodies, from before the first step") {
  const test::ScratchFolder folder;
  const auto scene = folder.write("a.json", R"({
    "duration": 1, "fps": 10, "gravity": [0, 0, 0], "ground": false, "error": 0,
    "destructibles": [{"shape": {"type": "box"}, "fracture": {"pieces": 1},
                       "position": [0, 5, 0], "velocity": [0, 0, 1]}],
    "bodies": [{"shape": {"type": "sphere"}, "velocity": [10, 0, 0]}],
    "fields": [{"type": "kill", "region": {"type": "sphere", "radius": 0.5, "position": [5, 0, 0]}}]
  })");
  CHECK(must(bake(scene, {folder / "a.rcache"})).steps == 10);

  const Cache cache = must(load_cache(folder / "a.rcache"));
  REQUIRE(cache.frame_count() == 11);
  REQUIRE(cache.contents().track_count() == 2);
  const CacheFrame first = must(cache.frame(0)), last = must(cache.frame(10));
  CHECK(length(first.transforms[0].position - Vec3{0, 5, 0}) < 1e-5f);
  CHECK(length(last.transforms[0].position - Vec3{0, 5, 1}) < 1e-4f);
  CHECK(first.transforms[1].position == Vec3{});
  CHECK(last.transforms[1].position.x == Approx(5));
  CHECK(must(cache.frame(4)).scales == std::vector<float>{1, 1});
  CHECK(last.scales == std::vector<float>{1, 0});
}

TEST_CASE("a bake that is stopped at any point leaves an earlier cache and nothing else") {
  const test::ScratchFolder folder;
  folder.write("a.obj", kTetrahedron);
  const auto scene = folder.write("a.json", R"({
    "duration": 0.1, "destructibles": [{"mesh": "a.obj", "fracture": {"pieces": 5}}]})");
  const BakeOutputs outputs{folder.write("a.rcache", "earlier"), folder / "report.json"};

  int allowed = 0, calls = 0;
  const JobContext context{.progress = [&](std::string_view, float) { return calls++ < allowed; }};
  for (; !bake(scene, outputs, context); ++allowed, calls = 0) {
    REQUIRE(calls > allowed);
    REQUIRE(must(read_file(outputs.cache)) == "earlier");
    REQUIRE(file_count(folder.path()) == 3);
  }
  CHECK(allowed > 7);
  CHECK(file_count(folder.path()) == 4);
}

TEST_CASE("an output that cannot be written is refused before any work") {
  const test::ScratchFolder folder;
  const auto mesh = folder.write("a.obj", kTetrahedron);
  const auto scene = folder.write("a.json", R"({"destructibles": [{"mesh": "a.obj"}]})");
  const auto cache = folder / "a.rcache";
  std::filesystem::create_symlink(mesh, folder / "link.rcache");
  bool worked = false;
  const JobContext context{.progress = [&](std::string_view, float) { return worked = true; }};

  test::check_error(bake(scene, {folder / "none/a.rcache"}, context), "none/a.rcache: cannot");
  test::check_error(bake(scene, {folder / "a.glb"}, context), "must end in .rcache");
  test::check_error(bake(scene, {folder / "link.rcache"}, context), "would replace");
  test::check_error(bake(scene, {cache, folder / "none/r.json"}, context), "none/r.json: cannot");
  test::check_error(bake(scene, {cache, folder.path()}, context), "is a folder");
  test::check_error(bake(scene, {cache, folder / "./a.json"}, context), "would replace");
  test::check_error(bake(scene, {cache, cache}, context), "would replace");
  test::check_error(smash(mesh, scene, {}, context), "cannot create the folder");
  CHECK_FALSE(worked);
  CHECK(file_count(folder.path()) == 3);
}

TEST_CASE("smash rescales only what is outside 0.1 to 20 m") {
  for (const float size : {0.1f, 0.099999994f, 1.f, 20.f}) CHECK(smash_scale(size) == 1);
  for (const float size : {0.003f, 0.099f, 20.1f, 494.656f})
    CHECK(size * smash_scale(size) == Approx(2).epsilon(1e-3));
}

TEST_CASE("the shot starts clear of the object and arrives in solid material") {
  const float unit = GENERATE(0.05f, 1.f, 5.f);
  // Two posts with nothing between them, far from the origin.
  const Vec3 post = Vec3{0.5f, 3, 0.5f} * unit, apart = Vec3{1.5f, 0, 0} * unit, away{7, -9, 4};
  const Collection object =
      must(fracture(boxes({{post, away - apart}, {post, away + apart}}), {.pieces = 60}));
  const Shot shot = plan_shot(object);
  CHECK(length(away + shot.position - Vec3{0, post.y / 2, 0}) < 1e-4f);

  const float t = shot.flight_time;
  const Vec3 arrival =
      shot.boulder_position + shot.boulder_velocity * t + Vec3{0, -9.81f, 0} * (t * t / 2);
  CHECK(std::abs(std::abs(arrival.x) - apart.x) < post.x / 2);
  CHECK(std::abs(arrival.y - post.y / 2) < post.y / 2);
  CHECK(std::abs(arrival.z) < post.z / 2);

  Bounds boulder;
  for (const Vec3 point : shot.boulder.points) boulder.add(shot.boulder_position + point);
  const Bounds bounds = object.bounds();
  CHECK_FALSE(boulder.overlaps({bounds.low + shot.position, bounds.high + shot.position}));
}

}  // namespace
}  // namespace rubble::baking::jobs_test
