// Replaces some pieces of a collection by their fragments.
#pragma once

#include <functional>
#include <rubble/fracture.hpp>

#include "job.hpp"

namespace rubble::cutting {

/// Cuts the mesh of the piece with this id, in the piece's frame. The result's triangles must keep
/// the mesh's part numbers, and only new faces may be marked as interior.
using PieceCutter = std::function<Result<CollectionData>(const Mesh& mesh, uint32_t piece,
                                                         const Job& job, FractureReport& report)>;

struct Subdivided {
  CollectionData data;
  std::vector<uint32_t> parents;  ///< For each piece, the one that it was, or was part of.
};

/// A chosen piece's largest fragment takes its id, and the others follow all the old pieces. Each
/// lies in its parent's chunks. The chosen ids must be distinct. Unless `interior` has a colour or
/// texture, new faces look as the old ones do. Adds to the report's counts and warnings.
Result<Subdivided> subdivide(const CollectionData& data, std::span<const uint32_t> chosen,
                             const PieceCutter& cutter, const Interior& interior, const Job& job,
                             FractureReport& report);

}  // namespace rubble::cutting
