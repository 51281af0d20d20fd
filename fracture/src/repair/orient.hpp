// Makes triangles face out of their solids.
#pragma once

#include "solid/workpiece.hpp"

namespace rubble::cutting {

/// Removes the faces that cannot be seen and that meet others in a T, such as the wall between two
/// storeys. Returns how many triangles they had.
uint32_t remove_inner_walls(Workpiece& work);

/// Winds connected triangles alike, and open surfaces toward the side from which they are seen.
/// Returns how many it turned.
uint32_t orient_patches(Workpiece& work);

/// Sets the twins of a surface that may be open. A fin does not take the place of the solid that it
/// stands on, and an edge whose triangles cannot be wound alike is left open.
void link_open_surface(Surface& surface);

/// Turns each outermost component of a closed surface that faces inward, and everything inside it.
/// One that faces inward within one that faces outward is a cavity. Returns how many it turned, and
/// leaves the twins set.
uint32_t turn_outward(Workpiece& work);

}  // namespace rubble::cutting
