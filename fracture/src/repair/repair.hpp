// Makes any mesh fit to cut.
#pragma once

#include <optional>
#include <rubble/fracture.hpp>

#include "job.hpp"

namespace rubble::cutting {

struct Repaired {
  /// Closed, facing outward and clear of itself. None if the source is so already.
  std::optional<Mesh> mesh;
  std::vector<std::string> steps;  ///< What was done, such as "filled 3 holes".
};

/// The mesh must be valid. `thickness` is as in FractureOptions. With `strict`, any step is an error.
Result<Repaired> repair(const Mesh& mesh, double thickness, bool strict, const Job& job);

}  // namespace rubble::cutting
