#pragma once

#include "collection/faces.hpp"

namespace rubble::cutting {

/// An estimate of the joint between two solids of which one is sunk deep in the other, as a post in
/// a beam: the section of what they share, across an axis. It has no area if they share nothing.
Joint sunk_joint(const Faces& first, const Faces& second);

}  // namespace rubble::cutting
