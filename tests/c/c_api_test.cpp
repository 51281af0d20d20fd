// rubble.h against the C++ API that it stands for. examples/wall.c is the test in C itself.
#include <rubble.h>

#include "runtime/footage.hpp"

namespace rubble::test::c_api_test {
namespace {

std::string message_of(rubble_error* error) {
  std::string message = error ? rubble_error_message(error) : "";
  rubble_error_free(error);
  return message;
}

void ok(rubble_error* error) {
  if (error) FAIL(message_of(error));
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// Calls make(arguments..., &object).
template <class T>
Owned<T> own(void (*free)(T*), auto make, auto... arguments) {
  T* object = nullptr;
  ok(make(arguments..., &object));
  return {object, free};
}

template <class T>
T with(void (*init)(T*, size_t)) {
  T options;
  init(&options, sizeof options);
  return options;
}

Owned<rubble_world> new_world() { return own(rubble_world_free, rubble_world_create, nullptr); }

uint64_t hash_of(const rubble_world* world) {
  uint64_t hash = 0;
  ok(rubble_world_state_hash(world, &hash));
  return hash;
}

void step(rubble_world* world, int count) {
  for (; count > 0; --count) ok(rubble_world_step(world, kFrame));
}

void add_floor(rubble_world* world) {
  const auto plane = own(rubble_shape_free, rubble_shape_plane);
  auto ground = with(rubble_body_options_init);
  ground.shape = plane.get();
  ground.motion = RUBBLE_MOTION_STATIC;
  ok(rubble_world_add_body(world, &ground, nullptr));
}

/// kWall and kBall, through the C API.
struct Range {
  Range() {
    must(save_collection(wall_of_blocks(), folder / "wall.rgc"));
    asset =
        own(rubble_collection_free, rubble_collection_load, (folder / "wall.rgc").string().c_str());
    ok(rubble_material_stock("concrete", &concrete));
    options.material = &concrete;
    options.position = {0, 1, 0};
  }

  rubble_destructible_id set_up(rubble_world* world) const {
    add_floor(world);
    rubble_destructible_id wall;
    ok(rubble_world_add_destructible(world, asset.get(), &options, &wall));
    auto footing = with(rubble_field_init);
    footing.effect = RUBBLE_EFFECT_ANCHOR;
    footing.region = {RUBBLE_REGION_HALF_SPACE, {{0, 0.05f, 0}, {0, 0, 0, 1}}};
    ok(rubble_world_add_field(world, &footing, nullptr));
    auto steel = with(rubble_material_init);
    steel.density = 7800;
    auto ball = with(rubble_body_options_init);
    ball.shape = sphere.get();
    ball.material = &steel;
    ball.position = {0.03f, 1.22f, -2};
    ball.velocity = {0, 0, 25};
    ok(rubble_world_add_body(world, &ball, nullptr));
    return wall;
  }

  ScratchFolder folder;
  Owned<rubble_collection> asset{nullptr, rubble_collection_free};
  Owned<rubble_shape> sphere = own(rubble_shape_free, rubble_shape_sphere, 0.15f);
  rubble_material concrete = with(rubble_material_init);
  rubble_destructible_options options = with(rubble_destructible_options_init);
};

World shot_in_cpp(int steps) {
  World world;
  add_ground(world);
  must(world.add_destructible(wall_of_blocks(), kWall));
  must(world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
  add(world, kBall);
  run(world, float(steps) * kFrame);
  return world;
}

std::vector<uint8_t> bonds_of(const rubble_world* world, rubble_destructible_id id) {
  rubble_destructible_view view{sizeof view};
  ok(rubble_world_destructible(world, id, &view));
  return {view.broken_bonds, view.broken_bonds + view.bond_count};
}

TEST_CASE("a world in C has the bits of one in C++, and so has its snapshot", "[c]") {
  const auto world = new_world();
  Range().set_up(world.get());
  step(world.get(), 10);
  const auto saved = own(rubble_snapshot_free, rubble_world_snapshot, world.get());
  step(world.get(), 20);
  const World twin = shot_in_cpp(30);
  CHECK(hash_of(world.get()) == twin.state_hash());

  rubble_hit hits[4];
  size_t count = 0;
  ok(rubble_world_cast_ray(world.get(), {{0.8f, 0.1f, -5}, {0, 0, 1}, 20}, nullptr, hits, 4,
                           &count));
  const std::vector<Hit> expected = must(twin.cast_ray({{0.8f, 0.1f, -5}, {0, 0, 1}, 20, 4}));
  REQUIRE((count > 0 && count == expected.size()));
  CHECK(hits[0].what.piece == expected[0].what.piece);

  const uint8_t* bytes = nullptr;
  ok(rubble_snapshot_encode(saved.get(), nullptr, &bytes, &count));
  const auto other = new_world();
  ok(rubble_world_restore(
      other.get(), own(rubble_snapshot_free, rubble_snapshot_decode, bytes, count, nullptr).get()));
  step(other.get(), 20);
  CHECK(hash_of(other.get()) == twin.state_hash());
}

TEST_CASE("a scene in C takes the functions of a world", "[c]") {
  const auto scene = own(rubble_scene_free, rubble_scene_create, nullptr);
  const auto world = own(rubble_world_free, rubble_scene_world, scene.get());
  Range().set_up(world.get());
  size_t breaks = 0;
  for (int frame = 0; frame < 30; ++frame) {
    size_t count = 0;
    ok(rubble_scene_start_frame(scene.get(), kFrame));
    ok(rubble_scene_end_frame(scene.get(), nullptr));
    ok(rubble_world_event_count(world.get(), RUBBLE_EVENT_BREAK, &count));
    breaks += count;
  }
  CHECK(breaks > 20);
  CHECK_FALSE(message_of(rubble_world_step(world.get(), kFrame)).empty());

  uint64_t hash = 0;
  const auto hook = [](rubble_world* lent, void* user) {
    return rubble_world_state_hash(lent, static_cast<uint64_t*>(user));
  };
  ok(rubble_world_run(world.get(), hook, &hash, RUBBLE_WHEN_ONCE, nullptr));
  ok(rubble_scene_flush(scene.get()));
  CHECK(hash == shot_in_cpp(30).state_hash());
}

TEST_CASE("a client in C follows a server", "[c]") {
  const Range range;
  const auto here = new_world(), there = new_world();
  const rubble_destructible_id wall = range.set_up(here.get());
  const auto server = own(rubble_server_free, rubble_server_create, here.get(), nullptr);
  const auto client = own(rubble_client_free, rubble_client_create, there.get(), nullptr);
  rubble_client_id seat;
  ok(rubble_server_add_destructible(server.get(), 1, wall));
  ok(rubble_server_add_client(server.get(), nullptr, &seat));
  ok(rubble_client_add_destructible(client.get(), 1, range.asset.get(), &range.options));
  for (int frame = 0; frame < 60; ++frame) {
    const uint8_t* packet = nullptr;
    size_t size = 0;
    ok(rubble_client_write(client.get(), &packet, &size));
    if (size > 0) ok(rubble_server_read(server.get(), seat, packet, size));
    step(here.get(), 1);
    ok(rubble_server_update(server.get()));
    ok(rubble_server_write(server.get(), seat, &packet, &size));
    if (size > 0) ok(rubble_client_read(client.get(), packet, size));
    ok(rubble_client_advance(client.get(), kFrame));
    step(there.get(), 1);
  }
  rubble_destructible_id copy;
  ok(rubble_client_destructible(client.get(), 1, &copy));
  CHECK(std::ranges::count(bonds_of(there.get(), copy), 1) > 20);
  CHECK(bonds_of(there.get(), copy) == bonds_of(here.get(), wall));
}

TEST_CASE("a recording in C plays back", "[c]") {
  const Range range;
  const std::string path = (range.folder / "wall.rcache").string();
  const auto world = new_world();
  const rubble_destructible_id wall = range.set_up(world.get());
  const auto recorder =
      own(rubble_recorder_free, rubble_recorder_create, path.c_str(), world.get(), nullptr);
  ok(rubble_recorder_add_destructible(recorder.get(), "wall", wall));
  for (int frame = 0; frame <= 30; ++frame) {
    step(world.get(), frame > 0);
    ok(rubble_recorder_record(recorder.get()));
  }
  ok(rubble_recorder_finish(recorder.get()));

  const auto cache = own(rubble_cache_free, rubble_cache_load, path.c_str());
  const auto player = own(rubble_player_free, rubble_player_create, cache.get());
  ok(rubble_player_seek(player.get(), 0.5));
  rubble_frame frame{sizeof frame};
  ok(rubble_player_frame(player.get(), &frame));
  rubble_destructible_view view{sizeof view};
  ok(rubble_world_destructible(world.get(), wall, &view));
  REQUIRE(frame.track_count == view.piece_count);
  for (size_t i = 0; i < view.piece_count; ++i)
    CHECK(frame.transforms[i].position.z ==
          Approx(view.piece_transforms[i].position.z).margin(1e-3));
}

TEST_CASE("characters, vehicles and a breaker work in C", "[c]") {
  const Range range;
  const auto world = new_world();
  add_floor(world.get());
  auto bone = with(rubble_bone_init);
  bone.position = {9, 2, 0};
  bone.collider = range.sphere.get();
  const auto character =
      own(rubble_character_free, rubble_character_create, world.get(), &bone, size_t(1), nullptr);
  ok(rubble_character_start_ragdoll(character.get()));

  const auto box = own(rubble_shape_free, rubble_shape_box, rubble_vec3{1, 0.25f, 2});
  auto chassis = with(rubble_body_options_init);
  chassis.shape = box.get();
  chassis.position.y = 0.3f;
  std::vector<rubble_wheel> wheels(4, with(rubble_wheel_init));
  for (int i = 0; i < 4; ++i) wheels[i].position = {i & 1 ? 1.f : -1.f, 0, i & 2 ? 1.f : -1.f};
  auto design = with(rubble_vehicle_options_init);
  design.chassis = &chassis;
  design.wheels = wheels.data();
  design.wheel_count = wheels.size();
  const auto car = own(rubble_vehicle_free, rubble_vehicle_create, world.get(), &design);
  const rubble_vehicle_controls controls{sizeof controls, 1, 0, 0};
  for (int frame = 0; frame < 60; ++frame) {
    ok(rubble_vehicle_drive(car.get(), &controls, kFrame));
    step(world.get(), 1);
  }
  rubble_wheel_state wheel{sizeof wheel};
  ok(rubble_vehicle_wheel(car.get(), 3, &wheel));
  CHECK(wheel.pose.position.z == Approx(1 + 2.45).margin(0.15));
  rubble_character_view view{sizeof view};
  ok(rubble_character_describe(character.get(), &view));
  CHECK(view.bone_transforms[0].position.y == Approx(0.15).margin(0.01));

  const auto breaker = own(rubble_breaker_free, rubble_breaker_create, nullptr);
  rubble_changes changes{sizeof changes};
  ok(rubble_breaker_add(breaker.get(), range.asset.get(), &range.options, nullptr, 0, &changes));
  rubble_cluster whole{sizeof whole};
  ok(rubble_breaker_created(breaker.get(), 0, &whole));
  CHECK(whole.mass == Approx(960));
  auto ball = with(rubble_host_body_init);
  ball.shape = range.sphere.get();
  ball.mass = 110;
  ball.movement.position = {0, 1, -0.3f};
  ball.movement.velocity = {0, 0, 25};
  auto blow = with(rubble_blow_init);
  blow.target = whole.id;
  blow.striker = &ball;
  ok(rubble_breaker_strike(breaker.get(), &blow, &changes));
  CHECK((changes.removed_count == 1 && changes.created_count > 3 && changes.has_rebound));
}

TEST_CASE("mistakes in C are errors, and a struct from an older header is whole", "[c]") {
  const auto world = new_world();
  CHECK(message_of(rubble_world_step(nullptr, kFrame)) == "world is null");
  CHECK_FALSE(message_of(rubble_world_remove_body(world.get(), {3, 1})).empty());
  rubble_collection* missing = nullptr;
  CHECK(message_of(rubble_collection_load("no.rgc", &missing)).starts_with("no.rgc"));
  auto body = with(rubble_body_options_init);
  const auto sphere = own(rubble_shape_free, rubble_shape_sphere, 1.0f);
  body.shape = sphere.get();
  body.motion = 9;
  CHECK(message_of(rubble_world_add_body(world.get(), &body, nullptr)).ends_with("is unknown"));
  const rubble_body_options not_set_up{};
  CHECK_FALSE(message_of(rubble_world_add_body(world.get(), &not_set_up, nullptr)).empty());

  // What lies past its size is neither read nor written.
  body = with(rubble_body_options_init);
  body.struct_size = offsetof(rubble_body_options, velocity);
  body.shape = sphere.get();
  body.velocity.x = 5;
  rubble_body_id id;
  ok(rubble_world_add_body(world.get(), &body, &id));
  rubble_body_state state{.struct_size = offsetof(rubble_body_state, angular_velocity), .mass = -1};
  ok(rubble_world_body(world.get(), id, &state));
  CHECK((state.rotation.w == 1 && state.velocity.x == 0 && state.mass == -1));
}

}  // namespace
}  // namespace rubble::test::c_api_test
