// One piece on its way through the cutter and back.
#pragma once

#include "collection/origins.hpp"

namespace rubble::cutting {

/// A piece's surface in its own frame, with no materials. Each triangle's part number is its row in
/// the collection, and so tells where the fragments' triangles came from.
Mesh traceable_mesh(const CollectionData& data, uint32_t piece);

/// How new cut faces look in the collection.
struct CutMaterial {
  uint32_t index = 0;
  float uv_scale = 1;
};

/// Turns the fragments of such a mesh into pieces that can be appended to the collection, and
/// returns the origins of their vertices and triangles.
Origins adopt(CollectionData& fragments, const CollectionData& data, uint32_t piece,
              CutMaterial material);

}  // namespace rubble::cutting
