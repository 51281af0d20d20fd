// Collections built from boxes, which need no fracturing.
#pragma once

#include <array>
#include <rubble/collection.hpp>
#include <vector>

#include "support/catch.hpp"

namespace rubble::test {

/// Where a block is cut along each axis, from face to face.
using Cuts = std::array<std::vector<float>, 3>;

inline Cuts even_cuts(Vec3 size, std::array<int, 3> counts) {
  Cuts cuts;
  for (int axis = 0; axis < 3; ++axis)
    for (int i = 0; i <= counts[axis]; ++i)
      cuts[axis].push_back(size[axis] * (float(i) / float(counts[axis]) - 0.5f));
  return cuts;
}

inline Collection boxes(const Cuts& cuts) {
  const std::array<size_t, 3> counts{cuts[0].size() - 1, cuts[1].size() - 1, cuts[2].size() - 1};
  const std::array<size_t, 3> strides{1, counts[0], counts[0] * counts[1]};
  CollectionData data;
  for (uint32_t id = 0; id < strides[2] * counts[2]; ++id) {
    Vec3 center, size;
    for (int axis = 0; axis < 3; ++axis) {
      const size_t i = id / strides[axis] % counts[axis];
      center[axis] = (cuts[axis][i] + cuts[axis][i + 1]) / 2;
      size[axis] = cuts[axis][i + 1] - cuts[axis][i];
    }
    const Vec3 moments = multiply(size, size) / 12;
    const float volume = size.x * size.y * size.z;
    const Vec3 gyration{moments.y + moments.z, moments.z + moments.x, moments.x + moments.y};
    data.pieces.push_back({center, volume, Mat3::diagonal(gyration), {}, {}, {id, 1}});
    data.hulls.push_back({{8 * id, 8}});
    for (int c = 0; c < 8; ++c)
      data.hull_points.push_back(
          multiply(size, {c & 1 ? 0.5f : -0.5f, c & 2 ? 0.5f : -0.5f, c & 4 ? 0.5f : -0.5f}));
    for (int axis = 0; axis < 3; ++axis) {
      if (id / strides[axis] % counts[axis] + 1 == counts[axis]) continue;
      Vec3 normal, spread = moments;
      normal[axis] = 1;
      spread[axis] = 0;
      data.bonds.push_back({{id, uint32_t(id + strides[axis])},
                            volume / size[axis],
                            center + normal * (size[axis] / 2),
                            normal,
                            Mat3::diagonal(spread)});
    }
  }
  return must(Collection::create(std::move(data)));
}

}  // namespace rubble::test
