// The connected parts of a surface, and their measures.
#pragma once

#include "solid/surface.hpp"

namespace rubble::cutting {

struct Component {
  double volume = 0, area = 0;  ///< The volume means something only if it is closed.
  Extent extent;

  /// Whether it is two sides of a sheet, with nothing between them but rounding.
  bool flat() const { return std::abs(volume) <= 2e-7 * area * largest(extent.size()); }
};

Component measure(const Surface& surface, std::span<const uint32_t> triangles);

/// As the surface's twins connect them.
struct Components {
  explicit Components(const Surface& surface);

  std::vector<uint32_t> of_triangle;
  Lists triangles;
  std::vector<Component> all;
};

}  // namespace rubble::cutting
