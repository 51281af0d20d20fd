// Keeps fragments' hulls inside their parent's, and so clear of those of the pieces around it.
#pragma once

#include <rubble/collection.hpp>

#include "collection/polyhedron.hpp"

namespace rubble::cutting {

/// The space that a piece's hulls take, in its own frame.
class Confines {
 public:
  Confines(const CollectionData& data, uint32_t piece);

  /// About how far the furthest of some points is outside; m.
  double excess_of(std::span<const Vec3> points) const;

  /// Trims each hull that is outside by more than `slack`, and drops those within `shaving` of
  /// a larger one; both in metres. A fragment that would have no hull left keeps those it has.
  void trim(CollectionData& fragments, double slack, double shaving, uint32_t max_vertices) const;

 private:
  std::vector<Polyhedron> hulls_;
};

}  // namespace rubble::cutting
