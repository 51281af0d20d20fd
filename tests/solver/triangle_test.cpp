#include "collision/triangle_contact.hpp"
#include "simd.hpp"
#include "stage.hpp"
#include "surface_reference.hpp"

namespace rubble::test::triangle_test {
namespace {

using namespace collision;

const HullKernels& kernels() { return hull_kernels(resolve(Simd::Best)); }

TEST_CASE("a triangle's contact agrees with brute force") {
  Random random(1);
  int touching = 0, apart = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const Geometry b = solid_of(random_convex(random, trial, 1)).geometry;
    const float size = trial % 3 == 0 ? 0.3f : trial % 3 == 1 ? 1.5f : 8;
    const Corners triangle{random.in_cube() * size, random.in_cube() * size,
                           random.in_cube() * size};
    const Frame frame = Frame::of({random.in_cube() * 1.2f, random.rotation()});
    const Balls body = balls_of(b, frame);
    const double distance = distance_between(triangle, body);
    CAPTURE(trial, distance);

    for (const Reach reach : {Reach{}, Reach{0.5f, {}, 0.002f}}) {
      const Manifold found = collide_triangle(triangle, b, frame, reach, kernels());
      const double slack = 2e-4 + 2 * reach.tolerance;
      REQUIRE(std::abs(length(found.normal) - 1) < 1e-4f);
      REQUIRE(std::abs(found.gap - gap_along(Vec3d(found.normal), triangle, body)) < 1e-4);
      if (distance > slack) REQUIRE(found.gap > 0);
      REQUIRE((found.count > 0) == (found.gap <= reach.margin));
      if (found.gap > 0) continue;

      // No direction parts them sooner, and the points are where the two meet.
      for (int i = 0; i < 200; ++i)
        REQUIRE(gap_along(Vec3d(random.direction()), triangle, body) < found.gap + slack);
      if (found.gap < -0.05f) continue;
      const ContactPoint& deepest = found.points[0];
      REQUIRE(std::abs(deepest.separation - found.gap) < slack);
      const Vec3 under = deepest.position - found.normal * deepest.separation;
      REQUIRE(distance_between(triangle, {{Vec3d(under), 0}}) < 0.01);
    }
    (distance > 0 ? apart : touching) += 1;
  }
  CHECK(touching > 500);
  CHECK(apart > 500);
}

TEST_CASE("a point meets a triangle at their distance") {
  const Corners triangle{{{0, 0, 0}, {0, 0, 2}, {2, 0, 0}}};
  const auto gap_at = [&](Vec3 point) {
    return collide_triangle(triangle, Geometry::sphere(0), Frame::of({point}), {}, kernels()).gap;
  };
  CHECK(gap_at({0.5f, -3, 0.5f}) == 3);
  CHECK(gap_at({-3, 4, 1}) == 5);
  CHECK(gap_at({0.5f, 0, 0.5f}) == 0);
  CHECK(gap_at({2, 0, 0}) == 0);
}

TEST_CASE("a degenerate triangle touches nothing") {
  Random random(2);
  for (int kind = 0; kind < kConvexKinds; ++kind) {
    const Geometry b = solid_of(random_convex(random, kind, 1)).geometry;
    for (const Corners triangle : {Corners{}, Corners{{{-1, 0, 0}, {1, 0, 0}, {0, 1e-9f, 0}}}})
      CHECK(collide_triangle(triangle, b, Frame::of({}), {}, kernels()).count == 0);
  }
}

}  // namespace
}  // namespace rubble::test::triangle_test
