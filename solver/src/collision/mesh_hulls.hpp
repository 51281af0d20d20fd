// The convex hulls that a dynamic mesh collides as.
#pragma once

#include <vector>

#include "collection/shells.hpp"
#include "collision/geometry.hpp"

namespace rubble::collision {

/// Few hulls, of few vertices, that keep a shell's holes and hollows. In its mesh's frame.
std::vector<Geometry> hulls_of(const Shell& shell);

}  // namespace rubble::collision
