#pragma once

#include <cmath>

namespace rubble {

/// The edge of a cube of this volume. Unlike std::cbrt, it gives the same bits everywhere.
inline float edge_of_cube(float volume) {
  if (!(volume > 0)) return 0;
  int exponent = 0;
  std::frexp(volume, &exponent);
  double edge = std::ldexp(1.0, exponent / 3);
  for (int i = 0; i < 7; ++i) edge = (2 * edge + volume / (edge * edge)) / 3;
  return float(edge);
}

}  // namespace rubble
