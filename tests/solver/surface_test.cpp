#include "collision/surface_contact.hpp"
#include "collision/triangle_contact.hpp"
#include "simd.hpp"
#include "surface_reference.hpp"
#include "terrain.hpp"

namespace rubble::test::surface_test {
namespace {

using namespace collision;

const HullKernels& kernels() { return hull_kernels(resolve(Simd::Best)); }

std::shared_ptr<const Surface> surface_of(const HeightField& field, bool mesh) {
  const Simd simd = resolve(Simd::Best);
  return mesh ? Surface::of(untidy_mesh(field), simd) : Surface::of(field, simd);
}

TEST_CASE("a height field contains what is under its triangles") {
  const HeightField field = bumpy_field(9, 6, 0.3f);
  const auto surface = surface_of(field, false), sheet = surface_of(field, true);
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec3 point = multiply(random.in_cube(), {3.5f, 0.8f, 3.5f});
    const bool within = std::max(std::abs(point.x), std::abs(point.z)) <= 3;
    REQUIRE(surface->contains(point) == (within && point.y < height_at(field, point)));
    REQUIRE(!sheet->contains(point));
    const Corners corners = surface->corners(random.below(2 * 9 * 9));
    const Vec3 middle = (corners[0] + corners[1] + corners[2]) / 3;
    REQUIRE(std::abs(middle.y - height_at(field, middle)) < 1e-5);
    REQUIRE(Facet::of(corners).normal.y > 0);
  }
}

TEST_CASE("a swept box finds every triangle of a height field that it passes") {
  const auto surface = surface_of(bumpy_field(12, 6, 0.3f), false);
  Random random(2);
  size_t passed = 0, listed = 0;
  for (int trial = 0; trial < 500; ++trial) {
    const Vec3 at = multiply(random.in_cube(), {4, 1, 4});
    SweptBox box{Bounds{at, at}.grown(0.2f), multiply(random.in_cube(), {6, 1, 6})};
    if (trial % 2) box.travel[trial % 3] = 0;
    std::vector<uint32_t> found;
    surface->query(box, found);
    REQUIRE(std::ranges::is_sorted(found));
    listed += found.size();
    for (uint32_t triangle = 0; triangle < 2 * 12 * 12; ++triangle) {
      if (!box.entry(bounds_of(surface->corners(triangle)))) continue;
      REQUIRE(std::ranges::binary_search(found, triangle));
      ++passed;
    }
  }
  CHECK(passed > 1000);
  CHECK(listed < 3 * passed);
}

TEST_CASE("a surface's patches agree with brute force over its triangles") {
  const HeightField field = bumpy_field(6, 4, 0.2f);
  const Mesh tidy = must(to_mesh(field));
  const bool mesh = GENERATE(false, true);
  const auto surface = surface_of(field, mesh);
  const Reach reach{0.01f, {}, 0.001f};
  Random random(3);
  for (int trial = 0; trial < 150; ++trial) {
    CAPTURE(mesh, trial);
    const Geometry b = solid_of(random_convex(random, trial, 0.5f)).geometry;
    const Vec3 up{0, mesh && trial % 2 ? -1.0f : 1.0f, 0};
    Frame frame =
        Frame::of({multiply(random.in_cube(), {1.9f, 0, 1.9f}) + up * 1.3f, random.rotation()});
    const auto distance = [&] {
      const Balls body = balls_of(b, frame);
      double least = 0.3;
      for (const auto [i, j, k] : tidy.triangles) {
        const Corners corners{tidy.positions[i], tidy.positions[j], tidy.positions[k]};
        if (bounds_of(corners).grown(b.radius + 0.3f).contains({frame.position, frame.position}))
          least = std::min(least, distance_between(corners, body));
      }
      return float(least);
    };
    const auto patches = [&] { return collide_surface(*surface, b, frame, reach, {}, kernels()); };

    // Lowered until it is just clear, and then pressed in.
    float gap = distance();
    for (; gap > 0.004f; gap = distance()) {
      REQUIRE(clearance(*surface, b, frame, 0.25f, kernels()) < gap + 1e-3f);
      if (gap > 0.05f) REQUIRE(patches().count == 0);
      frame.position -= up * (gap - 0.003f);
    }
    const Patches near = patches();
    REQUIRE(near.count > 0);
    CHECK(std::abs(near.manifolds[0].gap - gap) < 1.5f * reach.tolerance);
    frame.position -= near.manifolds[0].normal * (gap + 0.005f);
    const Patches pressed = patches();
    REQUIRE(pressed.count > 0);
    CHECK(std::abs(pressed.manifolds[0].gap + 0.005f) < 2 * reach.tolerance);
    CHECK(dot(pressed.manifolds[0].normal, up) > 0);
  }
}

}  // namespace
}  // namespace rubble::test::surface_test
