// A collection's hulls, levels and bonds in glTF.
#pragma once

#include "gltf_document.hpp"
#include "job.hpp"

namespace rubble::exporting {

/// The document has a node for each piece. No node that this adds has a mesh or a transform.
/// Progress runs between the two fractions.
void add_physics(const Job& job, GltfDocument& document, double from, double to);

}  // namespace rubble::exporting
