#include <numbers>
#include <rubble/character.hpp>

#include "runtime/footage.hpp"

namespace rubble::test::character_test {
namespace {

constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2;

/// Two links of 0.6 m along x from a shoulder at 1.2 m. Its clip swings it about y, toward z.
Skeleton arm() {
  Skeleton skeleton{{{.name = "shoulder", .position = {0, 1.2f, 0}},
                     {.name = "elbow", .parent = 0, .position = {0.6f, 0, 0}},
                     {.name = "hand", .parent = 1, .position = {0.6f, 0, 0}}}};
  const Keys<Quat> swing{{0, 0.2f}, {{}, about({0, 1, 0}, -kQuarterTurn)}};
  skeleton.clips.push_back({"swing", {{.bone = 0, .rotation = swing}}});
  must(fit_colliders(skeleton));
  return skeleton;
}

TEST_CASE("a clip turns bones at an even rate, and holds still at its ends", "[character]") {
  const Skeleton skeleton = arm();
  for (const float share : {-1.0f, 0.25f, 0.5f, 1.0f, 3.0f}) {
    const float angle = std::clamp(share, 0.0f, 1.0f) * kQuarterTurn;
    const Vec3 hand = must(pose_of(skeleton, skeleton.clips[0], share * 0.2f))[2].position;
    CHECK(length(hand - Vec3{std::cos(angle), 1, std::sin(angle)} * 1.2f) < 1e-4f);
  }
}

TEST_CASE("keys step, or follow a cubic", "[character]") {
  const Skeleton skeleton{{{}}};
  const auto x_at = [&](const Keys<Vec3>& keys, float time) {
    return must(pose_of(skeleton, {"", {{.position = keys}}}, time))[0].position.x;
  };
  CHECK(x_at({{0, 2}, {{1}, {5}}, Interpolation::Step}, 1.9f) == 1);
  // t³, whose slope is 12 at 2 s.
  CHECK(x_at({{0, 2}, {{}, {}, {}, {12}, {8}, {}}, Interpolation::Cubic}, 1.5f) == Approx(3.375));
}

TEST_CASE("a swung arm breaks a wall, and keeps to its clip", "[character]") {
  World world;
  add_ground(world);
  const DestructibleId wall = must(world.add_destructible(
      wall_of_blocks(), {.material = materials::brick, .position = {0.5f, 1, 0.9f}}));
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
  const Skeleton skeleton = arm();
  Character character = must(Character::create(world, skeleton));
  for (int step = 1; step <= 20; ++step) {
    const auto bones = must(pose_of(skeleton, skeleton.clips[0], float(step) * kFrame));
    must(character.set_target(world, {}, bones));
    must(world.step(kFrame));
    CHECK(length(must(character.bone_transforms(world))[2].position - bones[2].position) < 1e-3f);
  }
  CHECK(count_clusters(world, wall) > 3);
}

TEST_CASE("a ragdoll keeps its momentum and its joints, comes to rest, and can get up",
          "[character]") {
  World world;
  add_ground(world);
  const Skeleton skeleton = arm();
  const std::vector<Transform> rest = must(pose_of(skeleton));
  Character character = must(Character::create(world, skeleton));
  must(character.set_target(world, {{0, 0, 3 * kFrame}}, rest));
  must(world.step(kFrame));
  must(character.start_ragdoll(world));
  run(world, 0.3f);
  CHECK(state(world, character.bodies()[0]).velocity.z == Approx(3).epsilon(0.01));

  add(world, {.shape = Box{{0.2f, 0.4f, 3}}, .motion = Motion::Static, .position = {1, 0.2f, 2}});
  for (int step = 0; step < 360; ++step) {
    must(world.step(kFrame));
    const std::vector<Transform> bones = must(character.bone_transforms(world));
    REQUIRE(length(bones[0] * Vec3{0.6f, 0, 0} - bones[1].position) < 0.01f);
    REQUIRE(dot(bones[0].rotation * Vec3{1, 0, 0}, bones[1].rotation * Vec3{1, 0, 0}) >
            std::cos(Bone{}.swing + 0.1f));
  }
  CHECK(state(world, character.bodies()[0]).sleeping);

  must(character.set_pose(world, {}, rest));
  run(world, 0.5f);
  CHECK_FALSE(character.is_ragdoll());
  CHECK(must(character.bone_transforms(world))[1].position.y == Approx(1.2));

  const BodyId body = character.bodies()[0];
  character.remove(world);
  CHECK_FALSE(world.body(body));
  check_error(character.start_ragdoll(world), "removed");
}

TEST_CASE("a character refuses nonsense", "[character]") {
  World world;
  check_error(Character::create(world, {{{}}}), "a bone that has a collider");
  Skeleton loop = arm();
  loop.bones[1].parent = 2;
  check_error(Character::create(world, loop), "parent");
  check_error(must(Character::create(world, arm())).set_target(world, {}, {}),
              "0 transforms for 3");
}

}  // namespace
}  // namespace rubble::test::character_test
