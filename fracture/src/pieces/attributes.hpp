#pragma once

#include "pieces/layout.hpp"

namespace rubble::cutting {

/// The pieces and their mesh. The outer surface has the source's attributes; cut faces are flat,
/// white and of the interior material. There are no bonds or hulls yet.
CollectionData make_surfaces(const Mesh& mesh, const Solid& solid, const Shading& shading,
                             const Cut& cut, const Shells& shells,
                             const std::vector<Layout>& layouts, const Interior& interior,
                             const Job& job);

}  // namespace rubble::cutting
