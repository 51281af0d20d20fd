// A row of eight 1 m cubes along x, about the origin, in pairs and then in halves.
#pragma once

#include "blocks.hpp"

namespace rubble::test {

/// Bond `i` joins pieces `i` and `i + 1`.
inline Collection chunked_row() {
  CollectionData data = boxes(even_cuts({8, 1, 1}, {8, 1, 1})).data();
  data.piece_chunks = {{0, 0, 1, 1, 2, 2, 3, 3}, {0, 0, 0, 0, 1, 1, 1, 1}};
  return must(Collection::create(std::move(data)));
}

}  // namespace rubble::test
