// Makes any mesh fit to cut.
#pragma once

#include <optional>
#include <rubble/fracture.hpp>

#include "job.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {

struct Repaired {
  /// Closed, facing outward and clear of itself. None if the source is so already.
  std::optional<Mesh> mesh;
  Solid solid;                     ///< Of that mesh, or of the source.
  std::vector<std::string> steps;  ///< What was done, such as "filled 3 holes".
  bool thickened = false;          ///< Whether a sheet was given a thickness.
};

/// The mesh must be valid. Of the options it reads `strict` and `thickness`.
Result<Repaired> repair(const Mesh& mesh, const FractureOptions& options, const Job& job);

}  // namespace rubble::cutting
