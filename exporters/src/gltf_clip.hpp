// A cache's motion as a glTF animation.
#pragma once

#include <vector>

#include "gltf_document.hpp"
#include "job.hpp"

namespace rubble::exporting {

/// Poses each track's node as in the first frame, and moves it through the rest. Returns those
/// poses. Progress runs between the two fractions.
std::vector<Transform> add_clip(const Job& job, GltfDocument& document, double from, double to);

}  // namespace rubble::exporting
