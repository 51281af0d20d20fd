// Other tools' files, against the figures that other programs measured in them.
#include "measure.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::real_meshes_test {
namespace {

TEST_CASE("real meshes have their known triangles, size and volume", "[meshes]") {
  const auto rows = read_index();
  REQUIRE(rows.size() >= 36);
  for (const auto& row : rows) {
    INFO(row.at("file"));
    const Mesh mesh = must(import_mesh(real_mesh(row.at("file"))));
    CHECK(mesh.triangles.size() == std::stoul(row.at("triangles")));
    const Vec3 size = bounds_of(mesh).size();
    CHECK(size.x == Approx(std::stod(row.at("size_x_m"))).epsilon(1e-5));
    CHECK(size.y == Approx(std::stod(row.at("size_y_m"))).epsilon(1e-5));
    CHECK(size.z == Approx(std::stod(row.at("size_z_m"))).epsilon(1e-5));
    // Mending the winding is not the importer's job, and a volume means nothing without it.
    if (row.at("misoriented_edges") != "0") continue;
    if (row.at("closed_after_weld") == "yes") CHECK(is_closed(mesh));
    if (row.at("volume_m3").empty()) continue;
    CHECK(signed_volume(mesh) == Approx(std::stod(row.at("volume_m3"))).epsilon(1e-5));
  }
}

TEST_CASE("real meshes keep their looks", "[meshes]") {
  const Mesh barrel = must(import_mesh(real_mesh("barrel.glb")));
  CHECK(barrel.textures.size() == 3);
  CHECK(barrel.materials.at(0).normal_map.texture >= 0);
  for (const char* name : {"halloween/arch.gltf", "restaurant/bowl.obj"}) {
    const Mesh mesh = must(import_mesh(real_mesh(name)));
    CHECK(mesh.materials.at(0).base_color_map.texture == 0);
    CHECK(mesh.normals.size() == mesh.positions.size());
  }
  CHECK_FALSE(must(import_mesh(real_mesh("kwxport_test_vcolors.dae"))).colors.empty());
  CHECK_FALSE(must(import_mesh(real_mesh("cycloidal.ply"))).colors.empty());
  CHECK(must(import_mesh(real_mesh("multiple_cylinders.3mf"))).parts ==
        std::vector<std::string>(6, "Cylinder"));

  std::vector<std::string> warnings;
  const Mesh wall = must(import_mesh(real_mesh("dungeon_wall_doorway.fbx"), {&warnings}));
  CHECK(wall.textures.empty());
  REQUIRE(warnings.size() == 1);
  CHECK(warnings[0].find("missing") != std::string::npos);
}

}  // namespace
}  // namespace rubble::test::real_meshes_test
