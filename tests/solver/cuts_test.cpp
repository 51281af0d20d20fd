// Pieces that are cut at run time, through the world. A build without fracturing has no surfaces.
#if __has_include(<rubble/fracture.hpp>)

#include <rubble/cache.hpp>
#include <rubble/fracture.hpp>

#include "clusters/destructibles.hpp"
#include "collection/cache_writer.hpp"
#include "stage.hpp"
#include "support/files.hpp"

namespace rubble::test::cuts_test {
namespace {

const Vec3 kPane{1.2f, 1, 0.006f};

Collection block(Vec3 size, uint32_t pieces = 1) {
  return must(fracture(must(to_mesh(Box{size})), {.pieces = pieces}));
}

DestructibleOptions glass(Vec3 position = {}) {
  return {.material = materials::glass, .position = position, .cutting = {.pieces = 60}};
}

/// Holds the bottom and the top of a pane at the origin.
std::array<FieldId, 2> add_frame(World& world) {
  const auto edge = [&](float y) {
    return must(
        world.add_field({.effect = Anchor{}, .region = Region::box({2, 0.04f, 1}, {0, y, 0})}));
  };
  return {edge(-0.5f), edge(0.5f)};
}

/// A steel ball of 2 kg, toward a point of the plane z = 0.
BodyId shoot(World& world, Vec3 at, float speed, float radius = 0.04f) {
  return add(world, {.shape = Sphere{radius},
                     .material = {.density = 7800},
                     .position = at - Vec3{0, 0, radius + 0.15f},
                     .velocity = {0, 0, speed}});
}

std::vector<CutEvent> cuts_in(World& world, float seconds, float dt = kFrame) {
  std::vector<CutEvent> cuts;
  for (long steps = std::lround(seconds / dt); steps > 0; --steps) {
    must(world.step(dt));
    cuts.insert(cuts.end(), world.events().cuts.begin(), world.events().cuts.end());
  }
  return cuts;
}

struct Totals {
  double mass = 0, energy = 0;
  Vec3d momentum, angular_momentum;

  void add(double kg, Vec3 center, Vec3 velocity, Vec3 spin, const Mat3& gyration) {
    mass += kg;
    energy += kg * (dot(velocity, velocity) + dot(spin, gyration * spin)) / 2;
    momentum += Vec3d(velocity) * kg;
    angular_momentum += Vec3d(cross(center, velocity) + gyration * spin) * kg;
  }
};

template <class StateOf>
Totals totals_of(const Collection& collection, const StateOf& state_of) {
  Totals totals;
  for (uint32_t i = 0; i < collection.pieces().size(); ++i) {
    const PieceState piece = state_of(i);
    const Mat3 turn = to_matrix(piece.rotation);
    if (!piece.removed)
      totals.add(piece.mass, piece.center, piece.velocity, piece.angular_velocity,
                 turn * collection.pieces()[i].gyration * transposed(turn));
  }
  return totals;
}

Totals totals_of(const World& world, DestructibleId id) {
  return totals_of(must(world.collection(id)),
                   [&](uint32_t i) { return must(world.piece(id, i)); });
}

TEST_CASE("Debris is not cut again by itself or by its landing") {
  World world;
  add_ground(world);
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.02f)}));
  must(world.add_destructible(
      block({3, 2, 0.2f}, 20),
      {.material = materials::brick, .position = {0, 1, 0}, .cutting = {.pieces = 30}}));
  shoot(world, {0.1f, 1.1f, 0}, 25, 0.15f);
  CHECK_FALSE(cuts_in(world, 0.2f).empty());
  CHECK(cuts_in(world, 1.8f).size() < 10);
}

