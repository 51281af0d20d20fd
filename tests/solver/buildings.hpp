// Slabs on columns.
#pragma once

#include <rubble/fracture.hpp>
#include <rubble/shape.hpp>

#include "support/catch.hpp"

namespace rubble::test {

/// It stands on y = 0, with its first column on the y axis.
struct Building {
  int bays = 1, storeys = 1;
  float span = 3, height = 3, column = 0.4f, slab = 0.25f;  ///< m

  float width() const { return float(bays) * span; }

  Collection fractured(uint32_t pieces, uint64_t seed) const {
    Mesh mesh;
    const auto add_box = [&](Vec3 size, Vec3 center) {
      const Mesh box = must(to_mesh(Box{size}));
      const auto first = uint32_t(mesh.positions.size());
      for (const Vec3 position : box.positions) mesh.positions.push_back(position + center);
      for (const Triangle& t : box.triangles)
        mesh.triangles.push_back({t[0] + first, t[1] + first, t[2] + first});
    };
    const float top = float(storeys) * height, side = width() + 1.5f * column;
    for (int x = 0; x <= bays; ++x)
      for (int z = 0; z <= bays; ++z)
        add_box({column, top, column}, {float(x) * span, top / 2, float(z) * span});
    for (int storey = 1; storey <= storeys; ++storey)
      add_box({side, slab, side}, {width() / 2, float(storey) * height, width() / 2});
    return must(fracture(mesh, {.pieces = pieces, .seed = seed}));
  }
};

}  // namespace rubble::test
