// What the caller asks of a mesh, whatever its format.
#pragma once

#include <rubble/import.hpp>

#include "draft.hpp"

namespace rubble::importing {

/// Applies `only` and `skip`. Materials and textures go with the last part that used them.
void choose_parts(Draft& draft, const ImportOptions& options);

/// Applies `scale` and `up`.
void scale_and_turn(Mesh& mesh, const ImportOptions& options);

}  // namespace rubble::importing