TEST_CASE("a pane of one piece is shot out, and its edges stay in the frame") {
  const float dt = GENERATE(1.0f / 30, 1.0f / 240);
  World world;
  const Collection pane = block(kPane);
  const DestructibleId id = must(world.add_destructible(pane, glass()));
  const DestructibleId other = must(world.add_destructible(pane, glass({0, 0, -5})));
  const auto frame = add_frame(world);
  const BodyId ball = shoot(world, {0.1f, 0, 0}, 20);
  const std::vector<CutEvent> cuts = cuts_in(world, 0.2f, dt);

  REQUIRE_FALSE(cuts.empty());
  CHECK((cuts[0].destructible == id && cuts[0].piece == 0 && cuts[0].first == 1));
  CHECK(cuts[0].count > 40);
  CHECK(state(world, ball).velocity.z > 10);
  CHECK(world.piece_scales(id)[0] == 0);
  CHECK(totals_of(world, id).mass == Approx(1.2 * 0.006 * 2500).epsilon(1e-5));
  CHECK(&must(world.collection(other)).data() == &pane.data());
  const auto fixed = [&] {
    return std::ranges::count_if(pieces_of(world, id), [](const PieceState& p) { return p.fixed; });
  };
  CHECK(fixed() > 4);
  CHECK(fixed() < cuts[0].count - 5);
  CHECK(must(world.cast_ray({{0.1f, 0, -1}, {0, 0, 1}, 1.01f})).empty());
  CHECK(must(world.cast_ray({{0.5f, 0.49f, -1}, {0, 0, 1}})).at(0).what.piece > 0);

  for (const FieldId field : frame) must(world.remove(field));
  run(world, 0.1f);
  CHECK(fixed() == 0);
}

TEST_CASE("nothing is cut that is hit gently, is unbreakable, is too small, or has no allowance") {
  const auto count_added = [](const DestructibleOptions& options, float speed) {
    World world({.gravity = {}});
    const DestructibleId id = must(world.add_destructible(block(kPane), options));
    add_frame(world);
    shoot(world, {}, speed);
    run(world, 0.3f);
    return world.piece_transforms(id).size() - 1;
  };
  CHECK(count_added(glass(), 1) == 0);
  DestructibleOptions options = glass();
  options.zones = {{.strength = kUnbreakable}};
  CHECK(count_added(options, 50) == 0);
  options = glass();
  options.cutting.min_size = 0.2f;
  CHECK(count_added(options, 50) == 0);
  options.cutting = {.pieces = 60, .max_pieces = 25};
  CHECK(count_added(options, 50) > 10);
  CHECK(count_added(options, 50) <= 25);
}

TEST_CASE("swapping a piece for its fragments changes neither momentum nor energy") {
  const Collection collection = GENERATE(block(kPane), block({0.4f, 0.3f, 0.2f}, 3));
  dynamics::Dynamics dynamics({});
  Events events;
  clusters::Destructibles destructibles(dynamics, events);
  const DestructibleId id = must(destructibles.add(collection, {.position = {1, 2, 3},
                                                                .rotation = about({0, 1, 0}, 1),
                                                                .velocity = {3, -1, 2},
                                                                .angular_velocity = {4, 5, -6}}));
  const clusters::Destructible& owner = destructibles.all()[id.index];
  const auto totals = [&] {
    return totals_of(owner.asset->collection,
                     [&](uint32_t piece) { return destructibles.state_of(owner, piece); });
  };
  const Totals before = totals();
  std::vector<uint32_t> bonds;
  for (const auto& link : owner.asset->links_of(0)) bonds.push_back(link.bond);
  const auto grown = cut_piece(collection, 0, bonds, {collection.pieces()[0].center, 0.02f, 40, 1});
  REQUIRE(grown);
  must(destructibles.replace_piece(id.index, 0, *grown));

  const Totals after = totals();
  CHECK(after.mass == Approx(before.mass).epsilon(1e-6));
  CHECK(after.energy == Approx(before.energy).epsilon(1e-5));
  CHECK(length(after.momentum - before.momentum) < 1e-5 * length(before.momentum));
  CHECK(length(after.angular_momentum - before.angular_momentum) <
        1e-5 * length(before.angular_momentum));
}

