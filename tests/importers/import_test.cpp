#include "measure.hpp"

namespace rubble::test {
namespace {

TEST_CASE("a file that cannot be a mesh is named, with the cause") {
  Importer io;
  check_error(import_mesh(io / "absent.obj"), "absent.obj");
  check_error(io.read("notes.txt", "v 0 0 0"), "notes.txt: its extension");
  check_error(io.read("notes", "v 0 0 0"), ".obj, .gltf, .glb");
  for (const std::string type : {"obj", "gltf", "glb", "fbx", "stl", "ply", "off", "dae", "3mf"}) {
    check_error(io.read("a." + type, ""), "a." + type + ": it is empty");
    check_error(io.read("a." + type, "<html>404: not found</html>\n"), "a." + type + ": ");
  }
}

}  // namespace
}  // namespace rubble::test
