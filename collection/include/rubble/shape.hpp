// The shapes of ordinary bodies, each in its body's frame.
#pragma once

#include <rubble/math.hpp>
#include <rubble/mesh.hpp>
#include <rubble/result.hpp>
#include <variant>
#include <vector>

namespace rubble {

struct Sphere {
  float radius = 0.5f;
  friend bool operator==(const Sphere&, const Sphere&) = default;
};

struct Box {
  Vec3 size{1, 1, 1};  ///< From face to face.
  friend bool operator==(const Box&, const Box&) = default;
};

/// Everything below y = 0. A plane cannot be dynamic.
struct Plane {
  friend bool operator==(const Plane&, const Plane&) = default;
};

/// The convex hull of some points.
struct Convex {
  std::vector<Vec3> points;
  friend bool operator==(const Convex&, const Convex&) = default;
};

using Shape = std::variant<Sphere, Box, Plane, Convex>;

/// Checks that sizes are finite and positive, and that a convex shape is not flat.
Result<void> validate(const Shape& shape);

/// A closed mesh with normals and UVs, to draw or to fracture. A plane has none.
Result<Mesh> to_mesh(const Shape& shape);

}  // namespace rubble
