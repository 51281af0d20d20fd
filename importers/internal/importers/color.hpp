#pragma once

#include <rubble/mesh.hpp>

namespace rubble::importing {

/// From the sRGB in which most formats give colours.
Color linear_color(double r, double g, double b, double alpha = 1);

}  // namespace rubble::importing
