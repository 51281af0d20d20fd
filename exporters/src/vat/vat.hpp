// Vertex animation textures.
#pragma once

#include <cstdint>

#include "job.hpp"
#include "output.hpp"

namespace rubble::exporting {

struct ImageSize {
  uint32_t width = 0, height = 0;
};

/// For a texel of each track in each frame. Throws if no common texture holds that many.
ImageSize vat_size(uint64_t tracks, uint64_t frames);

/// A .glb with one mesh, and beside it two textures, their description and a shader.
void write_vat(const Job& job, Output& output);

}  // namespace rubble::exporting
