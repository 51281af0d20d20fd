#include <array>
#include <limits>
#include <rubble/field.hpp>

#include "core/random.hpp"
#include "fields/region.hpp"
#include "support/catch.hpp"

namespace rubble::field_test {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
/// A quarter turn about z, which takes x to y.
constexpr Quat kQuarterTurn{0, 0, 0.70710678f, 0.70710678f};

bool holds(const Region& region, Vec3 point) {
  uint8_t inside = 2;
  contains(region, {&point, 1}, {&inside, 1});
  return inside == 1;
}

TEST_CASE("regions hold the points inside them") {
  CHECK(holds({}, {1e8f, -1e8f, 0}));

  const Region sphere = Region::sphere(2, {1, 0, 0});
  CHECK(holds(sphere, {3, 0, 0}));
  CHECK_FALSE(holds(sphere, {2.5f, 1.5f, 0}));

  const Region box = Region::box({4, 1, 1}, {0, 0, 5}, kQuarterTurn);
  CHECK(holds(box, {0.4f, 1.9f, 5.4f}));
  CHECK_FALSE(holds(box, {1.9f, 0, 5}));

  Region half = Region::below(2);
  CHECK(holds(half, {100, 2, 100}));
  CHECK_FALSE(holds(half, {0, 2.01f, 0}));
  half.pose.rotation = kQuarterTurn;
  CHECK(holds(half, {0.1f, 50, 0}));
  CHECK_FALSE(holds(half, {-0.1f, -50, 0}));
}

TEST_CASE("a region is within reach of any ball that has a point in it") {
  Random random(1);
  int within = 0, beyond = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const std::array regions{Region::sphere(0.7f, random.in_cube()),
                             Region::box({1, 2, 0.5f}, random.in_cube(), random.rotation()),
                             Region::below(-1)};
    const Region& region = regions[trial % 3];
    const Vec3 center = random.in_cube() * 2;
    const bool reached = may_reach(region, center, 0.8f);
    beyond += !reached;
    if (!holds(region, center + random.direction() * 0.79f)) continue;
    ++within;
    REQUIRE(reached);
  }
  CHECK(within > 100);
  CHECK(beyond > 100);
}

TEST_CASE("a bad field is refused with its cause") {
  using test::check_error;
  CHECK(validate(Field{Kill{}, Region::sphere(1), 1, 1}).ok());
  check_error(validate(Field{Kill{}, {}, 2, 1}), "end before it starts");
  check_error(validate(Field{Kill{}, {}, kNan}), "start");
  check_error(validate(Field{Kill{}, {}, 0, kNan}), "end");
  check_error(validate(Field{Kill{}, Region::sphere(0)}), "radius");
  check_error(validate(Field{Kill{}, Region::box({1, -1, 1})}), "size");
  check_error(validate(Field{Kill{}, Region::below(kNan)}), "position");
  check_error(validate(Field{Kill{}, Region::box({1, 1, 1}, {}, {0, 0, 0, 0})}), "rotation");
  check_error(validate(Field{Force{{0, kNan, 0}}}), "force");
  check_error(validate(Field{Acceleration{{1e20f, 0, 0}}}), "acceleration");
  check_error(validate(Field{Sleep{-1}}), "speed");
}

}  // namespace
}  // namespace rubble::field_test