TEST_CASE("a shot that cuts keeps mass and linear momentum, and adds no energy") {
  const bool is_pane = GENERATE(true, false);
  World world({.gravity = {}});
  DestructibleOptions options = glass();
  if (!is_pane) options.material = materials::concrete;
  options.velocity = {0.3f, 0, 0};
  options.angular_velocity = {0, 0.2f, 1};
  const DestructibleId id =
      must(world.add_destructible(block(is_pane ? kPane : Vec3{0.4f, 0.3f, 0.2f}), options));
  const BodyId ball = shoot(world, {0.1f, 0.05f, 0}, 30);
  const auto totals = [&] {
    Totals sum = totals_of(world, id);
    const BodyState body = state(world, ball);
    sum.add(body.mass, body.position, body.velocity, body.angular_velocity,
            Mat3::identity() * (0.4f * 0.04f * 0.04f));
    return sum;
  };
  const Totals before = totals();
  REQUIRE_FALSE(cuts_in(world, 0.05f).empty());
  const Totals after = totals();
  CHECK(count_clusters(world, id) > 1);
  CHECK(after.mass == Approx(before.mass).epsilon(1e-6));
  CHECK(length(after.momentum - before.momentum) < 1e-3 * length(before.momentum));
  CHECK(after.energy < before.energy);
}

TEST_CASE("a piece of a wall is cut among its neighbours, and old cracks stay") {
  World world;
  add_ground(world);
  const Collection wall = block({3, 2, 0.2f}, 12);
  const DestructibleId id = must(world.add_destructible(
      wall, {.material = materials::concrete, .position = {0, 1, 0}, .cutting = {.pieces = 30}}));
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
  const uint32_t struck = must(world.cast_ray({{0, 1.2f, -1}, {0, 0, 1}})).at(0).what.piece;
  const auto cracked = *std::ranges::find_if(wall.bonds(), [&](const Bond& bond) {
    return (bond.pieces[0] == struck || bond.pieces[1] == struck) && bond.area > 0.05f;
  });
  must(world.damage({.position = cracked.center + Vec3{0, 1, 0}, .radius = 1e-3f}));
  run(world, 0.1f);
  REQUIRE(count_broken(world, id) == 1);

  shoot(world, {0, 1.2f, 0}, 30, 0.08f);
  const std::vector<CutEvent> cuts = cuts_in(world, kFrame);
  REQUIRE(cuts.size() == 1);
  CHECK(cuts[0].piece == struck);
  const uint32_t neighbour = cracked.pieces[cracked.pieces[0] == struck];
  const Collection grown = must(world.collection(id));
  float area = 0;
  for (auto bond = uint32_t(wall.bonds().size()); bond < grown.bonds().size(); ++bond) {
    if (grown.bonds()[bond].pieces[0] != neighbour) continue;
    area += grown.bonds()[bond].area;
    CHECK(must(world.bond(id, bond)).broken_by == BreakCause::Damage);
  }
  CHECK(area == Approx(cracked.area).epsilon(1e-4));
  run(world, 2);
  CHECK(count_clusters(world, id) > 1);
  CHECK(totals_of(world, id).mass ==
        Approx(wall.volume() * materials::concrete.density).epsilon(1e-5));
  for (const PieceState& piece : pieces_of(world, id)) CHECK((piece.removed || piece.center.y > 0));
}

TEST_CASE("a block is cut by a long fall and not by a short one, and can then be removed") {
  const float height = GENERATE(0.3f, 15.0f);
  World world;
  add_ground(world);
  const DestructibleId id = must(world.add_destructible(
      block({0.3f, 0.3f, 0.3f}), {.material = materials::concrete,
                                  .position = {0, 0.4f, 0},
                                  .rotation = about(normalized(Vec3{1, 0, 2}), 0.6f),
                                  .velocity = {0, -std::sqrt(2 * kGravity * height), 0},
                                  .cutting = {.pieces = 20, .max_pieces = 100}}));
  CHECK(cuts_in(world, 1).empty() == (height < 1));
  CHECK((count_clusters(world, id) == 1) == (height < 1));
  for (const PieceState& piece : pieces_of(world, id)) CHECK((piece.removed || piece.center.y > 0));

  must(world.remove(id));
  must(world.add_destructible(block({1, 1, 1}, 5), {.position = {0, 0.5f, 0}}));
  run(world, 0.1f);
  CHECK(must(world.cast_ray({{0, 3, 0}, {0, -1, 0}})).at(0).distance == Approx(2).margin(0.01));
}

