#include "bond_checks.hpp"

namespace rubble::test::levels_test {
namespace {

struct Chunk {
  double volume = 0;
  Bounds centers;
};

std::vector<Chunk> chunks_of(const Collection& collection, uint32_t level) {
  std::vector<Chunk> chunks(collection.chunk_count(level));
  for (uint32_t i = 0; i < collection.pieces().size(); ++i) {
    Chunk& chunk = chunks[collection.chunk_of(i, level)];
    chunk.volume += collection.pieces()[i].volume;
    chunk.centers.add(collection.pieces()[i].center);
  }
  return chunks;
}

void check_even(const Collection& collection, uint32_t level, double share) {
  const double mean = collection.volume() / collection.chunk_count(level);
  for (const Chunk& chunk : chunks_of(collection, level))
    CHECK(chunk.volume == Approx(mean).margin(share * mean));
}

TEST_CASE("a lattice's levels are its octants") {
  const Collection collection =
      must(fracture(full_block(8).mesh(), {.sites = lattice({0.5, 0.5, 0.5}, 1, 8), .levels = 3}));
  REQUIRE(collection.level_count() == 3);
  for (const uint32_t level : {1, 2}) {
    const auto side = float(1 << level);
    for (const Chunk& chunk : chunks_of(collection, level)) {
      CHECK(chunk.volume == Approx(side * side * side));
      CHECK(length(chunk.centers.size() - Vec3{1, 1, 1} * (side - 1)) < 1e-4f);
    }
  }
}

TEST_CASE("chunks are connected, compact and even") {
  const Blocks comb({9, 6, 1}, [](int x, int y, int) { return y == 0 || x % 2 == 0; });
  for (const Mesh& mesh : {box({}, {4, 3, 0.3f}), torus(), hollow_block().mesh(), comb.mesh()}) {
    const Collection collection = must(fracture(mesh, {.pieces = 1000, .levels = 3}));
    REQUIRE(collection.level_count() == 3);
    CHECK(collection.chunk_count(2) == 10);
    CHECK(collection.chunk_count(1) == Approx(100).margin(10));
    check_chunks_connected(collection);
    check_even(collection, 2, 0.3);
    check_even(collection, 1, 0.3);
    const double cube_side = std::cbrt(collection.volume() / 100);
    for (const Chunk& chunk : chunks_of(collection, 1))
      CHECK(length(chunk.centers.size()) < 3 * cube_side);
  }
}

TEST_CASE("levels change nothing else, on any number of threads") {
  const Collection three = must(fracture(torus(), {.pieces = 200, .levels = 3}));
  CHECK(
      three.data() ==
      must(fracture(torus(), {.pieces = 200, .levels = 3}, {.executor = make_executor(3)})).data());
  CollectionData flat = three.data();
  flat.piece_chunks.clear();
  CHECK(flat == must(fracture(torus(), {.pieces = 200})).data());
}

TEST_CASE("solids that are apart share no chunk") {
  const Mesh mesh =
      together({box({}, {2, 2, 2}), box({2, 0, 0}, {1, 1, 1}), box({-2, 0, 0}, {1, 1, 1})});
  check_chunks_connected(must(fracture(mesh, {.pieces = 80, .levels = 4})));
}

TEST_CASE("there may be more levels than the pieces can fill") {
  for (const uint32_t pieces : {1, 2, 5}) {
    const Collection collection = must(fracture(torus(), {.pieces = pieces, .levels = 16}));
    CHECK(collection.level_count() == 16);
    check_chunks_connected(collection);
  }
  check_error(fracture(torus(), {.levels = 0}), "levels must be from 1 to 16, not 0");
  check_error(fracture(torus(), {.levels = 17}), "levels must be from 1 to 16, not 17");
}

}  // namespace
}  // namespace rubble::test::levels_test
