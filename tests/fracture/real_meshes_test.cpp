#include <rubble/export.hpp>
#include <rubble/import.hpp>

#include "checks.hpp"
#include "collection/lists.hpp"
#include "likeness.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::real_meshes_test {
namespace {

bool passes_check_pieces(const Collection& collection, const std::string& volume) {
  const ScratchFolder folder;
  must(export_collection(collection, folder / "a.glb"));
  const std::string command =
      "'" RUBBLE_JUDGES "/check_pieces.py' '" + (folder / "a.glb").string() + "' " + volume;
  return std::system(command.c_str()) == 0;
}

TEST_CASE("every clean real mesh is cut into closed pieces of its volume", "[meshes]") {
  int tried = 0;
  for (const auto& row : read_index()) {
    if (row.at("volume_m3").empty() || row.at("misoriented_edges") != "0") continue;
    ++tried;
    const Mesh mesh = must(import_mesh(real_mesh(row.at("file"))));
    for (const uint32_t sites : {50, 1000}) {
      INFO(row.at("file") << " with " << sites << " sites");
      FractureReport report;
      const Collection collection = sound_fracture(mesh, {.pieces = sites}, &report);
      CHECK(collection.pieces().size() >= sites);
      CHECK(report.warnings.empty());
      CHECK(passes_check_pieces(collection, row.at("volume_m3")));
    }
  }
  CHECK(tried >= 16);
}

TEST_CASE("real meshes' pieces are those of CGAL's boolean", "[meshes]") {
  for (const char* name : {"goathead.obj", "couplingdown.off", "halloween/arch.gltf"}) {
    INFO(name);
    check_against_cgal(must(import_mesh(real_mesh(name))), 100, 1);
  }
}

/// The separate solids that a collection's bonds leave.
size_t count_solids(const Collection& collection) {
  cutting::DisjointSets sets(collection.pieces().size());
  for (const Bond& bond : collection.bonds()) sets.join(bond.pieces[0], bond.pieces[1]);
  return sets.partition().count;
}

TEST_CASE("every real mesh is cut into closed pieces that look like it", "[meshes]") {
  // By the generalised winding number; m³.
  const std::map<std::string, double> volumes{{"dungeon_pillar.glb", 5.0},
                                              {"dungeon_wall_arched.glb", 7.6},
                                              {"dungeon_wall_doorway.fbx", 8.4},
                                              {"dungeon_crates_stacked.glb", 2.4},
                                              {"featuretype.STL", 11.7}};
  for (const auto& row : read_index()) {
    const Mesh mesh = must(import_mesh(real_mesh(row.at("file"))));
    const Vec3 size{std::stof(row.at("size_x_m")), std::stof(row.at("size_y_m")),
                    std::stof(row.at("size_z_m"))};
    for (const uint32_t pieces : {50, 500}) {
      INFO(row.at("file") << " in " << pieces << " pieces");
      FractureReport report;
      const Collection collection = must(fracture(mesh, {.pieces = pieces}, {.report = &report}));
      CHECK(report.warnings.empty());
      CHECK(passes_check_pieces(collection, row.at("volume_m3")));
      CHECK(collection.pieces().size() >= 0.85 * pieces);
      CHECK(collection.pieces().size() <= 1.15 * pieces + count_solids(collection) - 1);
      CHECK(likeness(mesh, collection, 1e-3) >= 0.99);
      if (const auto known = volumes.find(row.at("file")); known != volumes.end())
        CHECK(collection.volume() == Approx(known->second).epsilon(0.15));

      const bool has_sheets = std::any_of(report.repairs.begin(), report.repairs.end(),
                                          [](auto& step) { return step.starts_with("gave"); });
      const Vec3 excess = (collection.bounds().size() - size) / length(size);
      for (int axis = 0; axis < 3; ++axis) {
        CHECK(excess[axis] > -1e-4);
        CHECK(excess[axis] < (has_sheets ? 0.02 : 1e-4));
      }
    }
  }
}

}  // namespace
}  // namespace rubble::test::real_meshes_test
