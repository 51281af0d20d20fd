// The triangles of a mesh or a height field, which are never dynamic.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <rubble/shape.hpp>
#include <rubble/simd.hpp>
#include <vector>

#include "collision/facet.hpp"
#include "collision/swept_box.hpp"

namespace rubble::collision {

/// In the frame of its shape.
class Surface {
 public:
  /// For valid shapes.
  static std::shared_ptr<const Surface> of(const TriangleMesh& mesh, Simd simd);
  static std::shared_ptr<const Surface> of(const HeightField& field, Simd simd);
  virtual ~Surface() = default;

  /// A height field's include the solid under it, to a great depth.
  virtual Bounds bounds() const = 0;
  /// Appends at least the triangles that reach into the box, in ascending order, and none that
  /// is degenerate.
  virtual void query(const Bounds& box, std::vector<uint32_t>& found) const = 0;
  virtual void query(const SweptBox& box, std::vector<uint32_t>& found) const = 0;
  virtual Corners corners(uint32_t triangle) const = 0;

  /// Whether it is ground, with nothing but solid below, rather than a sheet.
  virtual bool is_solid() const { return false; }
  /// The triangle straight above a point that is in the solid.
  virtual std::optional<uint32_t> triangle_over(Vec3) const { return std::nullopt; }
  bool contains(Vec3 point) const { return triangle_over(point).has_value(); }
};

}  // namespace rubble::collision
