// Standing loads, through the world. A build without fracturing has no Voronoi pieces.
#if __has_include(<rubble/fracture.hpp>)

#include <rubble/fracture.hpp>

#include "blocks.hpp"
#include "buildings.hpp"
#include "stage.hpp"

namespace rubble::test::standing_test {
namespace {

constexpr Material kConcrete{};
constexpr float kUnitWeight = kConcrete.density * kGravity;  // N/m³
constexpr float kDepth = 0.2f;

Collection fractured(Vec3 size, uint32_t pieces, uint64_t seed = 1) {
  return must(fracture(must(to_mesh(Box{size})), {.pieces = pieces, .seed = seed}));
}

/// The greatest of each stress over all the bonds.
BondState worst_of(const World& world, DestructibleId id) {
  BondState worst;
  for (uint32_t bond = 0; bond < world.broken_bonds(id).size(); ++bond) {
    const BondState state = must(world.bond(id, bond));
    worst.tension = std::max(worst.tension, state.tension);
    worst.compression = std::max(worst.compression, state.compression);
    worst.shear = std::max(worst.shear, state.shear);
    worst.load = std::max(worst.load, state.load);
  }
  return worst;
}

size_t count_overloaded(const World& world, DestructibleId id) {
  size_t count = 0;
  for (uint32_t bond = 0; bond < world.broken_bonds(id).size(); ++bond)
    count += must(world.bond(id, bond)).broken_by == BreakCause::Load;
  return count;
}

/// A beam along x, of which what reaches behind x = 0 is anchored.
DestructibleId add_cantilever(World& world, const Collection& beam, float reach,
                              DestructibleOptions options = {}) {
  options.position = {reach - beam.bounds().high.x, 0, 0};
  must(world.add_field({.effect = Anchor{}, .region = Region::box({2, 2, 9}, {-1.001f, 0, 0})}));
  return must(world.add_destructible(beam, options));
}

/// 2 m of it stand out, in blocks of 0.1 m.
DestructibleId add_short_cantilever(World& world, const DestructibleOptions& options = {}) {
  return add_cantilever(world, boxes(even_cuts({2.1f, kDepth, kDepth}, {21, 2, 2})), 2, options);
}
constexpr float kModulus = kDepth * kDepth * kDepth / 6;  // Of its section; m³.
constexpr float kWeightPerMetre = kUnitWeight * kDepth * kDepth;
constexpr float kShortStress = kWeightPerMetre * 2 * 2 / 2 / kModulus;
/// The force at 1.9 m that breaks it; N.
constexpr float kTipLoad = (kConcrete.tension - kShortStress) * kModulus / 1.9f;

BodyId add_weight(World& world, float force, Vec3 base, Vec3 velocity = {}) {
  constexpr float kEdge = 0.16f;
  return add(world, {.shape = Box{{kEdge, kEdge, kEdge}},
                     .material = {.density = force / (kGravity * kEdge * kEdge * kEdge)},
                     .position = base + Vec3{0, kEdge / 2, 0},
                     .velocity = velocity});
}

Approx near(float value, float share) { return Approx(value).epsilon(share); }

TEST_CASE("The level holds up an anchored slab that lies on it, until it is taken away") {
  const Shape floor = GENERATE(Shape(Plane{}), Shape(Box{{20, 1, 20}}),
                               Shape(TriangleMesh(must(to_mesh(Box{{20, 1, 20}})))));
  World world;
  const float depth = std::holds_alternative<Plane>(floor) ? 0 : 0.5f;
  const BodyId ground =
      add(world, {.shape = floor, .motion = Motion::Static, .position = {0, -0.1f - depth, 0}});
  const Collection slab = fractured({6.3f, kDepth, 1}, 150);
  const DestructibleId lying = add_cantilever(world, slab, 6);
  run(world, 1);
  CHECK(count_broken(world, lying) == 0);
  CHECK(worst_of(world, lying).load < 0.05f);
  must(world.remove(ground));
  run(world, 0.5f);
  CHECK(count_overloaded(world, lying) > 0);
}

TEST_CASE("A cantilever holds at 0.7 of the length that theory gives, and falls at 1.4") {
  const float limit = std::sqrt(kConcrete.tension * kDepth / (3 * kUnitWeight));
  REQUIRE(limit == near(2.9f, 0.01f));
  for (const uint32_t pieces : {50u, 500u, 2000u})
    for (uint64_t seed = 1; seed <= (pieces == 2000 ? 2 : 6); ++seed)
      for (const float factor : {0.7f, 1.4f}) {
        const float width = std::array{0.5f, 0.2f, 1.0f}[seed % 3], reach = factor * limit;
        CAPTURE(pieces, seed, factor);
        World world;
        const Collection beam = fractured({reach + 0.2f, kDepth, width}, pieces, seed);
        const DestructibleId id = add_cantilever(world, beam, reach);
        run(world, 1.5f);
        if (factor < 1) {
          CHECK(count_broken(world, id) == 0);
          // Whole pieces are anchored, so the beam starts where the worst bond is.
          uint32_t worst = 0;
          for (uint32_t bond = 0; bond < beam.bonds().size(); ++bond)
            if (must(world.bond(id, bond)).tension > must(world.bond(id, worst)).tension)
              worst = bond;
          const float arm = beam.bounds().high.x - beam.bonds()[worst].center.x;
          const float theory = 3 * kUnitWeight * arm * arm / kDepth;
          CHECK(arm > 0.7f * reach);
          CHECK(must(world.bond(id, worst)).tension > 0.8f * theory);
          CHECK(must(world.bond(id, worst)).tension < 1.6f * theory);
          continue;
        }
        CHECK(count_overloaded(world, id) > 0);
        float highest = -Bounds::kFar;
        for (uint32_t piece = 0; piece < beam.pieces().size(); ++piece)
          if (beam.pieces()[piece].center.x > 0)
            highest = std::max(highest, must(world.piece(id, piece)).center.y);
        CHECK(highest < -1);
      }
}

TEST_CASE("The stresses of a beam of blocks are those of beam theory") {
  World world;
  const DestructibleId id = add_short_cantilever(world);
  run(world, 0.1f);
  const BondState worst = worst_of(world, id);
  CHECK(worst.tension == near(kShortStress, 0.02f));
  CHECK(worst.compression == near(kShortStress, 0.02f));
  CHECK(worst.load == near(kShortStress / kConcrete.tension, 0.02f));
}

TEST_CASE("A weight breaks a beam at the load that theory gives") {
  for (const float dt : {1.0f / 30, 1.0f / 240})
    for (const float factor : {0.9f, 1.1f}) {
      CAPTURE(dt, factor);
      World world;
      const DestructibleId id = add_short_cantilever(world);
      add_weight(world, factor * kTipLoad, {1.9f, kDepth / 2, 0});
      run(world, 1.5f, dt);
      CHECK((count_overloaded(world, id) > 0) == (factor > 1));
    }
}

TEST_CASE("A weight counts while it sleeps, and not once it is removed") {
  World world;
  const DestructibleId id = add_short_cantilever(world);
  const BodyId first = add_weight(world, 0.6f * kTipLoad, {1.9f, kDepth / 2, 0});
  run(world, 1.5f);
  REQUIRE(state(world, first).sleeping);
  CHECK(worst_of(world, id).tension ==
        near(kShortStress + 0.6f * (kConcrete.tension - kShortStress), 0.03f));

  const bool removed = GENERATE(false, true);
  if (removed) {
    must(world.remove(first));
    run(world, 0.5f);
    CHECK(worst_of(world, id).tension == near(kShortStress, 0.03f));
  }
  add_weight(world, 0.9f * kTipLoad, {1.2f, kDepth / 2, 0});
  run(world, 1);
  CHECK((count_overloaded(world, id) == 0) == removed);
}

TEST_CASE("A blow is no standing load") {
  // Stopping this in a step takes twice the force that breaks the beam.
  World world;
  const DestructibleId id = add_short_cantilever(world);
  run(world, float(GENERATE(1, 2)) * kFrame);
  add_weight(world, 0.8f * kTipLoad, {1.9f, kDepth / 2, 0}, {0, -0.4f, 0});
  run(world, 1.5f);
  CHECK(count_overloaded(world, id) == 0);
}

TEST_CASE("A weight that hangs from a joint loads its piece") {
  for (const float factor : {0.9f, 1.1f}) {
    World world;
    const DestructibleId id =
        add_cantilever(world, boxes(even_cuts({2.2f, kDepth, kDepth}, {11, 1, 1})), 2);
    const BodyId weight = add_weight(world, factor * kTipLoad, {1.9f, -1, 0});
    must(
        world.add_joint({.type = BallJoint{}, .a = {id, 10}, .b = weight, .anchor = {1.9f, 0, 0}}));
    run(world, 1);
    CHECK((count_overloaded(world, id) > 0) == (factor > 1));
  }
}

TEST_CASE("A free beam on two supports breaks at the span that theory gives") {
  const float limit = std::sqrt(4 * kConcrete.tension * kDepth / (3 * kUnitWeight));
  const Motion motion = GENERATE(Motion::Static, Motion::Kinematic, Motion::Dynamic);
  for (const float factor : {0.9f, 1.1f}) {
    CAPTURE(motion, factor);
    const float span = factor * limit;
    World world;
    add_ground(world);
    for (const float side : {-1.0f, 1.0f})
      add(world, {.shape = Box{{0.5f, 0.5f, 0.5f}},
                  .motion = motion,
                  .position = {side * (span / 2 + 0.25f), 0.25f, 0}});
    const DestructibleId id =
        must(world.add_destructible(boxes(even_cuts({span + 0.4f, kDepth, kDepth}, {30, 2, 2})),
                                    {.position = {0, 0.5f + kDepth / 2, 0}}));
    run(world, 1.5f);
    CHECK((count_overloaded(world, id) > 0) == (factor > 1));
    if (factor < 1) CHECK(worst_of(world, id).load == near(factor * factor, 0.05f));
  }
}

TEST_CASE("The ground bears a weight on a long plank where it stands") {
  // Were the plank rigid, its ends would share the load, and bend it with 11 MPa.
  World world;
  add_ground(world);
  const DestructibleId id =
      must(world.add_destructible(fractured({6, 0.1f, 0.4f}, 150), {.position = {0, 0.05f, 0}}));
  add_weight(world, 1e4f, {0, 0.1f, 0});
  run(world, 2);
  CHECK(count_broken(world, id) == 0);
  CHECK(worst_of(world, id).compression > 1e4f);
}

TEST_CASE("Friction is a load") {
  // A post on a slope stays put, and is bent by the part of its weight that is along the slope.
  const float slope = 0.1f;
  World world({.gravity = Vec3{std::sin(slope), -std::cos(slope), 0} * kGravity});
  add_ground(world);
  const DestructibleId id = must(world.add_destructible(
      boxes(even_cuts({0.4f, 1, 0.4f}, {1, 10, 1})), {.position = {0, 0.5f, 0}}));
  run(world, 1.5f);
  CHECK(must(world.bond(id, 0)).shear == near(kUnitWeight * 0.9f * std::sin(slope), 0.05f));
}

TEST_CASE("A cluster in free fall has no stress") {
  World world;
  const DestructibleId id =
      must(world.add_destructible(boxes(even_cuts({20, kDepth, kDepth}, {40, 1, 1}))));
  run(world, 1);
  CHECK(count_broken(world, id) == 0);
  CHECK(worst_of(world, id).load == 0);
}

TEST_CASE("A force field breaks a beam at the load that theory gives") {
  for (const float factor : {0.9f, 1.1f}) {
    World world;
    const DestructibleId id = add_short_cantilever(world);
    must(world.add_field({.effect = Force{Vec3{0, -factor * kTipLoad, 0}},
                          .region = Region::box({0.2f, 1, 1}, {1.9f, 0, 0}),
                          .start = 0.5}));
    run(world, 0.45f);
    CHECK(count_broken(world, id) == 0);
    run(world, 0.55f);
    CHECK((count_overloaded(world, id) > 0) == (factor > 1));
  }
}

TEST_CASE("A piece hangs only by a bond that can bear it") {
  const float least_area = kUnitWeight / kConcrete.tension;  // For 1 m³.
  for (const float factor : {0.9f, 1.1f}) {
    CollectionData data = boxes(even_cuts({1, 2, 1}, {1, 2, 1})).data();
    data.bonds[0].area = factor * least_area;
    data.bonds[0].spread = data.bonds[0].spread * data.bonds[0].area;
    World world;
    const DestructibleId id = must(world.add_destructible(must(Collection::create(data))));
    must(world.add_field({.effect = Anchor{}, .region = Region::sphere(0.1f, {0, 1, 0})}));
    run(world, 0.5f);
    CHECK((must(world.piece(id, 0)).center.y < -1) == (factor < 1));
  }
}

TEST_CASE("A crack pushes but does not pull") {
  // Two rows of two blocks, with a crack between the rows on the left.
  const Collection wall = boxes(even_cuts({2, 2, 1}, {2, 2, 1}));
  const float side = GENERATE(-1.0f, 1.0f);
  World world;
  const DestructibleId id = must(world.add_destructible(wall));
  must(world.add_field({.effect = Anchor{}, .region = Region::box({9, 0.2f, 9}, {0, side, 0})}));
  must(world.damage({.position = {-0.5f, 0, 0}, .radius = 0.1f}));
  run(world, 0.5f);
  REQUIRE(count_broken(world, id) == 1);
  // Standing, each block rests on the one below. Hanging, both pull on one face, from its edge.
  const BondState worst = worst_of(world, id);
  if (side < 0)
    CHECK(worst.compression == near(kUnitWeight, 0.02f));
  else
    CHECK(worst.tension == near(8 * kUnitWeight, 0.02f));
}

TEST_CASE("Damage weakens a bond under its load") {
  for (const float factor : {0.9f, 1.1f}) {
    World world;
    const DestructibleId id = add_short_cantilever(world);
    run(world, 0.2f);
    must(world.damage({.radius = 0.5f, .amount = 1 - kShortStress / kConcrete.tension / factor}));
    run(world, 0.2f);
    CHECK((count_overloaded(world, id) > 0) == (factor > 1));
  }
}

TEST_CASE("No load breaks what is unbreakable, or has damage thresholds") {
  const DestructibleOptions options =
      GENERATE(DestructibleOptions{.zones = {{.strength = kUnbreakable}}},
               DestructibleOptions{.damage_thresholds = {1e9f}});
  World world;
  const DestructibleId id = add_short_cantilever(world, options);
  add_weight(world, 3 * kTipLoad, {1.9f, kDepth / 2, 0});
  run(world, 1);
  CHECK(count_broken(world, id) == 0);
}

/// Lets it stand for a second, then removes the middle of the columns at x = 0 and lets it fall.
void check_collapse(World& world, DestructibleId slab, std::span<const DestructibleId> parts) {
  const Building building;
  run(world, 1);
  for (const DestructibleId part : parts) CHECK(count_broken(world, part) == 0);
  CHECK(worst_of(world, slab).load > 0.01f);
  const std::vector<PieceState> before = pieces_of(world, slab);

  must(world.add_field({.effect = Kill{},
                        .region = Region::box({1, 2.2f, 20}, {0, 1.3f, 0}),
                        .end = world.time() + 0.05}));
  run(world, 5);
  const std::vector<PieceState> after = pieces_of(world, slab);
  for (size_t piece = 0; piece < after.size(); ++piece) {
    // The far edge may be left leaning on its columns.
    if (before[piece].center.y < 2.8f || before[piece].center.x > 1) continue;
    CHECK(after[piece].center.y < 0.7f * building.height);
    CHECK(!after[piece].fixed);
  }
}

TEST_CASE("A slab on four columns stands, and comes down without two of them") {
  const uint32_t pieces = GENERATE(60u, 300u);
  const uint64_t seed = GENERATE(1u, 2u);
  const Building building;
  const Collection whole = building.fractured(pieces, seed);
  for (const bool anchored : {true, false}) {
    CAPTURE(pieces, seed, anchored);
    World world;
    add_ground(world);
    const DestructibleId id = must(world.add_destructible(whole));
    if (anchored) must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
    check_collapse(world, id, {&id, 1});
  }
}

TEST_CASE("So does a slab that only rests on its columns") {
  const bool anchored = GENERATE(true, false);
  CAPTURE(anchored);
  World world;
  add_ground(world);
  if (anchored) must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
  std::vector parts{must(world.add_destructible(fractured({3.6f, 0.25f, 3.6f}, 150),
                                                {.position = {1.5f, 3.125f, 1.5f}}))};
  const Collection column = fractured({0.4f, 3, 0.4f}, 25);
  for (const float x : {0.0f, 3.0f})
    for (const float z : {0.0f, 3.0f})
      parts.push_back(must(world.add_destructible(column, {.position = {x, 1.5f, z}})));
  check_collapse(world, parts[0], parts);
}

TEST_CASE("Like instances share one solution, and others take their turns") {
  const Collection wall = boxes(even_cuts({4, 3, 0.2f}, {20, 15, 1}));
  for (const bool alike : {true, false}) {
    World world;
    must(world.add_field({.effect = Anchor{}, .region = Region::below(-1.45f)}));
    std::vector<DestructibleId> walls;
    for (int i = 0; i < 100; ++i) {
      const Material material{.density = 2400 + (alike ? 0 : float(i))};
      walls.push_back(
          must(world.add_destructible(wall, {.material = material, .position = {0, 0, float(i)}})));
    }
    const auto is_solved = [&](DestructibleId id) { return worst_of(world, id).load > 0; };
    run(world, 4 * kFrame);
    CHECK(std::ranges::all_of(walls, is_solved) == alike);
    run(world, 2);
    CHECK(std::ranges::all_of(walls, is_solved));
  }
}

TEST_CASE("A collapse is the same for any number of threads") {
  const Collection beam = fractured({5, kDepth, 0.5f}, 300);
  const auto hash_with = [&](int threads) {
    World world({.executor = make_executor(threads)});
    add(world, {.shape = Plane{}, .motion = Motion::Static, .position = {0, -0.5f, 0}});
    const DestructibleId id = add_cantilever(world, beam, 4.8f);
    run(world, 1);
    CHECK(count_overloaded(world, id) > 0);
    return world.state_hash();
  };
  CHECK(hash_with(1) == hash_with(3));
}

}  // namespace
}  // namespace rubble::test::standing_test

#endif