TEST_CASE("a joint moves to the fragment at its anchor, and a sensor sees the new pieces") {
  World world;
  const DestructibleId id = must(world.add_destructible(block(kPane), glass()));
  const Vec3 corner{-0.58f, 0.48f, 0};
  // The post overlaps several fragments, none of which may start to collide with it.
  const BodyId post = add(
      world, {.shape = Box{{0.1f, 1, 0.1f}}, .motion = Motion::Static, .position = {-0.6f, 0, 0}});
  const JointId joint = must(world.add_joint({.a = post, .b = {id, 0}, .anchor = corner}));
  add(world, {.shape = Sphere{3}, .motion = Motion::Static, .sensor = true});
  must(world.step(kFrame));
  shoot(world, {0.4f, -0.3f, 0}, 20);
  const std::vector<CutEvent> cuts = cuts_in(world, kFrame);
  REQUIRE(cuts.size() == 1);
  uint32_t began = 0;
  for (const OverlapEvent& overlap : world.events().overlaps) {
    if (!overlap.what.destructible) continue;
    CHECK(overlap.began == (overlap.what.piece != 0));
    began += overlap.began;
  }
  CHECK(began == cuts[0].count);

  run(world, 1);
  CHECK(world.joint(joint).ok());
  const std::vector<Hit> hits = must(world.cast_ray({{-0.54f, 0.49f, -1}, {0, 0, 1}}));
  REQUIRE(hits.size() == 1);
  CHECK(hits[0].position.z == Approx(-0.003).margin(0.003));
}

TEST_CASE("cuts are the same on any number of threads, and follow their seed") {
  const auto hash = [](int threads, uint64_t seed) {
    World world({.executor = threads > 1 ? make_executor(threads) : nullptr});
    add(world, {.shape = Plane{}, .motion = Motion::Static, .position = {0, -0.5f, 0}});
    DestructibleOptions options = glass();
    options.cutting.seed = seed;
    must(world.add_destructible(block(kPane), options));
    add_frame(world);
    shoot(world, {0.2f, 0.1f, 0}, 25);
    shoot(world, {-0.4f, -0.3f, -2}, 25);
    CHECK(cuts_in(world, 0.6f).size() > 1);
    return world.state_hash();
  };
  CHECK(hash(1, 1) == hash(3, 1));
  CHECK(hash(1, 1) != hash(1, 2));
}

TEST_CASE("a cache of a world with cuts always shows its whole volume") {
  const ScratchFolder folder;
  World world;
  const Collection pane = block(kPane);
  const DestructibleId id = must(world.add_destructible(pane, glass()));
  add_frame(world);
  shoot(world, {0, 0, -1}, 20);
  shoot(world, {0.4f, 0.35f, -3}, 20);
  auto writer = must(CacheWriter::create(folder / "a.rcache", {.destructibles = {{"pane", pane}}}));
  for (int frame = 0; frame < 20; ++frame) {
    must(world.step(kFrame));
    for (const CutEvent& cut : world.events().cuts)
      must(writer.add_pieces(0, must(world.collection(id)), cut.piece, cut.count));
    const auto transforms = world.piece_transforms(id);
    const auto scales = world.piece_scales(id);
    must(
        writer.add_frame({{transforms.begin(), transforms.end()}, {scales.begin(), scales.end()}}));
  }
  must(writer.finish());

  const Cache cache = must(load_cache(folder / "a.rcache"));
  const Collection& grown = cache.contents().destructibles[0].collection;
  CHECK((grown.data() == must(world.collection(id)).data()));
  CHECK(cache.contents().destructibles[0].births.size() > 40);
  for (uint32_t index = 0; index < cache.frame_count(); ++index) {
    const CacheFrame frame = must(cache.frame(index));
    double volume = 0;
    for (size_t i = 0; i < frame.scales.size(); ++i)
      volume += frame.scales[i] * grown.pieces()[i].volume;
    CHECK(volume == Approx(pane.volume()).epsilon(1e-5));
  }
}

}  // namespace
}  // namespace rubble::test::cuts_test

#endif
