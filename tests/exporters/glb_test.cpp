// Exports are read back here from the specification, and judged by the programs in tests/judges.
#include "glb.hpp"
#include "collection/cache_writer.hpp"

#include <core/file.hpp>
#include <cstring>
#include <nlohmann/json.hpp>
#include <rubble/export.hpp>
#include <rubble/import.hpp>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/full_disk.hpp"
#include "utf8.hpp"

namespace rubble::test::glb_test {
namespace {

using Json = nlohmann::json;
using Path = std::filesystem::path;
using Floats = std::vector<float>;

struct Glb {
  Json doc;
  std::string data;

  explicit Glb(const Path& path) {
    const std::string file = must(read_file(path));
    uint32_t size = 0;
    std::memcpy(&size, &file.at(12), 4);
    doc = Json::parse(file.substr(20, size));
    data = file.substr(std::min<size_t>(28 + size, file.size()));
  }
  const Json& item(const char* list, size_t index) const { return doc.at(list).at(index); }
  std::string view(size_t index) const {
    const Json& v = item("bufferViews", index);
    return data.substr(v.value("byteOffset", 0), v.at("byteLength"));
  }
  Floats floats(size_t index) const {
    const Json& accessor = item("accessors", index);
    const std::string type = accessor.at("type"), bytes = view(accessor.at("bufferView"));
    Floats values(size_t(accessor.at("count")) * (type == "SCALAR" ? 1 : type[3] - '0'));
    std::memcpy(values.data(), &bytes.at(accessor.value("byteOffset", 0)), 4 * values.size());
    return values;
  }
  const Json* sampler(size_t node, const char* path) const {
    const Json& clip = item("animations", 0);
    for (const Json& channel : clip.at("channels")) {
      if (channel.at("target") != Json{{"node", node}, {"path", path}}) continue;
      return &clip.at("samplers").at(size_t(channel.at("sampler")));
    }
    return nullptr;
  }
  /// What a player shows.
  Floats sample(size_t node, const char* path, float time, const Floats& otherwise = {}) const {
    const Json* found = sampler(node, path);
    if (!found) return item("nodes", node).value(path, otherwise);
    const Floats times = floats(found->at("input")), values = floats(found->at("output"));
    const size_t after = std::upper_bound(times.begin(), times.end(), time) - times.begin();
    const size_t a = after - 1, b = std::min(after, times.size() - 1);
    const bool step = a == b || found->at("interpolation") == "STEP";
    const float t = step ? 0 : (time - times.at(a)) / (times[b] - times[a]);
    Floats value(values.size() / times.size());
    for (size_t k = 0, n = value.size(); k < n; ++k) {
      value[k] = values[a * n + k] + (values[b * n + k] - values[a * n + k]) * t;
    }
    return value;
  }
};

bool judge(const std::string& program, const Path& path, const std::string& more) {
  const std::string command = "'" RUBBLE_JUDGES "/" + program + "' '" + path.string() + "' " + more;
  return std::system(command.c_str()) == 0;
}
bool is_valid(const Path& path) { return judge("validate_gltf.js", path, "--strict"); }

template <class Frame>
Cache record(const Path& path, const CacheContents& contents, uint32_t frames, Frame frame_at) {
  CacheWriter writer = must(CacheWriter::create(path, contents));
  for (uint32_t f = 0; f < frames; ++f) {
    const size_t tracks = contents.track_count();
    CacheFrame frame{std::vector<Transform>(tracks), std::vector<float>(tracks, 1)};
    frame_at(f, frame);
    must(writer.add_frame(frame));
  }
  must(writer.finish());
  return must(load_cache(path));
}

TEST_CASE("a collection gives a node for each piece, with its materials") {
  const ScratchFolder folder;
  CollectionData data = dressed_cubes(folder);
  if (GENERATE(false, true)) data.mesh.normals.clear();
  const Path path = folder / "cubes.GLB";
  must(export_collection(must(Collection::create(data)), path, {.bare = true}));
  CHECK(is_valid(path));
  CHECK(judge("check_pieces.py", path, "3"));

  const Glb glb(path);
  REQUIRE(glb.item("scenes", 0).at("nodes") == Json{0, 1, 2});
  CHECK(glb.item("nodes", 2) == Json{{"name", "piece_2"}, {"mesh", 2}, {"translation", {4, 1, 0}}});
  CHECK_FALSE(glb.doc.contains("animations"));
  REQUIRE(glb.doc.at("images").size() == 1);
  const std::vector<uint8_t>& png = data.mesh.textures.at(0).bytes;
  CHECK(glb.view(glb.item("images", 0).at("bufferView")) == std::string(png.begin(), png.end()));

  // On each side of a box, u runs right and the image's top is up: a right-handed frame.
  const Json& attributes = glb.item("meshes", 0).at("primitives").at(0).at("attributes");
  const Floats tangents = glb.floats(attributes.at("TANGENT"));
  CHECK(Floats(&tangents[0], &tangents[4]) == Floats{0, 0, -1, 1});
  CHECK(glb.floats(attributes.at("TEXCOORD_1")).at(1) == 0.75f);
  CHECK(glb.floats(attributes.at("COLOR_0")).at(0) == 0.5f);

  data.mesh.materials[1].base_color_map = {};
  CHECK(must(import_mesh(path)).materials == data.mesh.materials);
}

TEST_CASE("a piece may have more vertices than 16 bits can count") {
  const ScratchFolder folder;
  Mesh piece;
  const Mesh cube = must(to_mesh(Box{}));
  for (uint32_t i = 0; i < 2731; ++i) {  // 65,544 vertices.
    for (const Vec3 p : cube.positions) piece.positions.push_back(p + Vec3{2.0f * i, 0, 0});
    for (const auto& [a, b, c] : cube.triangles)
      piece.triangles.push_back({24 * i + a, 24 * i + b, 24 * i + c});
  }
  must(export_collection(must(Collection::create(row_of(piece, 1))), folder / "a.glb"));
  CHECK(is_valid(folder / "a.glb"));
  CHECK(judge("check_pieces.py", folder / "a.glb", "2731"));
}

TEST_CASE("a cache plays as it was recorded") {
  const ScratchFolder folder;
  const Collection pair = cubes(2);
  const CacheContents contents{
      30,
      {{"left \"wall\"\n</script>", pair}, {"caf\xe9 \xe2\x82\xac", pair}},
      {{"ground", Plane{}}, {"ball", Sphere{}}, {"twin", Sphere{}}, {"", Box{}}}};
  const Cache cache = record(folder / "a.rcache", contents, 60, [](uint32_t f, CacheFrame& frame) {
    const float half = 0.6f * f, sign = f % 2 ? -1 : 1;
    frame.transforms[0] = {{0.1f * f, 1, 0}, {0, sign * std::sin(half), 0, sign * std::cos(half)}};
    frame.transforms[1].position = {0, float(std::clamp(f, 20u, 23u)), 0};
    frame.transforms[2].position = {5, 6, 7};
    frame.transforms[3].position = {f < 30 ? 1.0f : 1000.0f, 0, 0};
    frame.scales[3] = std::clamp(float(30 - int(f)) / 8, 0.0f, 1.0f);
    frame.transforms[5].position = {0, 0, -0.5f * f};
    frame.scales[7] = 0;
  });
  const Path path = folder / "a.glb";
  must(export_cache(cache, path));
  CHECK(is_valid(path));

  const Glb glb(path);
  REQUIRE(glb.doc.at("nodes").size() == 8);
  CHECK(glb.doc.at("animations").size() == 1);
  CHECK(glb.item("nodes", 1).at("name") == "left \"wall\"\n</script>_1");
  CHECK(glb.item("nodes", 2).at("name") == "caf\xef\xbf\xbd \xe2\x82\xac_0");
  std::vector<int> meshes;
  for (const Json& node : glb.doc.at("nodes")) meshes.push_back(node.value("mesh", -1));
  CHECK(meshes == std::vector{0, 1, 0, 1, -1, 2, 2, 3});

  for (uint32_t f = 0; f < 60; ++f) {
    const CacheFrame frame = must(cache.frame(f));
    const auto time = float(f / 30.0);
    for (size_t node = 0; node < 8; ++node) {
      INFO("frame " << f << ", node " << node);
      CHECK(glb.sample(node, "scale", time + 0.03f, {1, 1, 1}) == Floats(3, frame.scales[node]));
      if (frame.scales[node] == 0) continue;
      const Floats p = glb.sample(node, "translation", time),
                   q = glb.sample(node, "rotation", time);
      const Vec3 corner{1, 2, 3};
      const Transform played{{p[0], p[1], p[2]}, {q[0], q[1], q[2], q[3]}};
      CHECK(length(played * corner - frame.transforms[node] * corner) < 1e-5f);
    }
  }

  const Floats spin = glb.floats(glb.sampler(0, "rotation")->at("output"));
  for (size_t i = 4; i < spin.size(); i += 4)
    CHECK(spin[i + 1] * spin[i - 3] + spin[i + 3] * spin[i - 1] > 0);
  // Frames 0, 20 to 23, and 59.
  CHECK(glb.floats(glb.sampler(1, "translation")->at("input")).size() == 6);
  CHECK_FALSE(glb.sampler(2, "translation"));
  CHECK(glb.sample(3, "translation", 29.9f / 30) == Floats{1, 0, 0});
}

TEST_CASE("new pieces appear just as their parent vanishes") {
  const ScratchFolder folder;
  auto writer = must(CacheWriter::create(folder / "a.rcache", {10, {{"pane", cubes(1)}}, {}}));
  for (uint32_t f = 0; f < 8; ++f) {
    if (f == 4) must(writer.add_pieces(0, cubes(3), 0, 2));
    const std::vector<float> scales = f < 4 ? Floats{1} : Floats{0, 1, 1};
    must(writer.add_frame({std::vector(scales.size(), Transform{{float(f), 0, 0}, {}}), scales}));
  }
  must(writer.finish());
  must(export_cache(must(load_cache(folder / "a.rcache")), folder / "a.glb"));
  CHECK(is_valid(folder / "a.glb"));

  const Glb glb(folder / "a.glb");
  CHECK(glb.item("nodes", 2).at("scale") == Json{0, 0, 0});
  CHECK(glb.sample(2, "translation", 0.35f) == Floats{4, 0, 0});
  for (const float time : {0.0f, 0.39f, 0.41f, 0.69f})
    for (size_t node = 0; node < 3; ++node)
      CHECK(glb.sample(node, "scale", time) == Floats(3, (node == 0) == (time < 0.4f)));
}

TEST_CASE("what joins a recording late appears on its own frame, and where it joined") {
  const ScratchFolder folder;
  auto writer = must(CacheWriter::create(folder / "a.rcache", {60, {}, {{"early", Box{}}}}));
  for (uint32_t f = 0; f < 9; ++f) {
    if (f == 4) must(writer.add_destructible("wall", cubes(2)));
    if (f == 7) must(writer.add_body("late", Sphere{}));
    const size_t tracks = f < 4 ? 1 : f < 7 ? 3 : 4;
    must(writer.add_frame(
        {std::vector(tracks, Transform{{float(f), 0, 0}, {}}), Floats(tracks, 1)}));
  }
  must(writer.finish());
  must(export_cache(must(load_cache(folder / "a.rcache")), folder / "a.glb",
                    {.skinned = GENERATE(false, true)}));
  CHECK(is_valid(folder / "a.glb"));

  const Glb glb(folder / "a.glb");
  const std::pair<const char*, int> joins[] = {
      {"wall_0", 4}, {"wall_1", 4}, {"early", 0}, {"late", 7}};
  for (size_t node = 0; node < 4; ++node) {
    const auto [name, first] = joins[node];
    CHECK(glb.item("nodes", node).at("name") == name);
    for (int f = 0; f < 9; ++f) {
      INFO(name << " at frame " << f);
      // The nearest float may be later than the frame, and a player may count in doubles.
      const auto nearest = float(f / 60.0);
      const float time = nearest > f / 60.0 ? std::nextafter(nearest, 0.0f) : nearest;
      CHECK(glb.sample(node, "scale", time, {1, 1, 1}) == Floats(3, f >= first));
      CHECK(std::abs(glb.sample(node, "translation", time)[0] - float(std::max(f, first))) < 1e-3f);
    }
  }
}

TEST_CASE("every shape is drawn, equal ones share a mesh, and a level keeps its materials") {
  const ScratchFolder folder;
  const CollectionData dressed = dressed_cubes(folder);
  Mesh other = must(to_mesh(Box{}));
  other.materials = {{"moss"}};
  other.triangle_materials.resize(other.triangles.size());
  CacheContents contents{.bodies = {{"level", TriangleMesh(dressed.mesh)},
                                    {"other", TriangleMesh(other)},
                                    {"pill", Capsule{}},
                                    {"club", TaperedCapsule{}},
                                    {"hill", HeightField{2, {0, 1, 2, 4}}},
                                    {"pair", Compound{{{Box{}}, {Sphere{}, {2, 0, 0}}}}}}};
  for (int i = 0; i < 600; ++i) contents.bodies.push_back({"", Box{{float(1 + i % 300), 1, 1}}});
  contents.bodies.push_back({"again", TriangleMesh(dressed.mesh)});
  must(
      export_cache(record(folder / "a.rcache", contents, 1, [](auto, auto&) {}), folder / "a.glb"));
  CHECK(is_valid(folder / "a.glb"));

  const Glb glb(folder / "a.glb");
  const auto primitive = [&](size_t node, size_t index) {
    return glb.item("meshes", glb.item("nodes", node).at("mesh")).at("primitives").at(index);
  };
  const auto material = [&](size_t node, size_t index) {
    return glb.item("materials", primitive(node, index).at("material")).at("name");
  };
  CHECK(glb.doc.at("meshes").size() == 306);
  CHECK(glb.doc.at("images").size() == 1);
  CHECK(glb.item("nodes", 606).at("mesh") == 0);
  CHECK((material(0, 0) == "stone" && material(0, 1) == "glass" && material(1, 0) == "moss"));
  const Floats highest[] = {{0.5f, 1, 0.5f}, {}, {0.5f, 4, 0.5f}, {2.5f, 0.5f, 0.5f}};
  for (const size_t node : {2, 4, 5})
    CHECK(glb.item("accessors", primitive(node, 0).at("attributes").at("POSITION")).at("max") ==
          highest[node - 2]);
}

TEST_CASE("a cache in which nothing moves still gives a valid clip of its length") {
  const ScratchFolder folder;
  const uint32_t frames = GENERATE(1, 61);
  const CacheContents contents{.bodies = {{"ground", Plane{}}}};
  must(export_cache(record(folder / "a.rcache", contents, frames, [](auto, auto&) {}),
                    folder / "a.glb"));
  CHECK(is_valid(folder / "a.glb"));
  const Glb glb(folder / "a.glb");
  CHECK(glb.floats(glb.sampler(0, "translation")->at("input")).back() == (frames == 1 ? 0 : 1));
}

TEST_CASE("an export that fails or is stopped leaves the earlier file") {
  const ScratchFolder folder;
  const Path path = folder.write("a.glb", "earlier");
  check_error(export_collection(cubes(1), folder / "a.fbx"), "a.fbx: its extension");
  check_error(export_collection(cubes(1), folder / "a"), ".glb");
  check_error(export_collection(cubes(1), path / "b.glb"), "b.glb");

  CollectionData data = dressed_cubes(folder);
  data.mesh.textures[0].bytes = {'t', 'e', 'x', 't'};
  check_error(export_collection(must(Collection::create(data)), path), "red.ppm is not a PNG");

  const Cache cache =
      record(folder / "a.rcache", {60, {{"wall", cubes(3)}}}, 4, [](auto, auto&) {});
  Floats seen;
  must(export_cache(cache, folder / "b.glb",
                    {[&](auto, float done) { return seen.push_back(done), true; }}));
  CHECK(std::is_sorted(seen.begin(), seen.end()));
  CHECK(seen.back() == 1);
  for (const float last : seen) {
    check_error(export_cache(cache, path, {[&](auto, float done) { return done < last; }}),
                "stopped");
  }
  CHECK(must(read_file(path)) == "earlier");
}

TEST_CASE("a skinned mesh has one primitive for each look, whichever mesh it came from") {
  const ScratchFolder folder;
  const CollectionData dressed = dressed_cubes(folder);
  CollectionData renumbered = dressed, repainted = dressed;
  renumbered.mesh.textures.push_back(dressed.mesh.textures[0]);
  renumbered.mesh.materials[0].normal_map.texture = 1;
  repainted.mesh.materials[1].roughness = 0.5f;
  CacheContents contents{.bodies = {{"ground", Plane{}}, {"ball", Sphere{}}, {"box", Box{}}}};
  for (const CollectionData& data : {dressed, renumbered, repainted})
    contents.destructibles.push_back({"wall", must(Collection::create(data))});
  const Cache cache = record(folder / "a.rcache", contents, 2, [](uint32_t f, CacheFrame& frame) {
    frame.transforms[0].rotation = {0.6f, 0, 0, 0.8f};
    frame.scales[1] = float(f);
  });
  must(export_cache(cache, folder / "a.glb", {.skinned = true}));
  CHECK(is_valid(folder / "a.glb"));

  const Glb glb(folder / "a.glb");
  const Json& primitives = glb.item("meshes", 0).at("primitives");
  CHECK(primitives.size() == 4);  // Stone, two kinds of glass, and grey.
  // The first tangent is (0, 0, -1) in its piece, which starts out turned about x.
  const Floats tangents = glb.floats(primitives.at(0).at("attributes").at("TANGENT"));
  CHECK(length(Vec3{tangents[0], tangents[1], tangents[2]} - Vec3{0, 0.96f, -0.28f}) < 1e-3f);
}

TEST_CASE("a skin with more joints than 16 bits can count is refused") {
  const ScratchFolder folder;
  const CacheContents contents{60,
                               std::vector(257, CacheContents::Destructible{"wall", cubes(256)})};
  exporting::Output output(folder / "a.glb");
  CHECK_THROWS_AS(exporting::write_skinned_glb({contents}, output), exporting::Failure);
}

TEST_CASE("a file too large for its header is refused") {
  const CacheContents contents{60, {{"wall", cubes(3)}}};
  const ScratchFolder folder;
  const auto size_within = [&](uint64_t max_size) {
    exporting::Output output(folder / "a.glb");
    exporting::write_glb_within({contents}, output, max_size);
    output.finish();
    return std::filesystem::file_size(folder / "a.glb");
  };
  const uint64_t size = size_within(UINT32_MAX);
  CHECK(size_within(size) == size);
  CHECK_THROWS_AS(size_within(size - 1), exporting::Failure);
  CHECK_THROWS_AS(size_within(100), exporting::Failure);
}

TEST_CASE("names become what a JSON library takes for valid UTF-8, and are otherwise unchanged") {
  const std::string bytes = "a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5\xff";
  size_t wrong = 0;
  for (uint32_t n = 0; n < 1 << 16; ++n) {
    const std::string name{bytes[n & 15], bytes[n >> 4 & 15], bytes[n >> 8 & 15], bytes[n >> 12]};
    const std::string valid = exporting::valid_utf8(name);
    wrong += !Json::accept('"' + valid + '"') || Json::accept('"' + name + '"') != (valid == name);
  }
  CHECK(wrong == 0);
}

TEST_CASE("real meshes export as valid files that hold the same mesh", "[meshes]") {
  const ScratchFolder folder;
  for (const char* name : {"barrel.glb", "GlassVaseFlowers.glb", "kwxport_test_vcolors.dae"}) {
    INFO(name);
    const Mesh mesh = must(import_mesh(real_mesh(name)));
    must(export_collection(must(Collection::create(row_of(mesh, 1))), folder / "a.glb"));
    CHECK(is_valid(folder / "a.glb"));
    const Mesh back = must(import_mesh(folder / "a.glb"));
    CHECK(back.triangles.size() == mesh.triangles.size());
    CHECK(back.textures == mesh.textures);
    CHECK(back.materials == mesh.materials);
  }
}

}  // namespace
}  // namespace rubble::test::glb_test
