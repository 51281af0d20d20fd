// Faces over one list of vertices, as PLY and OFF store them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "draft.hpp"

namespace rubble::importing {

struct Faces {
  std::vector<uint32_t> sizes;
  std::vector<uint32_t> corners;    ///< Of one face after another; all within the mesh's vertices.
  std::vector<Vec2> uvs;            ///< For each corner, or empty.
  std::vector<Color> colors;        ///< For each face, or empty. The vertices' own come first.
  std::vector<uint32_t> materials;  ///< For each face, or empty.
};

/// Adds their triangles to a draft that has only vertices.
void add_faces(const Faces& faces, Draft& draft);

/// sRGB and alpha, from 0 to 1 or from 0 to 255. A negative value stands for the greatest.
using RawColor = std::array<float, 4>;
constexpr float kOpaque = -1;
constexpr RawColor kNoColor{-1, -1, -1, -1};

/// Tells the scale from the greatest value.
std::vector<Color> to_colors(const std::vector<RawColor>& colors);

/// The message for an index out of range.
std::string no_such_vertex(int64_t index, int64_t count);

}  // namespace rubble::importing
