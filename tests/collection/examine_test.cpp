#include "collection/examine.hpp"

#include "convex/overlap.hpp"
#include "core/random.hpp"
#include "samples.hpp"

namespace rubble::test::examine_test {
namespace {

Examination examined(CollectionData data) {
  return examine(must(Collection::create(std::move(data))));
}

TEST_CASE("a sound collection shows no fault") {
  const Examination found = examined(bricks(70));
  CHECK(found.open_pieces.empty());
  CHECK(found.enclosed_volume == Approx(420));
  CHECK(found.hull_volume == Approx(420));
  CHECK(found.most_hulls == 1);
  CHECK(found.most_hull_vertices == 8);
  CHECK(found.flat_hulls == 0);
  CHECK(std::max({found.volume_error, found.stand_off, found.shortfall, found.overlap}) < 1e-6);
}

TEST_CASE("open pieces, wrong volumes and flat hulls are found") {
  CollectionData data = bricks(70);
  SECTION("open") {
    std::swap(data.mesh.triangles[12][0], data.mesh.triangles[12][1]);
    data.mesh.positions[24 * 69].y += 0.001f;
    CHECK(examined(data).open_pieces == std::vector<uint32_t>{1, 69});
  }
  SECTION("volume") {
    data.pieces[3].volume = 4;
    CHECK(examined(data).volume_error == Approx(0.5));
  }
  SECTION("flat") {
    for (int i = 8; i < 16; ++i) data.hull_points[i].y = 0;
    CHECK(examined(data).flat_hulls == 1);
  }
}

TEST_CASE("a hull that is too large or too small is measured") {
  CollectionData data = bricks(3);
  SECTION("large") {
    for (int i = 8; i < 16; ++i) data.hull_points[i].x *= 1.5f;
    const Examination found = examined(data);
    CHECK(found.stand_off == Approx(0.25));
    CHECK(found.overlap == Approx(0.25));
    CHECK(found.shortfall < 1e-6);
    CHECK(found.hull_volume == Approx(21));
  }
  SECTION("small") {
    for (int i = 8; i < 16; ++i) data.hull_points[i] *= 0.5f;
    const Examination found = examined(data);
    const double corner = std::sqrt(14.0) / 4;
    CHECK(found.shortfall <= corner);
    CHECK(found.shortfall >= corner / 1.1);
    CHECK(found.stand_off < 1e-6);
  }
}

TEST_CASE("two hulls overlap by the depth of the origin in their Minkowski difference") {
  Random random(5);
  const auto rock = [&] {
    std::vector<Vec3> points(4 + random.below(12));
    for (Vec3& point : points) point = random.in_cube();
    return convex_hull(points, 32).value();
  };
  int overlapping = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Polyhedron a = rock(), b = rock();
    const Vec3 shift = random.in_cube() * 1.3f;
    std::vector<Vec3> differences;
    for (const Vec3 p : a.vertices)
      for (const Vec3 q : b.vertices) differences.push_back(p - q - shift);
    const Polyhedron difference = convex_hull(differences, 1000).value();
    float depth = 10;
    for (const Polyhedron::Face& face : difference.faces) depth = std::min(depth, face.offset);
    const auto overlap = convex::overlap_of(a, b, Vec3d(shift), 0);
    CHECK((overlap ? overlap->depth : 0) == Approx(std::max(depth, 0.0f)).margin(5e-4));
    overlapping += depth > 0;
  }
  CHECK(overlapping > 50);
  CHECK(overlapping < 250);
}

}  // namespace
}  // namespace rubble::test::examine_test
