// Damage from code, and damage thresholds.
#include "chunked.hpp"
#include "stage.hpp"

#if __has_include(<rubble/fracture.hpp>)
#include <rubble/fracture.hpp>
#endif

namespace rubble::test::direction_test {
namespace {

using Ids = std::vector<uint32_t>;

Ids broken_in(const World& world, DestructibleId id) {
  Ids bonds;
  for (uint32_t bond = 0; bond < world.broken_bonds(id).size(); ++bond)
    if (world.broken_bonds(id)[bond]) bonds.push_back(bond);
  return bonds;
}

Ids broken_by(const Damage& damage, const DestructibleOptions& options = {}) {
  World world({.gravity = {}});
  const DestructibleId id = must(world.add_destructible(chunked_row(), options));
  must(world.damage(damage));
  run(world, kFrame);
  CHECK(world.events().breaks.size() == count_broken(world, id));
  for (const BreakEvent& event : world.events().breaks) {
    CHECK(event.cause == BreakCause::Damage);
    CHECK(must(world.bond(id, event.bond)).broken_by == BreakCause::Damage);
  }
  return broken_in(world, id);
}

TEST_CASE("damage takes a piece at a point, pieces along a ray, or faces in a radius") {
  CHECK(broken_by({.position = {0.5f, 0, 0}}) == Ids{3, 4});
  CHECK(broken_by({.position = {0.5f, 0.5f, 0}}) == Ids{3, 4});
  CHECK(broken_by({.position = {0.5f, 0.6f, 0}}).empty());
  CHECK(broken_by({.position = {0.5f, 1e5f, 0}, .path = {0, -2e5f, 0}}) == Ids{3, 4});
  CHECK(broken_by({.position = {0.5f, 2, 0}, .path = {0, -1.4f, 0}}).empty());
  CHECK(broken_by({.position = {-9, 0.4f, 0}, .path = {6.1f, 0, 0}}) == Ids{0, 1});
  CHECK(broken_by({.position = {1, 0.4f, 0.4f}, .radius = 0.01f}) == Ids{4});
  CHECK(broken_by({.position = {1, 0, 0}, .radius = 1.1f}) == Ids{3, 4, 5});
  CHECK(broken_by({.radius = 1e9f}, {.zones = {{.pieces = {0, 1, 2, 3, 4, 5},
                                                .strength = kUnbreakable}}}) == Ids{5, 6});
  CHECK(broken_by({.position = {7, 1, 0}}, {.position = {7, 0, 0},
                                            .rotation = about({0, 0, 1}, 1.5707963f),
                                            .scale = {-2, 1, 1}}) == Ids{2, 3});
}

TEST_CASE("damage along a thick line breaks the faces that brute force finds") {
  const Collection block = boxes(even_cuts({6, 6, 6}, {6, 6, 6}));
  Random random(5);
  for (int trial = 0; trial < 10; ++trial) {
    const Damage damage{random.in_cube() * 3, random.in_cube() * 4, 0.2f + share(random)};
    World world({.gravity = {}});
    const DestructibleId id = must(world.add_destructible(block));
    must(world.damage(damage));
    run(world, kFrame);
    for (uint32_t index = 0; index < block.bonds().size(); ++index) {
      const Bond& bond = block.bonds()[index];
      const Vec3 half = (Vec3{1, 1, 1} - bond.normal) / 2;
      float distance = 100;
      for (int i = 0; i <= 200; ++i) {
        const Vec3 offset = damage.position + damage.path * (float(i) / 200) - bond.center;
        distance = std::min(distance, length(max(abs(offset) - half, Vec3{})));
      }
      if (std::abs(distance - damage.radius) > 0.02f)
        CHECK(world.broken_bonds(id)[index] == (distance < damage.radius));
    }
  }
}

TEST_CASE("damage adds up, keeps to its destructible, and follows the origin") {
  World world({.gravity = {}});
  const DestructibleId id = must(world.add_destructible(chunked_row())),
                       other = must(world.add_destructible(chunked_row(), {.position = {0, 2, 0}}));
  for (int i = 0; i < 99; ++i)
    must(world.damage({.path = {0, 2, 0}, .radius = 0.1f, .amount = 0.01f, .only = id}));
  must(world.shift_origin({50, 0, 0}));
  run(world, kFrame);
  CHECK(must(world.bond(id, 3)).damage == Approx(0.99f));
  CHECK(must(world.bond(other, 3)).damage == 0);
  must(world.damage({.position = {-50, 0, 0}, .radius = 0.1f, .amount = 0.01f}));
  run(world, kFrame);
  CHECK(broken_in(world, id) == Ids{3});

  must(world.remove(other));
  check_error(world.damage({.only = other}), "destructible");
  check_error(world.damage({.radius = -1}), "radius");
  check_error(world.damage({.amount = -1}), "amount");
  check_error(world.damage({.path = {kNever, 0, 0}}), "path");
}

TEST_CASE("what damage frees falls, and so does what slept on it") {
  World world;
  const DestructibleId id =
      must(world.add_destructible(chunked_row(), {.damage_thresholds = {kNever}}));
  must(world.add_field({Anchor{}, Region::sphere(0.1f, {-4, 0, 0})}));
  const BodyId box = add(world, {.shape = Box{{0.5f, 0.5f, 0.5f}}, .position = {3, 0.75f, 0}});
  run(world, 1.5f);
  REQUIRE(state(world, box).sleeping);
  must(world.damage({.position = {-3, 0, 0}, .radius = 0.1f}));
  run(world, 0.5f);
  CHECK(must(world.piece(id, 0)).fixed);
  CHECK(must(world.piece(id, 7)).center.y < -0.8f);
  CHECK(state(world, box).position.y < 0);
}

/// A 100 kg ball on its way to the third cube of a row that is anchored at its far end.
struct Shot {
  Shot(float speed, DestructibleOptions options) : world({.gravity = {}}) {
    options.material = {.density = 10, .friction = 0};
    row = must(world.add_destructible(chunked_row(), options));
    must(world.add_field({Anchor{}, Region::sphere(0.1f, {4, 0, 0})}));
    ball = add(world, {.shape = Sphere{0.2f},
                       .material = {.density = 100 / (4.18879f * 0.008f)},
                       .position = {-1.5f, 0, -1.53f},
                       .velocity = {0, 0, speed}});
  }
  World world;
  DestructibleId row;
  BodyId ball;
};

TEST_CASE("harder hits free chunks of deeper levels, at any frame rate") {
  const float dt = 1 / GENERATE(30.0f, 60.0f, 240.0f);
  const auto first_breaks = [&](float speed, const DestructibleOptions& options) {
    Shot shot(speed, options);
    for (float time = 0; time < 1 && count_broken(shot.world, shot.row) == 0; time += dt)
      run(shot.world, dt, dt);
    for (const BreakEvent& event : shot.world.events().breaks)
      CHECK(event.cause == BreakCause::Threshold);
    return broken_in(shot.world, shot.row);
  };
  const std::vector<float> rising{900, 600, 300};
  CHECK(first_breaks(2.9f, {.damage_thresholds = rising}).empty());
  CHECK(first_breaks(3.1f, {.damage_thresholds = rising}) == Ids{3});
  CHECK(first_breaks(6.1f, {.damage_thresholds = rising}) == Ids{1, 3});
  CHECK(first_breaks(9.1f, {.damage_thresholds = rising}) == Ids{1, 2, 3});
  CHECK(first_breaks(5, {.damage_thresholds = {100, 100, 600}}).empty());
  CHECK(first_breaks(5, {.damage_thresholds = {400}}) == Ids{1, 2, 3});
  CHECK(first_breaks(5, {.zones = {{.strength = 2}}, .damage_thresholds = {400}}).empty());
  CHECK(first_breaks(100, {.damage_thresholds = {kNever}}).empty());
}

TEST_CASE("a striker pays the threshold, and then shares its momentum with the freed piece") {
  const float dt = 1 / GENERATE(30.0f, 60.0f, 240.0f);
  Shot shot(20, {.damage_thresholds = {900}});
  run(shot.world, 0.2f, dt);
  const float expected = (100 * 20 - 900.0f) / (100 + 10);
  CHECK(state(shot.world, shot.ball).velocity.z == Approx(expected).epsilon(0.01));
  CHECK(must(shot.world.piece(shot.row, 2)).velocity.z == Approx(expected).epsilon(0.01));
}

TEST_CASE("what stops a striker shields a cluster behind it") {
  Shot shot(100, {.damage_thresholds = {900}});
  add(shot.world,
      {.shape = Box{{2, 2, 0.1f}}, .motion = Motion::Static, .position = {-1.5f, 0, -0.8f}});
  run(shot.world, 0.2f);
  CHECK(count_broken(shot.world, shot.row) == 0);
}

TEST_CASE("a drop counts its speed at the touch, and resting weight counts for nothing") {
  const float dt = 1 / GENERATE(30.0f, 60.0f, 240.0f);
  const auto breaks = [&](float height, float threshold) {
    World world;
    add_ground(world);
    const DestructibleId id = must(world.add_destructible(
        chunked_row(), {.position = {0, 0.5f + height, 0}, .damage_thresholds = {threshold}}));
    if (height == 0) add(world, {.shape = Box{{2, 2, 2}}, .position = {0, 2, 0}});
    run(world, 1, dt);
    return count_broken(world, id);
  };
  const float impulse = 8 * 2400 * std::sqrt(2 * kGravity * 0.5f);
  CHECK(breaks(0.5f, 1.03f * impulse) == 0);
  CHECK(breaks(0.5f, 0.97f * impulse) == 7);
  CHECK(breaks(0, 1) == 0);
}

#if __has_include(<rubble/fracture.hpp>)
TEST_CASE("under thresholds a ball goes through a wall of interlocking pieces") {
  const Collection wall = must(fracture(must(to_mesh(Box{{4, 3, 0.2f}})), {.pieces = 500}));
  std::vector<float> speeds;
  for (const float rate : {30.0f, 60.0f, 240.0f}) {
    World world;
    const DestructibleId id =
        must(world.add_destructible(wall, {.position = {0, 1.5f, 0}, .damage_thresholds = {50}}));
    must(world.add_field({Anchor{}, Region::below(0.05f)}));
    const BodyId ball = add(world, {.shape = Sphere{0.15f},
                                    .material = {.density = 7800},
                                    .position = {0, 1.7f, -1},
                                    .velocity = {0, 0, 20}});
    run(world, 0.3f, 1 / rate);
    speeds.push_back(state(world, ball).velocity.z);
    const auto freed = std::ranges::count(pieces_of(world, id), false, &PieceState::fixed);
    INFO(rate << " fps: " << speeds.back() << " m/s, " << freed << " pieces");
    CHECK(state(world, ball).position.z > 1);
    CHECK(freed < 50);
    CHECK(speeds.back() == Approx(speeds.front()).epsilon(0.2));
  }
}
#endif

}  // namespace
}  // namespace rubble::test::direction_test
