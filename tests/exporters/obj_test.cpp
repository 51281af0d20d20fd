#include <rubble/export.hpp>
#include <set>

#include "core/file.hpp"
#include "samples.hpp"
#include "support/full_disk.hpp"

namespace rubble::test::obj_test {
namespace {

using Path = std::filesystem::path;

std::set<std::string> names_in(const Path& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder))
    names.insert(entry.path().filename().string());
  return names;
}

TEST_CASE("an OBJ reads back with its materials, and its files have safe names") {
  const ScratchFolder inputs, folder;
  CollectionData data = dressed_cubes(inputs);
  Mesh& mesh = data.mesh;
  mesh.textures.push_back(mesh.textures[0]);
  mesh.textures[1].bytes.push_back(0);
  mesh.textures[0].name = "../../a b\n.png";
  mesh.textures[1].name = "/A\\B#.png";
  mesh.materials[0].normal_map.texture = 1;
  mesh.materials[0].name = mesh.materials[1].name = "wet\nstone";
  must(export_collection(must(Collection::create(data)), folder / "my wall.obj", {.explode = 1}));
  CHECK(names_in(folder.path()) == std::set<std::string>{"my wall.obj", "my_wall_9269.mtl",
                                                         "my_wall_9269_a_b_.png",
                                                         "my_wall_9269_A_B__2.png"});

  const Mesh back = must(import_mesh(folder / "my wall.obj"));
  CHECK(back.parts == std::vector<std::string>{"piece_0", "piece_1", "piece_2"});
  REQUIRE(back.triangles.size() == 36);
  CHECK(bounds_of(back) == Bounds{{-2.5f, 0.5f, -0.5f}, {6.5f, 1.5f, 0.5f}});
  const SurfaceMaterial& stone = back.materials.at(back.triangle_materials.at(0));
  CHECK(stone.name == "wet_stone");
  CHECK(back.materials.at(back.triangle_materials.back()).name == "wet_stone_2");
  CHECK(back.textures.at(stone.base_color_map.texture).bytes == mesh.textures[0].bytes);
  CHECK(back.textures.at(stone.normal_map.texture).bytes == mesh.textures[1].bytes);
  for (int k = 0; k < 3; ++k) {
    const uint32_t before = mesh.triangles[0][k], after = back.triangles[0][k];
    CHECK(back.normals.at(after) == mesh.normals[before]);
    CHECK(back.uv_sets.at(0).at(after) == mesh.uv_sets[0][before]);
    CHECK(std::abs(back.colors.at(after).r - 0.5f) < 1e-4f);
  }
}

TEST_CASE("an export's files appear together or not at all") {
  const ScratchFolder inputs, folder;
  const Collection collection = must(Collection::create(dressed_cubes(inputs)));
  const Path path = folder.write("a.obj", "earlier");
  folder.write("a.mtl", "earlier");
  for (const rlim_t room : {10, 500}) {  // Too little for the texture, and for the main file.
    const Result<void> result = [&] {
      const FullDisk full(room);
      return export_collection(collection, path);
    }();
    check_error(result, "cannot write");
  }
  check_error(export_collection(collection, path, {[](auto, float done) { return done < 1; }}),
              "stopped");
  CHECK(names_in(folder.path()) == std::set<std::string>{"a.obj", "a.mtl"});
  CHECK(must(read_file(path)) + must(read_file(folder / "a.mtl")) == "earlierearlier");

  // A link in the way is replaced, not followed out of the folder.
  std::filesystem::create_symlink(inputs.write("other", "kept"), folder / "a_red.png");
  must(export_collection(collection, path));
  CHECK(must(read_file(inputs / "other")) == "kept");
  CHECK(names_in(folder.path()) == std::set<std::string>{"a.obj", "a.mtl", "a_red.png"});
}

}  // namespace
}  // namespace rubble::test::obj_test
