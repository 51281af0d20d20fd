// The spatial indexes, against brute force and each other.

#include "blocks.hpp"
#include "collision/aabb_tree.hpp"
#include "collision/spatial/box_index.hpp"
#include "collision/spatial/loose_tree.hpp"
#include "stage.hpp"

namespace rubble::collision::spatial::index_test {
namespace {

using namespace test;

constexpr SpatialIndex kKinds[] = {SpatialIndex::Tree, SpatialIndex::Grid, SpatialIndex::Hybrid};

Bounds cube(Vec3 center, float half) { return Bounds{center, center}.grown(half); }

using Scatter = Bounds (*)(Random&);

Bounds even(Random& random) { return cube(random.in_cube() * 10, 0.2f + 0.2f * random.unit()); }
/// Chips, a few huge boxes, and a few that are far away.
Bounds mixed(Random& random) {
  const uint32_t kind = random.below(100);
  if (kind == 0) return cube(random.in_cube() * 100, float(random.between(1, 200)));
  if (kind == 1) return cube(random.in_cube() * 1e9f, 1);
  return cube(random.in_cube() * 2, float(random.between(0, 0.05)));
}
/// Flat tiles that share edges and centres.
Bounds tiles(Random& random) {
  const Vec3 corner{float(random.below(60)) - 30, 0, float(random.below(60)) - 30};
  return {corner, corner + Vec3{1, 0, 1}};
}
/// Where floats are 64 m apart.
Bounds distant(Random& random) {
  return cube(Vec3{1e9f, 0, -1e9f} + random.in_cube() * 2000, float(random.between(1, 60)));
}
Bounds one_point(Random&) { return cube({1, 2, 3}, 0); }

constexpr Scatter kScatters[] = {even, mixed, tiles, distant, one_point};

/// Asks about a box, a short sweep and a long ray. Returns how many ids that found.
template <class Index>
size_t check_queries(const Index& index, Boxes boxes, Scatter scatter, Random& random) {
  size_t total = 0;
  const auto check = [&](const auto& query, const auto& passes) {
    std::vector<uint32_t> found{7}, expected{7};
    index.query(query, found);
    std::sort(found.begin() + 1, found.end());
    for (uint32_t id = 0; id < boxes.size(); ++id)
      if (!boxes[id].empty() && passes(boxes[id])) expected.push_back(id);
    REQUIRE(found == expected);
    total += found.size() - 1;
  };
  const Bounds box = scatter(random).grown(random.below(10) == 0 ? 8 : 0);
  check(box, [&](const Bounds& other) { return box.overlaps(other); });

  // The ray grazes a corner of some box, perhaps along an axis.
  const Bounds& target = boxes[random.below(uint32_t(boxes.size()))];
  Vec3 heading = random.direction();
  for (uint32_t flat = random.below(3); flat > 0; --flat) heading[int(random.below(3))] = 0;
  const Vec3 from = (target.empty() ? box : target).high - heading * (random.below(2) ? 5 : 1e5f);
  for (const SweptBox& sweep :
       {SweptBox{box, scatter(random).low - box.low}, SweptBox{{from, from}, heading * 1e7f}})
    check(sweep, [&](const Bounds& other) { return sweep.entry(other).has_value(); });
  return total;
}

TEST_CASE("a static hierarchy finds the boxes that a search of all of them does") {
  Random random(1);
  for (const Simd simd : every_simd()) {
    for (const Scatter scatter : kScatters) {
      size_t total = 0;
      for (const size_t count : {1, 16, 17, 257, 5000}) {
        std::vector<Bounds> boxes(count);
        for (Bounds& box : boxes) box = scatter(random);
        const AabbTree tree(simd, boxes);
        for (int i = 0; i < 20; ++i) total += check_queries(tree, boxes, scatter, random);
      }
      CHECK(total > 100);
    }
  }
  std::vector<uint32_t> found;
  AabbTree(Simd::Portable, {}).query(cube({}, Bounds::kFar), found);
  CHECK(found.empty());
}

TEST_CASE("each index finds the boxes that a search of all of them does, even in mid-rebuild") {
  constexpr uint32_t kIds = 5000;
  const std::vector<Simd> simds = every_simd();
  for (const SpatialIndex kind : kKinds) {
    for (size_t seed = 0; seed < std::size(kScatters); ++seed) {
      CAPTURE(kind, seed);
      Random random(seed);
      BoxIndex index(kind, simds[seed % simds.size()]);
      std::vector<Bounds> boxes(kIds);
      size_t total = 0, in_rebuild = 0, rebuilds = 0;
      for (int round = 0; round < 300; ++round) {
        // Half way through, the boxes start to turn into another sort.
        const Scatter scatter = kScatters[(seed + round / 150) % std::size(kScatters)];
        for (uint32_t edits = round % 50 == 0 ? kIds : random.below(80); edits > 0; --edits) {
          const uint32_t id = random.below(kIds), action = random.below(5);
          const Vec3 nudge = random.in_cube() * 0.1f;
          if (action == 0) {
            index.remove(id);
            boxes[id] = {};
          } else if (action == 1 || boxes[id].empty()) {
            index.set(id, boxes[id] = scatter(random));
          } else {
            index.set(id, boxes[id] = {boxes[id].low + nudge, boxes[id].high + nudge});
          }
        }
        const bool was_rebuilding = index.is_rebuilding();
        index.tidy();
        in_rebuild += index.is_rebuilding();
        rebuilds += was_rebuilding && !index.is_rebuilding();
        total += check_queries(index, boxes, scatter, random);
      }
      CHECK(total > 1000);
      CHECK(in_rebuild > 3);
      CHECK(rebuilds > 1);
    }
  }
}

TEST_CASE("the work of a step is bounded by its changes, however many boxes there are") {
  constexpr uint32_t kCount = 100000, kMoves = 100;
  // Each move is a removal and an insertion.
  constexpr size_t kSlice = BoxIndex::kLeastWork + 2 * kMoves * BoxIndex::kWorkPerChange;
  for (const SpatialIndex kind : kKinds) {
    CAPTURE(kind);
    Random random(2);
    BoxIndex index(kind, Simd::Portable);
    for (uint32_t id = 0; id < kCount; ++id) index.set(id, cube(random.in_cube() * 50, 0.5f));
    index.tidy();
    size_t most = 0, total = 0, rebuilds = 0;
    for (int step = 0; step < 1500 && rebuilds < 2; ++step) {
      for (uint32_t i = 0; i < kMoves; ++i) {
        const uint32_t id = random.below(kCount);
        index.remove(id);
        index.set(id, cube(random.in_cube() * 50, 0.5f));
      }
      const bool was_rebuilding = index.is_rebuilding();
      const size_t work = index.tidy();
      rebuilds += was_rebuilding && !index.is_rebuilding();
      most = std::max(most, work);
      total += work;
    }
    CHECK(rebuilds == 2);
    CHECK(most < 2 * kSlice);  // The rest is for taking in the ids that were inserted.
    CHECK(total > 20 * most);
  }
}

TEST_CASE("an index that is left alone comes to cost nothing") {
  for (const SpatialIndex kind : kKinds) {
    Random random(3);
    BoxIndex index(kind, Simd::Portable);
    for (uint32_t id = 0; id < 5000; ++id) index.set(id, mixed(random));
    for (int step = 0; step < 50; ++step) index.tidy();
    CHECK(index.tidy() == 0);
  }
}

TEST_CASE("a burst of chips among buildings is taken in with work in proportion to its size") {
  for (const SpatialIndex kind : kKinds) {
    for (const uint32_t chips : {2000, 32000}) {
      CAPTURE(kind, chips);
      Random random(4);
      BoxIndex index(kind, Simd::Portable);
      for (uint32_t id = 0; id < 100; ++id) index.set(id, cube(random.in_cube() * 200, 10));
      for (int step = 0; step < 3; ++step) index.tidy();
      for (uint32_t i = 0; i < chips; ++i) index.set(100 + i, cube(random.in_cube() * 5, 0.05f));
      CHECK(index.tidy() < 100 * chips);
    }
  }
}

size_t count_visits(std::span<const BoxNode> nodes, uint32_t index, Vec3 point) {
  const BoxNode& node = nodes[index];
  size_t visits = 1;
  for (uint32_t i = 0; i < BoxNode::kWidth; ++i) {
    bool inside = !(node.children[i] & BoxNode::kItem);
    for (int axis = 0; axis < 3; ++axis)
      inside &= node.low[axis][i] <= point[axis] && point[axis] <= node.high[axis][i];
    if (inside) visits += count_visits(nodes, node.children[i], point);
  }
  return visits;
}

// A grid's bucket is one node, and what does not fit in it goes to such a tree.
TEST_CASE("a query among a burst of chips visits few nodes, before any rebuild") {
  Random random(4);
  LooseTree tree(Simd::Portable);
  std::vector<Bounds> boxes;
  Work work;
  const auto burst = [&](int count, float spread, float half) {
    for (int i = 0; i < count; ++i) {
      boxes.push_back(cube(random.in_cube() * spread, half));
      tree.set(uint32_t(boxes.size() - 1), boxes.back());
    }
    tree.flush(boxes, work);
  };
  burst(1000, 200, 10);
  burst(20000, 5, 0.05f);
  size_t most = 0;
  for (size_t id = 1000; id < boxes.size(); id += 20)
    most = std::max(most, count_visits(tree.nodes(), 0, boxes[id].center()));
  CHECK(most >= 4);
  CHECK(most < 30);
}

uint64_t hash_of_pile(SpatialIndex kind) {
  Random random(5);
  World world({.executor = make_executor(2), .broad_phase = kind});
  add_ground(world);
  std::vector<BodyId> bodies;
  for (int i = 0; i < 1300; ++i) {
    const int row = i / 20 % 20, layer = i / 400;
    bodies.push_back(add(world, {.shape = random_rock(random, i % 3 ? 0.15f : 0.05f),
                                 .position = Vec3{float(i % 20), 0.5f + layer, float(row)} * 0.3f,
                                 .velocity = random.in_cube() * (i % 100 ? 1 : 100)}));
  }
  add(world, {.shape = Box{{4, 0.1f, 4}}, .position = {3, 1.3f, 3}});
  run(world, 0.5f);
  for (size_t i = 0; i < bodies.size(); i += 9) must(world.remove(bodies[i]));
  run(world, 0.3f);
  REQUIRE(world.stats().contacts > 1000);
  return world.state_hash();
}

uint64_t hash_of_shot_wall(SpatialIndex kind) {
  World world({.broad_phase = kind});
  add_ground(world);
  const DestructibleId wall = must(
      world.add_destructible(boxes(even_cuts({3, 2, 0.3f}, {24, 16, 3})), {.position = {0, 1, 0}}));
  add(world, {.shape = Sphere{0.4f}, .position = {0, 1, -1}, .velocity = {0, 0, 80}});
  run(world, 0.6f);
  REQUIRE(count_clusters(world, wall) > 50);
  return world.state_hash();
}

TEST_CASE("the three indexes give the same bits") {
  for (const auto hash_of : {hash_of_pile, hash_of_shot_wall}) {
    const uint64_t expected = hash_of(SpatialIndex::Tree);
    CHECK(hash_of(SpatialIndex::Grid) == expected);
    CHECK(hash_of(SpatialIndex::Hybrid) == expected);
  }
}

}  // namespace
}  // namespace rubble::collision::spatial::index_test
