// The triangles of a mesh or a height field, which are never dynamic.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <rubble/shape.hpp>
#include <rubble/simd.hpp>
#include <vector>

#include "collision/swept_box.hpp"

namespace rubble::collision {

/// Anticlockwise from the front, which is a height field's top.
using Corners = std::array<Vec3, 3>;

/// In the frame of its shape.
class Surface {
 public:
  /// For valid shapes.
  static std::shared_ptr<const Surface> of(const TriangleMesh& mesh, Simd simd);
  static std::shared_ptr<const Surface> of(const HeightField& field, Simd simd);
  virtual ~Surface() = default;

  virtual Bounds bounds() const = 0;
  /// Appends at least the triangles that reach into the box, in ascending order.
  virtual void query(const Bounds& box, std::vector<uint32_t>& found) const = 0;
  virtual void query(const SweptBox& box, std::vector<uint32_t>& found) const = 0;
  virtual Corners corners(uint32_t triangle) const = 0;
};

}  // namespace rubble::collision
