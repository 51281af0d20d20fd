#pragma once

#include <rubble/collection.hpp>

#include "collection/lists.hpp"

namespace rubble::cutting {

/// For each row of a subdivided collection, the row that it came from; kNone for a new one.
struct Origins {
  std::vector<uint32_t> vertices, triangles, pieces, bonds, hulls;
};

/// The extras, with each row taken from its origin. New rows are zero.
std::vector<Array> inherit_extras(const std::vector<Array>& extras, const Origins& origins);

}  // namespace rubble::cutting
