#include "bond_checks.hpp"
#include "core/random.hpp"

namespace rubble::test::planes_test {
namespace {

using patterns::Planes;

TEST_CASE("planes on a lattice give the lattice's cells and bonds") {
  Planes planes;
  for (const float at : {1.0f, 2.0f})
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, -3, 0}, Vec3{0, 0, 1}})
      planes.planes.push_back({{at, at, at}, axis});
  const Mesh mesh = box({1.5f, 1.5f, 1.5f}, {3, 3, 3});
  const Collection collection = sound_fracture(mesh, {.pattern = planes});
  CHECK(collection.bonds().size() == 54);
  CHECK(collection.level_count() == 1);
  CHECK(collection.data().mesh.materials.size() == 2);
  check_bonds_cover_cuts(collection);
  check_same_bonds(collection, must(fracture(mesh, {.sites = lattice({0.5, 0.5, 0.5}, 1, 3)})),
                   1e-6);
}

TEST_CASE("no piece lies across a plane, and each bond lies in one") {
  Random random(GENERATE(1, 2, 3));
  Planes planes;
  for (int i = 0; i < 10; ++i)
    planes.planes.push_back({random.in_cube() * 0.5f, random.direction()});
  const Collection collection = sound_fracture(torus(), {.pattern = planes});
  check_bonds_cover_cuts(collection);
  for (const Piece& piece : collection.pieces()) {
    for (const auto& [point, normal] : planes.planes) {
      const float side = dot(piece.center - point, normal) > 0 ? 1 : -1;
      float beyond = 0;
      for (const Vec3 p : piece.vertices.of(collection.data().mesh.positions))
        beyond = std::max(beyond, -side * dot(piece.center + p - point, normal));
      CHECK(beyond < 0.2f * std::sqrt(trace(piece.gyration)));  // A merged sliver may reach over.
    }
  }
  for (const Bond& bond : collection.bonds()) {
    if (bond.area < 1e-2) continue;
    CHECK(std::any_of(planes.planes.begin(), planes.planes.end(), [&](const Planes::Plane& plane) {
      return std::abs(dot(bond.center - plane.point, plane.normal)) < 1e-3f &&
             std::abs(dot(bond.normal, plane.normal)) > 0.999f;
    }));
    const auto pieces = collection.pieces();
    CHECK(dot(bond.normal, pieces[bond.pieces[1]].center - pieces[bond.pieces[0]].center) > 0);
  }
}

TEST_CASE("planes that repeat, miss, or lie in faces cut nothing more") {
  const Planes planes{{{{0, 1, 0}, {0, 1, 0}},
                       {{7, 1, 7}, {0, -1, 0}},
                       {{0, 2, 0}, {0, 1, 0}},
                       {{0, 1e9f, 0}, {0, 1, 0}}}};
  const Collection collection = sound_fracture(crossed_beams().mesh(), {.pattern = planes});
  REQUIRE(collection.pieces().size() == 2);
  REQUIRE(collection.bonds().size() == 1);
  CHECK(collection.bonds()[0].area == Approx(1));
}

TEST_CASE("planes through one line make wedges that are bonded only side by side") {
  Planes planes;
  for (const Vec3 normal : {Vec3{1, 0, 0}, Vec3{1, 0, 1}, Vec3{0, 0, 1}, Vec3{1, 0, -1}})
    planes.planes.push_back({{1, 1, 1}, normal});
  const Collection collection = sound_fracture(full_block(2).mesh(), {.pattern = planes});
  CHECK(collection.pieces().size() == 8);
  CHECK(collection.bonds().size() == 8);
  for (const Piece& piece : collection.pieces()) CHECK(piece.volume == Approx(1));
}

TEST_CASE("there is a warning if no plane cuts the mesh") {
  const float height = GENERATE(0.0f, 5.0f);
  FractureReport report;
  must(fracture(box({}, {1, 1, 1}), {.pattern = Planes{{{{0, height, 0}, {0, 1, 0}}}}},
                {.report = &report}));
  REQUIRE(report.warnings.size() == (height > 0 ? 1U : 0U));
  if (height > 0) CHECK(report.warnings[0].starts_with("no plane cuts the mesh"));
}

TEST_CASE("a plane that is none is refused") {
  check_error(fracture(torus(), {.pattern = Planes{}}), "at least one plane");
  check_error(fracture(torus(), {.pattern = Planes{{{{}, {1, 0, 0}}, {{}, {}}}}}), "plane 2 needs");
  check_error(fracture(torus(), {.pattern = Planes{{{{HUGE_VALF, 0, 0}, {1, 0, 0}}}}}), "plane 1");
}

}  // namespace
}  // namespace rubble::test::planes_test
