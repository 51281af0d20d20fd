// Explosions and strains in fractured solids.
#if __has_include(<rubble/fracture.hpp>)
#include <rubble/fracture.hpp>
#include <rubble/shape.hpp>

#include "stage.hpp"

namespace rubble::test::field_blast_test {
namespace {

struct Aftermath {
  float freed = 0;    // kg
  float cleared = 0;  // kg that has moved by 0.3 m.
  float speed = 0;    // The mean by mass of what is freed, after the first step; m/s.
};

Aftermath blast(Vec3 size, uint32_t pieces, Vec3 position, float dt) {
  World world({.gravity = {}});
  const DestructibleId id =
      must(world.add_destructible(must(fracture(must(to_mesh(Box{size})), {.pieces = pieces}))));
  must(world.add_field({Anchor{}, Region::below(0.05f - size.y / 2)}));
  must(world.add_field({Anchor{}, Region::box({9, 0.1f, 9}, {0, size.y / 2, 0})}));
  must(world.add_field({.effect = Explosion{.radius = 0.8f}, .position = position}));
  const auto before = pieces_of(world, id);
  Aftermath result;
  must(world.step(dt));
  for (const PieceState& piece : pieces_of(world, id)) {
    if (piece.fixed) continue;
    result.freed += piece.mass;
    result.speed += piece.mass * length(piece.velocity);
  }
  result.speed /= result.freed;
  run(world, 0.5f, dt);
  const auto after = pieces_of(world, id);
  for (size_t i = 0; i < after.size(); ++i)
    if (length(after[i].center - before[i].center) > 0.3f) result.cleared += after[i].mass;
  return result;
}

TEST_CASE("a charge clears a like hole in a wall, whatever the piece count and frame rate") {
  const uint32_t pieces = GENERATE(200, 1000);
  const float dt = GENERATE(1.0f / 30, 1.0f / 120), depth = GENERATE(0.0f, -0.3f);
  CAPTURE(pieces, dt, depth);
  const Aftermath hole = blast({4, 3, 0.2f}, pieces, {0, 0, depth}, dt);
  // Concrete breaks out to 0.9 of the radius.
  const float disc = 3.1416f * (0.72f * 0.72f - depth * depth) * 0.2f * 2400;
  CHECK(hole.freed == Approx(disc).epsilon(0.3));
  CHECK(hole.cleared > 0.8f * hole.freed);
  // The mean throw over that disc is 6 m/s from within it, and 4.7 from 0.3 m away.
  CHECK(hole.speed == Approx(depth == 0 ? 6 : 4.7).epsilon(0.3));
}

TEST_CASE("a strain finds the bonds of buried pieces") {
  const Collection block = must(fracture(must(to_mesh(Box{{2, 2, 2}})), {.pieces = 400}));
  World world({.gravity = {}});
  const DestructibleId id = must(world.add_destructible(block));
  must(world.add_field({Strain{}, Region::sphere(0.4f)}));
  must(world.step(kFrame));
  REQUIRE(count_broken(world, id) > 20);
  for (size_t bond = 0; bond < block.bonds().size(); ++bond)
    REQUIRE(bool(world.broken_bonds(id)[bond]) == (length(block.bonds()[bond].center) <= 0.4f));
}

}  // namespace
}  // namespace rubble::test::field_blast_test
#endif
