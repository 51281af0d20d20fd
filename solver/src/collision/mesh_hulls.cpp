#include "collision/mesh_hulls.hpp"

#include "collection/decomposition.hpp"

namespace rubble::collision {
namespace {

// As shares of the shell's diagonal.
constexpr double kStandOff = 0.02;    // How far a hull may reach out over a hollow.
constexpr float kShortfall = 0.002f;  // What dropping vertices may take off a hull.
constexpr double kOverlap = 1e-3;

/// How far the points of `whole` are above the faces of `part`.
float shortfall(const Polyhedron& part, const Polyhedron& whole) {
  float most = 0;
  for (const Polyhedron::Face& face : part.faces)
    for (const Vec3 vertex : whole.vertices)
      most = std::max(most, dot(face.normal, vertex) - face.offset);
  return most;
}

Polyhedron simplified(const Polyhedron& hull, float allowed) {
  for (uint32_t vertices = 16; vertices < hull.vertices.size(); vertices += 8) {
    const std::optional<Polyhedron> fewer = convex_hull(hull.vertices, vertices);
    if (fewer && shortfall(*fewer, hull) <= allowed) return *fewer;
  }
  return hull;
}

}  // namespace

std::vector<Geometry> hulls_of(const Shell& shell) {
  Bounds bounds;
  for (const Vec3 position : shell.positions) bounds.add(position);
  const float diagonal = length(bounds.size());
  const Decomposition decomposition({shell.positions, shell.triangles}, {},
                                    {kStandOff * diagonal, kOverlap * diagonal, kMaxHullVertices});
  std::vector<Geometry> hulls;
  for (size_t i = 0; i < decomposition.size(); ++i) {
    const Polyhedron hull = simplified(decomposition.hull(i), kShortfall * diagonal);
    hulls.push_back(Geometry::of(hull, Vec3(mass_properties(hull).center)));
    hulls.back().center += shell.origin;
  }
  return hulls;
}

}  // namespace rubble::collision
