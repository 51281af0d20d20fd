// Giving collections that are to be joined the same arrays, with the same meanings.
#pragma once

#include <rubble/collection.hpp>
#include <span>
#include <vector>

namespace rubble::joining {

/// Fills in each attribute that a source lacks and another has. The sources' triangles then index
/// the materials and parts of the result, which has those and the textures, each once, and no more.
Mesh share_attributes(std::span<CollectionData> sources);

/// The sources' extras, end to end, with zeros for a source that lacks one. Of an array that has no
/// row for each of something, the first is kept.
Result<std::vector<Array>> joined_extras(std::span<const CollectionData> sources);

/// Gives the extras rows of zeros for the bonds that were added since.
void pad_bond_extras(CollectionData& data);

}  // namespace rubble::joining
