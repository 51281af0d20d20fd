// Which vertices and triangles each piece has, before they are given attributes.
#pragma once

#include "pieces/grouping.hpp"
#include "solid/shading.hpp"

namespace rubble::cutting {

/// One piece. Its ranges and indices start from 0.
struct Layout {
  struct Vertex {
    uint32_t point, patch;
  };
  struct Face {
    Triangle vertices;
    uint32_t patch;
  };

  uint32_t id = 0;
  Piece piece;  ///< Complete but for its hulls.
  std::vector<Vertex> vertices;
  std::vector<Face> faces;
};

/// In the order of their cells, in which neighbours find what they share in the processor's cache.
std::vector<Layout> lay_out(const Solid& solid, const Shading& shading, const Cut& cut,
                            const Shells& shells, const Grouping& grouping, const Job& job);

}  // namespace rubble::cutting
