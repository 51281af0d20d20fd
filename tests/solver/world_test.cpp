#include "simd.hpp"
#include "support/catch.hpp"

using namespace rubble;

TEST_CASE("every choice of instruction set resolves to a supported one") {
  for (const Simd simd : {Simd::Best, Simd::Portable, Simd::Sse4, Simd::Avx2, Simd::Avx512}) {
    CHECK(resolve(simd) != Simd::Best);
    CHECK(is_supported(resolve(simd)));
  }
}
