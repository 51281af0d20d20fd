#include "collection/box_tree.hpp"

#include "core/random.hpp"
#include "support/catch.hpp"

namespace rubble::test::box_tree_test {
namespace {

using cutting::BoxTree;
using cutting::Extent;
using Pairs = std::vector<std::pair<uint32_t, uint32_t>>;

/// Of many sizes, crowded toward the origin, and some of them twice.
std::vector<Extent> uneven_boxes(uint32_t count, Random& random) {
  std::vector<Extent> boxes;
  while (boxes.size() < count) {
    const double scale = 1.0 / double(1U << random.below(12));
    const Vec3d center = Vec3d(random.in_cube()) * scale;
    boxes.resize(boxes.size() + 1 + random.below(2),
                 Extent{center, center}.grown(0.3 * scale * random.unit()));
  }
  boxes.resize(count);
  return boxes;
}

TEST_CASE("a box tree finds what trying every box finds") {
  Random random(1);
  for (const uint32_t count : {0, 1, 7, 400}) {
    const std::vector<Extent> boxes = uneven_boxes(count, random);
    const BoxTree tree(boxes);
    Pairs overlapping, paired, queried;
    for (uint32_t a = 0; a < count; ++a) {
      for (uint32_t b = a + 1; b < count; ++b)
        if (boxes[a].overlaps(boxes[b])) overlapping.emplace_back(a, b);
      tree.for_each_in(boxes[a], [&](uint32_t b) {
        if (a < b) queried.emplace_back(a, b);
      });
    }
    for (uint32_t batch = 0; batch < tree.batch_count(); ++batch)
      tree.for_each_pair(batch, [&](uint32_t a, uint32_t b) { paired.emplace_back(a, b); });
    std::sort(paired.begin(), paired.end());
    std::sort(queried.begin(), queried.end());
    CHECK((paired == overlapping));
    CHECK((queried == overlapping));

    for (int trial = 0; trial < 20; ++trial) {
      const Vec3d point(random.in_cube());
      const auto distance = [&](uint32_t i) { return length_squared(boxes[i].center() - point); };
      double least = Extent::kFar, found = Extent::kFar;
      for (uint32_t i = 0; i < count; ++i) least = std::min(least, distance(i));
      tree.search_near(point, found, [&](uint32_t i) { found = std::min(found, distance(i)); });
      CHECK(found == least);
    }
  }
}

}  // namespace
}  // namespace rubble::test::box_tree_test
