// The shapes of ordinary bodies, each in its body's frame.
#pragma once

#include <cstdint>
#include <memory>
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

/// Everything within `radius` of a line along y, whose middle is at the origin.
struct Capsule {
  float radius = 0.5f;
  float length = 1;  ///< Of the line, so without the round ends.
  friend bool operator==(const Capsule&, const Capsule&) = default;
};

/// The convex hull of two balls, whose centres are at y = ±length / 2.
struct TaperedCapsule {
  float bottom_radius = 0.5f, top_radius = 0.25f;
  float length = 1;
  friend bool operator==(const TaperedCapsule&, const TaperedCapsule&) = default;
};

/// A static or kinematic body collides with both sides of its triangles. A dynamic one collides as
/// convex hulls that fill it, and so must be closed. Copies share the mesh.
class TriangleMesh {
 public:
  explicit TriangleMesh(Mesh mesh) : mesh_(std::make_shared<const Mesh>(std::move(mesh))) {}
  const Mesh& mesh() const { return *mesh_; }

  // Moving copies, so that there is always a mesh.
  TriangleMesh(const TriangleMesh&) = default;
  TriangleMesh& operator=(const TriangleMesh&) = default;
  ~TriangleMesh() = default;

  friend bool operator==(const TriangleMesh& a, const TriangleMesh& b) {
    return a.mesh_ == b.mesh_ || *a.mesh_ == *b.mesh_;
  }

 private:
  std::shared_ptr<const Mesh> mesh_;
};

/// Ground, solid below a grid of heights that is centred on the y axis. Each cell is two triangles,
/// which meet along the diagonal from its least x and z to its greatest. It cannot be dynamic.
struct HeightField {
  uint32_t columns = 0;        ///< How many heights there are along x.
  std::vector<float> heights;  ///< Row after row, from the least z to the greatest.
  Vec2 size{1, 1};             ///< From edge to edge, along x and along z.
  friend bool operator==(const HeightField&, const HeightField&) = default;
};

struct CompoundPart;

/// Several shapes that move as one. Where parts overlap, the mass counts twice.
struct Compound {
  std::vector<CompoundPart> parts;
  friend bool operator==(const Compound&, const Compound&);
};

using Shape = std::variant<Sphere, Box, Plane, Convex, Capsule, TaperedCapsule, TriangleMesh,
                           HeightField, Compound>;

struct CompoundPart {
  Shape shape{};  ///< A sphere, a box, a convex shape or a capsule of either kind.
  Vec3 position{};
  Quat rotation{};
  friend bool operator==(const CompoundPart&, const CompoundPart&) = default;
};

inline bool operator==(const Compound& a, const Compound& b) { return a.parts == b.parts; }

/// Checks that sizes are finite and positive, that a convex shape is not flat, and that meshes,
/// grids and compounds are complete.
Result<void> validate(const Shape& shape);

/// A mesh with normals and UVs, to draw or to fracture. A plane has none, a height field's is open,
/// and a triangle mesh's is as it was given.
Result<Mesh> to_mesh(const Shape& shape);

}  // namespace rubble
