#include <limits>
#include <rubble/field.hpp>

#include "core/random.hpp"
#include "fields/expression.hpp"
#include "support/catch.hpp"

namespace rubble::value_test {
namespace {

using namespace values;
using test::check_error;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

static_assert(!std::is_convertible_v<ScalarValue, VectorValue>);
static_assert(!std::is_convertible_v<VectorValue, ScalarValue>);

Vec3 at(const VectorValue& value, Vec3 point, Ages ages = {}) {
  Vec3 result;
  evaluate(value, {&point, 1}, ages, {&result, 1});
  return result;
}
float at(const ScalarValue& value, Vec3 point, Ages ages = {}) {
  return at(value * Vec3{0, 0, 1}, point, ages).z;
}
bool near(Vec3 a, Vec3 b) { return length(a - b) < 1e-5f; }

TEST_CASE("radial vectors point outward, and vortices circle their axes") {
  CHECK(near(at(radial(10, {1, 0, 0}), {4, 4, 0}), {6, 8, 0}));
  CHECK(at(radial(10, {1, 0, 0}), {1, 0, 0}) == Vec3{});
  CHECK(near(at(vortex(5, {0, 2, 0}, {1, 0, 0}), {4, 7, 4}), {4, 0, -3}));
  CHECK(at(vortex(), {0, 7, 0}) == Vec3{});
}

TEST_CASE("masks and falloffs follow their regions") {
  const Region ball = Region::sphere(4, {1, 0, 0}), floor = Region::below(2);
  const Region box = Region::box({8, 2, 4}, {}, {0, 0, 1, 1});  // Long in y.
  CHECK(at(falloff(ball), {1, 0, 0}) == 1);
  CHECK(at(falloff(ball), {1, 3, 0}) == 0.25f);
  CHECK(at(falloff(ball, 0, Fade::Squared), {1, 3, 0}) == 0.0625f);
  CHECK(at(falloff(ball, 0, Fade::Smooth), {1, 3, 0}) == 0.15625f);
  CHECK(at(falloff(ball, 2), {1, 3, 0}) == 0.5f);
  CHECK(at(falloff(ball, 2), {1, 1, 0}) == 1);
  CHECK(at(falloff(ball), {6, 0, 0}) == 0);
  CHECK(at(falloff(box), {0, 3.75f, 0}) == Approx(0.25));
  CHECK(at(falloff(box), {0.5f, 0, 1}) == Approx(0.5));
  CHECK(at(falloff(floor, 5), {9, 1, 9}) == Approx(0.2));
  for (const Region& region : {ball, box, floor}) {
    CHECK(at(mask(region), {0.5f, 1.5f, 0}) == 1);
    CHECK(at(mask(region), {1.5f, 3.99f, 0}) == 0);
  }
}

TEST_CASE("a curve gives its height at an instant, and its mean over a stretch") {
  const ScalarValue spike = curve({{1, 2}, {2, 10}, {4, 0}});
  CHECK(at(spike, {}, {0, 0}) == 2);
  CHECK(at(spike, {}, {1.25, 1.25}) == 4);
  CHECK(at(spike, {}, {9, 9}) == 0);
  CHECK(at(spike, {}, {0, 6}) == Approx((2 + 6 + 10) / 6.0));
  CHECK(at(spike, {}, {1.5, 3}) == Approx((4 + 7.5) / 1.5));
}

TEST_CASE("values combine") {
  const ScalarValue half = falloff(Region::sphere(2));
  const Vec3 point{1, 0, 0};
  CHECK(at(half + 2 + half, point) == 3);
  CHECK(at(4 * half * half, point) == 1);
  CHECK(at(min(half, 0.2f), point) == 0.2f);
  CHECK(at(max(half, 0.2f), point) == 0.5f);
  CHECK(at(half * radial(6) + Vec3{0, 1, 0}, point) == Vec3{3, 1, 0});
  CHECK(at(values::min(radial(6), {2, 2, -2}), point) == Vec3{2, 0, -2});
  CHECK(at(values::max(radial(6), {2, 2, -2}), point) == Vec3{6, 2, 0});
  CHECK(at(cull(radial(6), half), point) == Vec3{6, 0, 0});
  CHECK(at(cull(radial(6), half + -0.5f), point) == Vec3{});
  CHECK(half + 1 == half + 1);
  CHECK_FALSE(half + 1 == half + 2);
}

TEST_CASE("noise is smooth, even-handed and the same in any batch") {
  Random random(1);
  std::vector<Vec3> points(5000), results(points.size());
  for (Vec3& point : points) point = random.in_cube() * 50;
  const VectorValue value = vector_noise({.size = 2});
  evaluate(value, points, {}, results);
  Vec3 mean, square;
  float coupling = 0, steepest = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    const Vec3 v = results[i];
    REQUIRE(v == at(value, points[i], {3, 3}));
    REQUIRE(max(abs(v), {1, 1, 1}) == Vec3{1, 1, 1});
    steepest = std::max(steepest, std::abs(at(value, points[i] + Vec3{0.1f, 0, 0}).y - v.y) / 0.1f);
    mean += v / 5000;
    square += multiply(v, v) / 5000;
    coupling += v.x * v.z / 5000;
  }
  // A corner's variance is 1/3, and blending along each axis keeps 26/35 of it.
  for (int axis = 0; axis < 3; ++axis)
    CHECK(square[axis] == Approx(26.0 * 26 * 26 / (35 * 35 * 35) / 3).epsilon(0.06));
  CHECK(length(mean) < 0.025f);
  CHECK(std::abs(coupling) < 0.01f);
  CHECK(steepest <= 1.5f);  // A change of 2 in 2 m, at 1.5 times the mean slope.
  CHECK(at(noise({.seed = 2}), points[0]) != at(noise(), points[0]));
  CHECK(at(noise({.rate = 1}), points[0], {3, 3}) != at(noise({.rate = 1}), points[0]));
}

TEST_CASE("noise has the same bits everywhere") {
  // At the origin it is the seed, hashed once and then once for each of the four axes.
  uint64_t hash = 7;
  for (int i = 0; i < 5; ++i) hash = Random(hash).bits();
  CHECK(at(noise({.seed = 7}), {}) == float(hash % (1 << 21)) / (1 << 20) - 1);
}

TEST_CASE("a bad value is refused with its cause, however deep it lies") {
  check_error(validate(radial(kNan)), "magnitude");
  check_error(validate(2 * vortex(1, {}) + radial()), "axis");
  check_error(validate(mask(Region::sphere(-1))), "radius");
  check_error(validate(falloff(Region::below(0))), "needs a width");
  check_error(validate(noise({.size = 0})), "size");
  check_error(validate(curve({})), "at least one");
  check_error(validate(curve({{1, 0}, {1, 2}})), "rise");
  check_error(validate(Field{Acceleration{1e6f * radial(1e6f)}}), "acceleration must stay under");
  check_error(validate(Field{.effect = Drag{}, .once = true}), "once");
  check_error(validate(Field{.effect = Kill{}, .where = kNan}), "where");
  check_error(validate(Field{.effect = Explosion{.radius = 0}}), "radius");

  ScalarValue chain, nest, doubled = noise();
  for (int i = 0; i < 900; ++i) chain = chain + 1;
  CHECK(at(chain, {}) == 900);
  for (int i = 0; i < 100000; ++i) nest = 1 + nest;
  check_error(validate(nest), "32 deep");
  for (int i = 0; i < 20; ++i) doubled = doubled + doubled;
  check_error(validate(doubled), "1,000 terms");
}

}  // namespace
}  // namespace rubble::value_test
