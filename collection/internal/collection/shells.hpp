// The solids that a closed mesh bounds.
#pragma once

#include <rubble/mesh.hpp>
#include <vector>

#include "collection/mass.hpp"

namespace rubble {

/// A closed, connected surface that faces outwards.
struct Shell {
  Vec3 origin;                  ///< The middle of its bounds, in the mesh's frame.
  std::vector<Vec3> positions;  ///< From `origin`. No two are the same.
  std::vector<Triangle> triangles;
  MassProperties mass;  ///< In the mesh's frame.
  bool hollow = false;  ///< It is a cavity in another shell, and its volume is negative.
};

/// Joins seams, turns shells the right way out, and drops flat ones. Fails if the mesh, which must
/// be valid, is open or has no volume.
Result<std::vector<Shell>> shells_of(const Mesh& mesh);

}  // namespace rubble
