// Contacts, against brute force.
#include "brute_force.hpp"
#include "collision/collide.hpp"
#include "stage.hpp"

namespace rubble::collision::collision_test {
namespace {

using namespace test;

constexpr Reach kReach{.margin = 0.02f, .tolerance = 0.002f};

/// A rock or a box, about its centre of mass.
struct Sample {
  explicit Sample(Random& random) {
    const Vec3 size = Vec3{1, 1, 1} + random.in_cube() * 0.8f;
    geometry = solid_of(random.below(3) == 0 ? Shape(Box{size}) : random_rock(random, 1)).geometry;
    for (uint32_t v = 0; v < geometry.hull.vertex_count(); ++v)
      points.push_back(geometry.hull.vertices()[v]);
  }
  Geometry geometry;
  std::vector<Vec3> points;
};

Manifold touch(const Geometry& a, const Geometry& b, const Transform& pose,
               Simd simd = Simd::Portable) {
  return collide(a, b, Frame::of(pose), kReach, {}, hull_kernels(simd));
}

TEST_CASE("hulls overlap by what a search of every axis finds") {
  Random random(1);
  int touching = 0, apart = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    CAPTURE(trial);
    const Sample a(random), b(random);
    Transform pose{random.direction() * 1.2f, random.rotation()};
    const PlacedPoints first(a.points, {});
    // Most trials are moved to about where the two touch.
    for (int i = 0; i < trial % 4; ++i)
      pose.position -= normalized(pose.position) *
                       float(widest_gap(first, {b.points, pose}) + random.between(0, 0.02));
    const PlacedPoints second(b.points, pose);
    const double gap = widest_gap(first, second);
    const Manifold manifold = touch(a.geometry, b.geometry, pose);

    REQUIRE(length(manifold.normal) == Approx(1).margin(1e-4));
    REQUIRE(manifold.gap <= gap + kReach.tolerance);
    if (gap < 0) REQUIRE(manifold.count > 0);
    if (gap > kReach.margin + kReach.tolerance) REQUIRE(manifold.count == 0);
    ++(manifold.count > 0 ? touching : apart);
    if (gap >= 0) continue;
    CHECK(manifold.points[0].separation == Approx(gap).margin(2 * kReach.tolerance));
    for (const ContactPoint& point : manifold.touching()) {
      const Vec3d on_b(point.position), on_a = on_b - Vec3d(manifold.normal) * point.separation;
      CHECK(second.height_of(on_b) == Approx(0).margin(2 * kReach.tolerance));
      CHECK(first.height_of(on_a) == Approx(0).margin(2 * kReach.tolerance));
    }
  }
  CHECK(touching > 500);
  CHECK(apart > 100);
}

TEST_CASE("a box lying on another touches at the corners of their overlap") {
  const Geometry box = solid_of(Box{}).geometry;
  const Manifold manifold = touch(box, box, {{0.5f, 0.999f, 0.25f}});
  REQUIRE(manifold.count == 4);
  CHECK(manifold.normal == Vec3{0, 1, 0});
  Bounds patch;
  for (const ContactPoint& point : manifold.touching()) {
    patch.add(point.position);
    CHECK(point.separation == Approx(-0.001).margin(1e-6));
  }
  CHECK(length(patch.low - Vec3{0, 0.499f, -0.25f}) < 1e-5f);
  CHECK(length(patch.high - Vec3{0.5f, 0.499f, 0.5f}) < 1e-5f);
}

TEST_CASE("a manifold keeps every low point before a high one that is further out") {
  const std::vector<ContactPoint> candidates{{{0, 0, 0}, -0.015f},    {{0.05f, 0, 0.02f}, -0.013f},
                                             {{0.15f, 0, 0}, 0.005f}, {{-0.1f, 0, 0}, 0.008f},
                                             {{0, 0, 0.1f}, 0.009f},  {{0, 0, -0.1f}, 0.01f}};
  Manifold manifold{.normal = {0, 1, 0}};
  choose_points(candidates, 1e-3f, manifold);
  REQUIRE(manifold.count == 4);
  CHECK(manifold.points[0].separation == -0.015f);
  CHECK(manifold.points[1].separation == -0.013f);
}

TEST_CASE("a manifold keeps the point that a tilt would bring down first") {
  std::vector<ContactPoint> candidates{{{0, 0, 0}, 0}, {{0.13f, 0, 0}, 0.002f}};
  for (const Vec3 far : {Vec3{0.26f, 0, 0}, {-0.26f, 0, 0}, {0, 0, 0.26f}, {0, 0, -0.26f}})
    candidates.push_back({far, 0.011f});
  Manifold manifold{.normal = {0, 1, 0}};
  choose_points(candidates, 6e-4f, manifold);
  CHECK(manifold.points[1].separation == 0.002f);
}

TEST_CASE("a sphere or a plane meets a hull at their true distance, either way round") {
  Random random(2);
  int touching = 0;
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const Sample rock(random);
    const Transform pose{random.direction() * float(random.between(0.3, 1.3)), random.rotation()};
    const PlacedPoints placed(rock.points, pose);
    const double height = placed.height_of({});
    const bool round = trial % 3 > 0;
    const Geometry other = round ? Geometry::sphere(0.4f) : Geometry::plane();
    const double gap =
        round ? (height > 0 ? distance_to(placed, {}) : height) - 0.4 : -placed.extent({0, -1, 0});

    const Manifold one = touch(other, rock.geometry, pose);
    const Manifold swapped = touch(rock.geometry, other, inverse(pose));
    if (std::abs(gap - kReach.margin) < 1e-3) continue;
    REQUIRE((one.count > 0) == (gap < kReach.margin));
    REQUIRE((swapped.count > 0) == (gap < kReach.margin));
    if (one.count == 0) continue;
    ++touching;
    CHECK(one.points[0].separation == Approx(gap).margin(1e-3));
    CHECK(swapped.points[0].separation == Approx(gap).margin(1e-3));
    CHECK(length(one.normal + pose.rotation * swapped.normal) < 1e-3f);
    CHECK(placed.height_of(Vec3d(one.points[0].position)) == Approx(0).margin(1e-3));
  }
  CHECK(touching > 100);
}

}  // namespace
}  // namespace rubble::collision::collision_test
