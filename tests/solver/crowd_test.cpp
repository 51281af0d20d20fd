// Heaps that are large enough for their pairs to be sorted and their contacts solved in regions.
#include <map>

#include "ordinary_bodies.hpp"
#include "stage.hpp"

namespace rubble::dynamics::crowd_test {
namespace {

using namespace test;

/// Rocks in a tight block, with a slab on top and a paddle that sweeps through them.
std::vector<BodyOptions> crowd() {
  constexpr int kSide = 14, kLayers = 7;
  std::vector<BodyOptions> bodies{
      {.shape = Plane{}, .motion = Motion::Static},
      {.shape = Box{{3, 0.2f, 3}}, .position = {2, 2.2f, 2}, .velocity = {0, -2, 0}},
      {.shape = Box{{0.2f, 1, 3}},
       .motion = Motion::Kinematic,
       .position = {-0.3f, 0.6f, 2},
       .velocity = {2, 0, 0}}};
  Random random(1);
  for (int x = 0; x < kSide; ++x)
    for (int y = 0; y < kLayers; ++y)
      for (int z = 0; z < kSide; ++z)
        bodies.push_back({.shape = random_rock(random, 0.2f),
                          .position = Vec3{float(x), float(y) + 0.7f, float(z)} * 0.28f,
                          .velocity = random.in_cube() - Vec3{0, float(y) / 2, 0}});
  return bodies;
}

/// Steps the crowd, and calls `look` when each step's contacts have been found.
template <class Look>
void watch_crowd(const Look& look) {
  Dynamics dynamics({});
  OrdinaryBodies ordinary(dynamics);
  dynamics.context.dt = kFrame;
  for (const BodyOptions& body : crowd()) must(ordinary.add(body));
  for (int step = 0; step < 20; ++step) {
    dynamics.apply_gravity();
    dynamics.update_bounds();
    dynamics.find_pairs();
    dynamics.find_contacts();
    look(dynamics);
    dynamics.color_contacts();
    dynamics.solve();
  }
}

TEST_CASE("a crowd's contacts are each solved once, and never two of a body at the same time") {
  uint32_t depth = 0, shared = 0, clashes = 0;
  watch_crowd([&](const Dynamics& dynamics) {
    ContactGraph graph;
    graph.build(dynamics.bodies, dynamics.contacts, dynamics.ties);
    depth = std::max(depth, graph.regions.depth());
    shared += uint32_t(graph.shared.size());

    std::vector<uint32_t> solved, expected;
    std::map<std::pair<size_t, uint32_t>, uint32_t> owners;  // The group, for a tier and a slot.
    for (uint32_t group = 0; group < graph.groups.size(); ++group) {
      for (const Range color : graph.groups[group].colors.of(graph.colors)) {
        std::set<uint32_t> in_color;
        for (const Batch& batch : std::span(graph.batches).subspan(color.first, color.count)) {
          for (uint32_t lane = 0; lane < batch.size; ++lane) {
            solved.push_back(batch.pairs[lane]);
            for (const uint32_t slot : {batch.a[lane], batch.b[lane]}) {
              if (slot < graph.first_dynamic) continue;
              clashes += !in_color.insert(slot).second;
              clashes +=
                  owners.insert({{std::bit_width(group), slot}, group}).first->second != group;
            }
          }
        }
      }
    }
    for (const Contact& contact : dynamics.contacts) expected.push_back(contact.pair);
    std::ranges::sort(solved);
    CHECK((solved == expected));
  });
  CHECK(clashes == 0);
  CHECK(depth >= 2);
  CHECK(shared > 0);
}

TEST_CASE("a crowd's pairs are each kept once, with their own patches, however they are moved") {
  size_t most = 0, doubled = 0, missing = 0, astray = 0;
  watch_crowd([&](const Dynamics& dynamics) {
    const Colliders& colliders = dynamics.colliders;
    most = std::max(most, dynamics.pairs.size());
    std::set<std::pair<uint32_t, uint32_t>> rows;
    for (const Pair& pair : dynamics.pairs.pairs)
      doubled += !rows.insert(std::minmax(pair.a, pair.b)).second;
    for (uint32_t a = 0; a < colliders.state.size(); a += 16)
      for (uint32_t b = 0; b < a; ++b)
        missing += may_meet(a, b, colliders) && can_collide(a, b, dynamics.bodies) &&
                   !rows.contains({b, a});
    for (const Contact& contact : dynamics.contacts)
      astray += dynamics.pairs.patches[contact.pair].tangent !=
                across(dynamics.pairs.pairs[contact.pair].normal);
  });
  CHECK(most > 10000);
  CHECK(doubled == 0);
  CHECK(missing == 0);
  CHECK(astray == 0);
}

TEST_CASE("a crowd gives the same bits for any threads and lanes") {
  const std::vector<BodyOptions> bodies = crowd();
  const auto hash_with = [&](const WorldOptions& options) {
    World world(options);
    for (const BodyOptions& body : bodies) add(world, body);
    run(world, 0.25f);
    return world.state_hash();
  };
  const uint64_t expected = hash_with({});
  int threads = 2;
  for (const Simd simd : every_simd())
    CHECK(hash_with({.executor = make_executor(threads++), .simd = simd}) == expected);
}

}  // namespace
}  // namespace rubble::dynamics::crowd_test
