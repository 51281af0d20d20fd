// Exact mass properties of solids of even density.
#pragma once

#include <rubble/math.hpp>
#include <rubble/mesh.hpp>
#include <span>

#include "collection/polyhedron.hpp"

namespace rubble {

struct MassProperties {
  double volume = 0;  ///< m³; negative for a surface that is inside out.
  Vec3d center;
  Mat3d gyration;  ///< The inertia tensor about `center`, divided by the mass; m².
};

/// Of the solid inside a closed surface.
MassProperties mass_properties(std::span<const Vec3d> positions,
                               std::span<const Triangle> triangles);
MassProperties mass_properties(const Polyhedron& polyhedron);
MassProperties mass_properties(const Mesh& mesh);

/// In floats, and still positive definite: a needle's is thickened by a few roundings.
Mat3 rounded_gyration(const Mat3d& gyration);

}  // namespace rubble
