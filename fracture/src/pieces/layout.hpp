// Which vertices and triangles each piece has, before they are given attributes.
#pragma once

#include "pieces/grouping.hpp"
#include "solid/shading.hpp"

namespace rubble::cutting {

/// A few pieces in a row. Its ranges and indices start from 0.
struct Layout {
  struct Vertex {
    uint32_t point, patch;
  };
  struct Face {
    Triangle vertices;
    uint32_t patch;
  };

  std::vector<Piece> pieces;  ///< Complete but for their hulls.
  std::vector<Vertex> vertices;
  std::vector<Face> faces;
};

std::vector<Layout> lay_out(const Solid& solid, const Shading& shading, const Cut& cut,
                            const Shells& shells, const Grouping& grouping, const Job& job);

}  // namespace rubble::cutting
