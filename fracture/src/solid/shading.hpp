#pragma once

#include "solid/solid.hpp"

namespace rubble::cutting {

/// The vertices to draw a solid with. They are the mesh's own if it has normals.
struct Shading {
  std::vector<uint32_t> vertex;  ///< For each of the solid's corners, in the arrays below.
  std::vector<uint32_t> source;  ///< The mesh's vertex, which has the UVs and the colour.
  std::vector<Vec3> normals;
};

/// Without normals in the mesh, it makes smooth ones that keep sharp edges.
Shading shade(const Mesh& mesh, const Solid& solid);

}  // namespace rubble::cutting
