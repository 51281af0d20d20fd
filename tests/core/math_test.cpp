#include <rubble/math.hpp>

#include "support/catch.hpp"

namespace rubble::math_test {
namespace {

[[gnu::noinline]] Vec3d rounded(const Vec3d& v) { return Vec3d(Vec3(v)); }

TEST_CASE("the compiler keeps the rounding to floats and back") {
  const volatile double tenth = 0.1;
  CHECK(rounded({tenth, tenth, tenth}) == Vec3d{0.1f, 0.1f, 0.1f});
}

}  // namespace
}  // namespace rubble::math_test
