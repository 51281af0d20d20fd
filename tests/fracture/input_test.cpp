// Bad meshes and options, sites files, and progress.
#include <map>

#include "checks.hpp"
#include "support/files.hpp"

namespace rubble::test::input_test {
namespace {

Mesh tetrahedron() {
  return {.positions = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}},
          .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
}

TEST_CASE("the error for an open mesh, if strict, says what is wrong, and where") {
  Mesh holed = tetrahedron(), twisted = tetrahedron();
  holed.triangles.pop_back();
  check_error(fracture(holed, {.strict = true}), "not closed: it has 3 open edges");
  check_error(fracture(holed, {.strict = true}), "at (1, 1, 0)");
  CHECK(must(diagnose(holed)).open_edges == 3);

  std::swap(twisted.triangles[3][0], twisted.triangles[3][1]);
  check_error(fracture(twisted, {.strict = true}),
              "3 misoriented edges (between triangles wound opposite ways)");
  CHECK(must(diagnose(twisted)).misoriented_edges == 3);
  CHECK_FALSE(must(diagnose(twisted)).closed());

  const Mesh both = together({holed, moved(twisted, {{10, 0, 0}})});
  check_error(fracture(both, {.strict = true}), "at (1, 1, 0), and 3 misoriented edges");
  check_error(fracture(both, {.strict = true}), "at (11, 1, 0)");
}

TEST_CASE("a diagnosis welds by position") {
  const Blocks blocks({4, 2, 1}, [](int x, int y, int) { return x == y || (x == 3 && y == 0); });
  const MeshDiagnosis diagnosis = must(diagnose(blocks.mesh()));
  CHECK(diagnosis.closed());
  CHECK(diagnosis.non_manifold_edges == 1);
  CHECK(diagnosis.components == 2);
  CHECK(diagnosis.volume == Approx(3));
}

TEST_CASE("meshes and options that cannot be cut are errors") {
  check_error(fracture({}), "the mesh is empty");
  Mesh mesh = tetrahedron();
  check_error(fracture(mesh, {.pieces = 0}), "must be from 1 to 500000, not 0");
  check_error(fracture(mesh, {.pieces = UINT32_MAX}), "must be from 1 to 500000");
  check_error(fracture(mesh, {.sites = {{0, 0, 0}, {0, NAN, 0}}}), "site 2 is not finite");
  check_error(fracture(mesh, {.sites = {{1e7, 0, 0}, {-1e7, 0, 0}}}), "too far from the mesh");
  check_error(fracture(moved(mesh, {}, 1e12f)), "rescale it");
  check_error(fracture(moved(mesh, {}, 1e-12f)), "rescale it");
  check_error(fracture(mesh, {.thickness = 0}), "thickness must be more than 0");
  check_error(fracture(mesh, {.thickness = NAN}), "thickness must be more than 0");
  check_error(fracture(mesh, {.thickness = 100}), "at most the mesh's diagonal");
  mesh.positions[2] = {1, 0, 0};
  mesh.triangles = {{0, 1, 2}};
  check_error(fracture(mesh), "no area");
  mesh.triangles = {{0, 0, 1}};
  check_error(fracture(mesh), "the mesh is empty");
  mesh.triangles = {{0, 1, 4}};
  check_error(fracture(mesh), "does not exist");
  check_error(diagnose(mesh), "does not exist");
}

TEST_CASE("sites files are read as people and spreadsheets write them") {
  const std::string text = GENERATE(
      as<std::string>{}, "1 2 3\n-0.5 0 1e2", "# sites\n\n  1\t2  +3  # first\r\n-.5 0 100\r\n",
      "\xef\xbb\xbfx,y,z\n1, 2, 3\n\"-0.5\",0,100\n", "1;2;3\r-0.5;0;100\r");
  INFO(text);
  const ScratchFolder folder;
  const std::vector<Vec3d> expected{{1, 2, 3}, {-0.5, 0, 100}};
  CHECK(must(load_sites(folder.write("a.txt", text))) == expected);
  if (text.starts_with("\xef")) return;
  std::string utf16 = "\xff\xfe";
  for (const char c : text) utf16 += {c, '\0'};
  CHECK(must(load_sites(folder.write("a.txt", utf16))) == expected);
}

TEST_CASE("a bad sites file is named, with its line") {
  const ScratchFolder folder;
  const auto load = [&](const char* text) { return load_sites(folder.write("a.txt", text)); };
  check_error(load("1 2 3\r\n\r\n1 2\r\n"),
              "a.txt: line 3: expected \"x y z\" but found 2 numbers");
  check_error(load("1 2 3 4"), "found 4 numbers");
  check_error(load("1 2 three"), "line 1: \"three\" is not a finite number");
  check_error(load("1 2 nan"), "\"nan\"");
  check_error(load("1 2 1e999"), "\"1e999\"");
  check_error(load("1,5 2,5 3"), "line 1");
  check_error(load("1,5;2;3"), "\"1,5\"");
  check_error(load("# nothing\n"), "a.txt: no sites");
  check_error(load_sites(folder / "missing.txt"), "missing.txt: cannot read");
}

TEST_CASE("progress rises to the end of each stage, and can cancel at any point") {
  std::map<std::string, float> reached;
  int calls = 0;
  const Progress watch = [&](std::string_view stage, float fraction) {
    CHECK(fraction >= std::exchange(reached[std::string(stage)], fraction));
    ++calls;
    return true;
  };
  must(fracture(tetrahedron(), {}, {.progress = watch}));
  CHECK(reached ==
        std::map<std::string, float>{{"repair", 1}, {"sites", 1}, {"cut", 1}, {"hulls", 1}});

  for (int allowed = 0; allowed < calls; ++allowed) {
    int left = allowed;
    const Progress cancel = [&](std::string_view, float) { return left-- > 0; };
    check_error(fracture(tetrahedron(), {}, {.progress = cancel}), "cancelled");
  }
}

}  // namespace
}  // namespace rubble::test::input_test
