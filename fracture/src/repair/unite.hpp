// The union of a closed surface that passes through itself.
#pragma once

#include <optional>

#include "job.hpp"
#include "solid/workpiece.hpp"

namespace rubble::cutting {

struct Overlap {
  uint32_t first_new_vertex = 0;
  uint32_t crossings = 0;  ///< Pairs of triangles.
  bool is_real = false;    ///< More than edges that touch.
};

/// Keeps what lies between a winding number of zero and any other. Faces less than `growth` apart,
/// in m, count as touching, and join. What it leaves is closed, but needs tidying within eight
/// times that distance. None in the rare case that it fails with this seed, and spoils the
/// workpiece.
std::optional<Overlap> unite(Workpiece& work, double growth, uint64_t seed, const Job& job);

}  // namespace rubble::cutting
