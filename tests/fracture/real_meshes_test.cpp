#include <rubble/export.hpp>
#include <rubble/import.hpp>

#include "checks.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test {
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

TEST_CASE("a real mesh that needs repair is cut soundly or refused with the reason", "[meshes]") {
  for (const auto& row : read_index()) {
    if (!row.at("volume_m3").empty() && row.at("misoriented_edges") == "0") continue;
    INFO(row.at("file"));
    const Mesh mesh = must(import_mesh(real_mesh(row.at("file"))));
    const Result<Collection> result = fracture(mesh);
    if (row.at("open_edges") != "0")
      check_error(result, "open edge");
    else if (row.at("misoriented_edges") != "0")
      check_error(result, row.at("misoriented_edges") + " misoriented edges");
    else if (result)
      check_none(faults_of(*result, volume_of(mesh)));
    else
      check_error(result, "the mesh ");
  }
}

}  // namespace
}  // namespace rubble::test
