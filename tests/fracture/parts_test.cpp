#include <rubble/export.hpp>
#include <rubble/import.hpp>

#include "bond_checks.hpp"
#include "core/random.hpp"
#include "support/files.hpp"

namespace rubble::test::parts_test {
namespace {

using patterns::Parts;

constexpr Vec3 kPitch{0.225f, 0.075f, 0.1f};
constexpr int kColumns = 4, kCourses = 5;

/// Only positions and triangles, as an STL file has them, unless the parts are `named`.
Mesh joined(const std::vector<Mesh>& parts, bool named) {
  Mesh all;
  for (const Mesh& part : parts) {
    Mesh more = together({all, part});
    all.positions = std::move(more.positions);
    all.triangles = std::move(more.triangles);
    if (!named) continue;
    all.triangle_parts.resize(all.triangles.size(), uint32_t(all.parts.size()));
    all.parts.push_back("part " + std::to_string(all.parts.size()));
  }
  return all;
}

/// Each course is shifted along by `shift` bricks from the last. A negative joint is an overlap.
std::vector<Mesh> bricks(float joint, float shift) {
  std::vector<Mesh> all;
  for (int y = 0; y < kCourses; ++y)
    for (int x = 0; x < kColumns; ++x)
      all.push_back(box(multiply(kPitch, {float(x) + shift * float(y % 2), float(y), 0}),
                        kPitch - Vec3{joint, joint, 0}));
  return all;
}

Collection assembled(const Mesh& mesh, Parts parts = {}, FractureReport* report = nullptr) {
  return must(fracture(mesh, {.pattern = parts}, {.report = report}));
}

/// As a file of floats would hold it, with nothing but its triangles.
Mesh soup_of(const Collection& collection, float shrink = 0) {
  Mesh mesh{.triangles = collection.data().mesh.triangles};
  for (const Piece& piece : collection.pieces())
    for (const Vec3 p : piece.vertices.of(collection.data().mesh.positions))
      mesh.positions.push_back(piece.center + p * (1 - shrink));
  return mesh;
}

TEST_CASE("a wall's bricks are bonded where they touch, overlap a little or stand in mortar") {
  const float joint = GENERATE(0.0f, 0.01f, -0.001f);
  const bool named = GENERATE(false, true), turned = GENERATE(false, true);
  CAPTURE(joint, named, turned);
  const Transform place = turned ? Transform{{20, -3, 7}, Random(1).rotation()} : Transform{};
  FractureReport report;
  const Collection wall = assembled(moved(joined(bricks(joint, 0.5f), named), place), {}, &report);
  REQUIRE(wall.pieces().size() == kColumns * kCourses);
  CHECK(report.repairs.empty());
  CHECK(report.warnings.empty());
  const Vec3 size = kPitch - Vec3{joint, joint, 0};
  for (const Piece& piece : wall.pieces())
    CHECK(piece.volume == Approx(size.x * size.y * size.z).epsilon(1e-3));

  CHECK(wall.bonds().size() == (kColumns - 1) * kCourses + (2 * kColumns - 1) * (kCourses - 1));
  const Mat3 turn = to_matrix(place.rotation);
  for (const Bond& bond : wall.bonds()) {
    const Vec3 a = wall.pieces()[bond.pieces[0]].center, b = wall.pieces()[bond.pieces[1]].center;
    const bool is_bed = (inverse(place.rotation) * (b - a)).y > kPitch.y / 2;
    const Vec3 face = is_bed ? Vec3{kPitch.x / 2 - joint, 0, size.z} : Vec3{0, size.y, size.z};
    CHECK(bond.area == Approx((face.x + face.y) * face.z).epsilon(1e-3));
    CHECK(length(bond.center - (a + b) / 2) < 2e-5f);
    CHECK(length(bond.normal - turn * (is_bed ? Vec3{0, 1, 0} : Vec3{1, 0, 0})) < 1e-3f);
    CHECK(distance(bond.spread,
                   turn * Mat3::diagonal(multiply(face, face) / 12) * transposed(turn)) < 2e-6);
  }
}

TEST_CASE("stacked bricks that share their corners stay apart, and bond only face to face") {
  const float joint = GENERATE(0.0f, -0.001f);
  Random random(2);
  for (int i = 0; i < 8; ++i) {
    Mesh mesh = joined(bricks(joint, 0), false);
    for (Vec3& p : mesh.positions)
      for (int axis = 0; axis < 3; ++axis) p[axis] = std::round(p[axis] * 1e4f) / 1e4f;
    mesh = moved(mesh, {random.in_cube() * 30, random.rotation()});
    const Collection wall = assembled(i % 2 ? inside_out(mesh) : mesh);
    CHECK(wall.pieces().size() == kColumns * kCourses);
    CHECK(wall.bonds().size() == (kColumns - 1) * kCourses + kColumns * (kCourses - 1));
  }
}

TEST_CASE("the gap decides what is bonded, and loose pieces give a warning") {
  const Mesh mesh = joined({box({}, {1, 1, 1}), box({1.5f, 0, 0}, {1, 1, 1})}, true);
  FractureReport report;
  CHECK(assembled(mesh, {}, &report).bonds().empty());
  REQUIRE(report.warnings.size() == 1);
  CHECK(report.warnings[0].starts_with("no bond holds 2 of the 2 pieces"));
  CHECK(assembled(mesh, {0.49f}).bonds().empty());
  CHECK(assembled(mesh, {0.5f}).bonds().size() == 1);
  CHECK(assembled(joined(bricks(0.01f, 0), true), {0.0f}).bonds().empty());
  check_error(fracture(mesh, {.pattern = Parts{-1.0f}}), "gap");
}

TEST_CASE("a two-sided solid is one piece") {
  const Mesh cube = box({}, {1, 1, 1});
  const Collection one =
      must(fracture(joined({cube, inside_out(cube)}, false), {.pattern = Parts{}}));
  CHECK(one.pieces().size() == 1);
  CHECK(one.volume() == Approx(1));
}

TEST_CASE("loose parts that were open surfaces are said to be so") {
  const Mesh near{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .triangles = {{0, 1, 2}}};
  const Mesh far{.positions = {{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}, .triangles = {{0, 1, 2}}};
  FractureReport report;
  must(fracture(joined({near, far}, true), {.pattern = Parts{}}, {.report = &report}));
  REQUIRE(report.warnings.size() == 1);
  CHECK(report.warnings[0].find("open surfaces and were given a thickness") != std::string::npos);
}

TEST_CASE("no bond reaches through a piece") {
  const Collection sandwich = assembled(joined(
      {box({-0.51f, 0, 0}, {1, 1, 1}), box({}, {0.02f, 1, 1}), box({0.51f, 0, 0}, {1, 1, 1})},
      true));
  REQUIRE(sandwich.bonds().size() == 2);
  CHECK(sandwich.bonds()[0].pieces == std::array<uint32_t, 2>{0, 1});
  CHECK(sandwich.bonds()[1].pieces == std::array<uint32_t, 2>{1, 2});
}

TEST_CASE("a post sunk deep in a slab is bonded across its section, and not united") {
  const Collection both =
      assembled(joined({box({}, {3, 1, 3}), box({0.5f, 1, 0}, {0.2f, 2, 0.3f})}, false));
  CHECK(both.volume() == Approx(9.12));
  REQUIRE(both.bonds().size() == 1);
  CHECK(both.bonds()[0].area == Approx(0.06));
  CHECK(both.bonds()[0].normal == Vec3{0, 1, 0});
  CHECK(length(both.bonds()[0].center - Vec3{0.5f, 0.25f, 0}) < 1e-5f);
}

TEST_CASE("a cavity stays in its piece, and a named part may have islands") {
  const Collection hollow =
      assembled(together({hollow_block().mesh(), box({2.5f, 1.5f, 2.5f}, {1, 1, 1})}));
  REQUIRE(hollow.pieces().size() == 2);
  CHECK(hollow.pieces()[0].volume == Approx(98));
  REQUIRE(hollow.bonds().size() == 1);
  CHECK(hollow.bonds()[0].area == Approx(1));

  const Mesh legs = together({box({-1, 0, 0}, {1, 1, 1}), box({1, 0, 0}, {1, 1, 1})});
  const Collection table = assembled(joined({legs, box({0, 1, 0}, {3, 1, 1})}, true));
  REQUIRE(table.bonds().size() == 1);
  CHECK(table.bonds()[0].area == Approx(2));
}

TEST_CASE("a fin that a boolean left on a solid is no piece of its own") {
  const Mesh fin{.positions = {{0.5f, 0.5f, 0.5f}, {0.6f, 0.5f, 0.6f}, {0.5f, 0.6f, 0.6f}},
                 .triangles = {{0, 1, 2}, {0, 2, 1}}};
  const Mesh mesh = together({box({}, {1, 1, 1}), box({0, -1, 0}, {1, 1, 1}), fin});
  CHECK(assembled(mesh).pieces().size() == 2);
}

TEST_CASE("each part is repaired on its own") {
  std::vector<Mesh> parts = bricks(0, 0.5f);
  parts[3].triangles.pop_back();
  parts[6] = inside_out(parts[6]);
  parts.push_back({.positions = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, .triangles = {{0, 1, 2}}});
  const Mesh mesh = joined(parts, true);
  FractureReport report;
  check_same_bonds(assembled(mesh, {}, &report), assembled(joined(bricks(0, 0.5f), true)), 1e-7);
  REQUIRE(report.repairs.size() == 2);
  CHECK(report.repairs[0].find("\"part 3\"") != std::string::npos);
  REQUIRE(report.warnings.size() == 1);
  CHECK(report.warnings[0].starts_with("left out the part \"part 20\""));
  check_error(fracture(mesh, {.pattern = Parts{}, .strict = true}), "\"part 3\"");
  check_error(fracture(parts.back(), {.pattern = Parts{}}), "no area");
  check_error(fracture(Mesh{}, {.pattern = Parts{}}), "empty");
}

TEST_CASE("exported pieces are read back with the cutter's bonds") {
  const Collection cut = must(fracture(torus(), {.pieces = 150}));
  const ScratchFolder folder;
  must(export_collection(cut, folder / "a.glb"));
  const Mesh mesh = must(import_mesh(folder / "a.glb"));
  const Collection back = assembled(mesh);
  check_same_bonds(back, cut, 1e-5);
  check_none(faults_of(back, cut.volume()));
  CHECK(back.data() ==
        must(fracture(mesh, {.pattern = Parts{}}, {.executor = make_executor(3)})).data());
}

TEST_CASE("cells with no names, touching or with a margin, are bonded as the cutter bonds them") {
  const Collection cut = must(fracture(box({}, {2, 1, 1}), {.pieces = 100}));
  check_same_bonds(assembled(soup_of(cut)), cut, 1e-5);

  const Collection apart = assembled(soup_of(cut, 0.005f));
  REQUIRE(apart.pieces().size() == cut.pieces().size());
  std::map<std::array<uint32_t, 2>, float> areas;
  for (const Bond& bond : apart.bonds()) areas[bond.pieces] = bond.area;
  for (const Bond& bond : cut.bonds())
    CHECK(std::exchange(areas[bond.pieces], 0) == Approx(bond.area).epsilon(0.05).margin(1e-3));
  for (const auto& [pieces, area] : areas) CHECK(area < 1e-3);
}

TEST_CASE("real meshes' pieces are read back with the cutter's bonds", "[meshes]") {
  for (const char* name : {"goathead.obj", "couplingdown.off", "halloween/arch.gltf"}) {
    INFO(name);
    const Collection cut = must(fracture(must(import_mesh(real_mesh(name))), {.pieces = 100}));
    const ScratchFolder folder;
    must(export_collection(cut, folder / "a.glb"));
    check_same_bonds(assembled(must(import_mesh(folder / "a.glb")), {0.0f}), cut,
                     1e-6 * length_squared(cut.bounds().size()));
  }
}

}  // namespace
}  // namespace rubble::test::parts_test
