// A program against the C++ API of the first release. It must keep compiling, and is never run.
#include <rubble/bake.hpp>
#include <rubble/breaker.hpp>
#include <rubble/export.hpp>
#include <rubble/join.hpp>
#include <rubble/playback.hpp>
#include <rubble/player.hpp>
#include <rubble/recorder.hpp>
#include <rubble/replication.hpp>
#include <rubble/scene.hpp>
#include <rubble/snapshot.hpp>
#include <rubble/vehicle.hpp>

using namespace rubble;

void use(const auto&...) {}

Collection author() {
  using namespace patterns;
  std::vector<std::string> warnings;
  const Mesh mesh = *import_mesh(
      "a.obj", {.warnings = &warnings, .scale = 1, .up = UpAxis::Z, .only = {"a"}, .skip = {"b"}});
  use(mesh.positions, mesh.triangles, mesh.normals, mesh.uv_sets, mesh.colors,
      mesh.triangle_materials, mesh.triangle_parts, mesh.materials[0].base_color_map.texture,
      mesh.textures[0].bytes, mesh.parts);
  use(validate(mesh), bounds_of(mesh), diagnose(mesh)->closed(), mesh_extensions(), to_mesh(Box{}));
  const Pattern all[] = {Uniform{},
                         Clustered{3},
                         Impact{Vec3{}, 1},
                         Radial{Vec3{}, Vec3{}},
                         Splinter{Vec3{}, 6},
                         Brick{Vec3{}},
                         Slice{Vec3{}},
                         Planes{{{{}, {}}}},
                         Parts{1}};
  FractureReport report;
  const Collection whole =
      *fracture(mesh,
                {.pieces = 9,
                 .seed = 1,
                 .sites = *load_sites("s"),
                 .pattern = all[0],
                 .roughness = 0,
                 .interior = {.color = Color{}, .texture = *import_texture("t"), .texture_size = 1},
                 .levels = 1,
                 .strict = true,
                 .thickness = 1,
                 .hull_tolerance = 1,
                 .hull_vertices = 9},
                {.executor = make_executor(2),
                 .cache_folder = default_fracture_cache_folder(),
                 .progress = [](std::string_view, float) { return true; },
                 .report = &report,
                 .cache_limit = 1});
  use(report.cached, report.repairs, measure_fracture_cache("c")->bytes,
      clear_fracture_cache("c", 0));
  use(whole.pieces()[0].center, whole.bonds()[0].area, whole.level_count(), whole.chunk_count(0),
      whole.chunk_of(0, 0), whole.volume(), whole.bounds(), Collection::create(whole.data()),
      refracture(whole, std::array{0u}));
  use(join(std::array{JoinSource{whole, {}, {}, {1, 1, 1}}}, 0.1f)->pieces, to_collection(Box{}));
  use(save_collection(whole, "a"), export_collection(whole, "a", {.explode = 1, .bare = true}));
  use(bake("s", {.cache = "c", .report = "r", .trace = "t", .error = 0}, {.simd = Simd::Best})
          ->state_hash,
      smash("m", "f", {.scale = 1}, {.cache_limit = 1})->page);
  return *load_collection("a");
}

void add_fields(World& world) {
  using namespace values;
  const Region region = Region::box({1, 1, 1}, {}, {});
  const ScalarValue s =
      min(mask(Region::below(0)), max(falloff(region, 1, Fade::Smooth), noise({1, 0, 1}))) *
          curve({{0, 1}}) +
      1;
  const VectorValue v = cull(radial(1, {}) + vortex(1, {0, 1, 0}, {}) * s + vector_noise(), s);
  for (const Effect& effect :
       std::vector<Effect>{Anchor{}, Release{}, Force{v}, Acceleration{v}, Torque{v}, Impulse{v},
                           LinearVelocity{v}, AngularVelocity{v}, Drag{s, v}, Strain{s}, Decay{s},
                           Sleep{s}, Disable{s}, Kill{}, CollisionGroup{1, 1}, Explosion{1, 1, 1}})
    world.remove(*world.add_field({.effect = effect,
                                   .region = Region::sphere(1),
                                   .start = 0,
                                   .end = 1,
                                   .once = false,
                                   .where = s,
                                   .position = {},
                                   .rotation = {},
                                   .velocity = {},
                                   .angular_velocity = {}}));
  world.set_pose(*world.add_field({.effect = Explosion{}}), Transform{});
}

/// A World and a SceneWorld both take these.
DestructibleId play(auto& world, const Collection& asset) {
  const Shape shapes[] = {Sphere{1},
                          Box{{1, 1, 1}},
                          Plane{},
                          Convex{{{}}},
                          Capsule{1, 1},
                          TaperedCapsule{1, 1, 1},
                          TriangleMesh(Mesh{}),
                          HeightField{2, {}, {1, 1}},
                          Compound{{{Sphere{}, {}, {}}}}};
  const Material material{.density = 1,
                          .friction = 1,
                          .restitution = 0,
                          .tension = 1,
                          .shear = 1,
                          .compression = 1,
                          .young_modulus = 1,
                          .rolling_resistance = 0,
                          .grain = {1, 1, 1, {}},
                          .tag = 100};
  const BodyId body = *world.add_body({.shape = shapes[0],
                                       .motion = Motion::Kinematic,
                                       .material = material,
                                       .position = {},
                                       .rotation = {},
                                       .velocity = {},
                                       .angular_velocity = {},
                                       .damping = {0, 0},
                                       .filter = {1, kAllLayers, 1},
                                       .contact_events = true,
                                       .sensor = false});
  const DestructibleId wall =
      *world.add_destructible(asset, {.material = materials::stock[0].material,
                                      .position = {},
                                      .scale = {1, 1, 1},
                                      .zones = {{.region = {},
                                                 .surface = "",
                                                 .pieces = {},
                                                 .material = materials::wood,
                                                 .strength = kUnbreakable}},
                                      .level_strengths = {1},
                                      .damage_thresholds = {1},
                                      .debris = {kNever, 1, 1, 0, 1},
                                      .cutting = {1, 1, 1, 1}});
  const JointType types[] = {FixedJoint{}, BallJoint{{}, kUnlimited, {}}, HingeJoint{.limits = {}},
                             SliderJoint{.limits = {}}, DistanceJoint{.limits = Limit{0, 1}}};
  const JointId joint = *world.add_joint({.type = types[0],
                                          .a = body,
                                          .b = {wall, 0},
                                          .anchor = {},
                                          .motor = {1, 1},
                                          .break_force = 1,
                                          .break_torque = 1,
                                          .collide = true});
  use(world.set_options({.gravity = {},
                         .sleep = true,
                         .broad_phase = SpatialIndex::Grid,
                         .max_debris = 1,
                         .collision_speed = 1,
                         .trail_speed = 1}),
      world.set_target(body, {}), world.set_pose(body, {}), world.set_velocity(body, {}, {}),
      world.apply_impulse(body, {}, {}), world.set_filter(body, {}), world.set_filter(wall, {}),
      world.set_motor(joint, {}), world.damage({{}, {}, 1, 1, wall}));
  use(world.time(), world.moved(), world.body(body)->sleeping, world.piece(wall, 0)->cluster,
      world.joint(joint)->force, world.collection(wall), world.piece_transforms(wall),
      world.piece_scales(wall), world.broken_bonds(wall));
  use(world.cast_ray({{}, {}, 1, 1}, {1, body, true})->front().what.piece,
      world.sweep(shapes[0], {}, {}), world.overlap(shapes[0], {}));
  const Events& e = world.events();
  use(e.breaks[0].cause == BreakCause::Load, e.removals[0].pose, e.contacts[0].impulse,
      e.overlaps[0].began, e.joint_breaks[0].joint, e.collisions[0].size, e.trails, e.sleeps,
      e.cuts[0].first, world.remove(body), world.remove(joint));
  return wall;
}

void record(World& world, DestructibleId wall) {
  Recorder recorder = *Recorder::create("c", world, {.fps = 60, .error = 0, .ground = true});
  use(recorder.add("a", wall), recorder.add("b", BodyId{}, Box{}), recorder.record(),
      recorder.finish());
  const Cache cache = *load_cache("c");
  use(cache.contents().destructibles[0].collection, cache.frame_count(), cache.frame(0)->activities,
      cache.bonds(0, 0)->load, cache.events({0, 1})->front().kind, cache.event_count(),
      export_cache(cache, "a", {.skinned = true, .vat = false}));
  Player player = *Player::create(cache);
  use(player.advance(1), player.seek(0), player.time(), player.duration(),
      player.frame().transforms, player.events());
  Playback playback =
      *Playback::create(world, cache, {.pose = {}, .start_after = 0, .start_on_hit = 1});
  use(playback.advance(1), playback.seek(0), playback.frame(), playback.events(),
      playback.hand_over_destructible(0, {}), playback.hand_over_body(0, {}));
  use(save_snapshot(world.snapshot(), "s", {.assets = {}, .exact = false}),
      world.restore(*load_snapshot("s")), decode_snapshot(*encode_snapshot(world.snapshot())));
}

void replicate(World& world, const Collection& asset) {
  ReplicationServer server = *ReplicationServer::create(world, {.min_size = 1, .tolerance = 1});
  ReplicationClient client = *ReplicationClient::create(world, {.blend_time = 1});
  const ClientId id = *server.add_client({.bytes_per_second = 1, .packet_size = 1});
  use(server.add(1, BodyId{}), server.add(2, DestructibleId{}), server.update(),
      server.read(id, client.write()), server.remove(id));
  use(client.add(1, BodyId{}), client.add(2, asset, {}), client.read(*server.write(id)),
      client.advance(1), client.destructible(2), client.remove(1));
}

void animate(World& world, SceneWorld& queued) {
  Skeleton skeleton = *import_skeleton("s");
  const std::vector<Transform> bones =
      *pose_of(skeleton, skeleton.clips[0], skeleton.clips[0].duration());
  Character character = *Character::create(world, skeleton, {.position = {}, .material = {}});
  use(fit_colliders(skeleton, 1), skeleton.bones[0].collider,
      character.set_target(world, {}, bones), character.set_pose(world, {}, bones),
      character.start_ragdoll(world), character.is_ragdoll(), character.bodies(),
      character.bone_transforms(world));
  character.remove(world);
  const CharacterId id = *queued.add_character(skeleton, {},
                                               {.user = nullptr,
                                                .poses = true,
                                                .interpolate = true,
                                                .queries = true,
                                                .state = true,
                                                .bonds = true});
  use(queued.set_target(id, {}, bones), queued.start_ragdoll(id), queued.bone_transforms(id),
      queued.bone_of({}), queued.set_proxy(id, {}));
  Vehicle car = *Vehicle::create(
      world,
      {.chassis = {}, .wheels = {{.position = {}, .radius = 1, .steers = true}}, .power = 1});
  use(car.drive(world, {.throttle = 1, .brake = 0, .steering = 0}, 1), car.chassis(),
      car.wheels(world)->front().pose);
}

void host(const Collection& asset) {
  Breaker breaker = *Breaker::create({.gravity = {}});
  const Breaker::Cluster cluster = breaker.add(asset, {}, std::array{0u})->created[0];
  use(cluster.hulls[0].points, cluster.inertia, cluster.leaving,
      breaker.set_movement(cluster.id, cluster.movement),
      breaker.strike({.target = cluster.id, .striker = {Sphere{}, 1}, .supports = {}, .within = 1})
          ->rebound,
      breaker.set_loads(cluster.id, std::array{Breaker::Load{0, {}, {}, {}, {}}}),
      breaker.step(1)->removed, breaker.bond(cluster.destructible, 0),
      breaker.release(cluster.destructible, {}), breaker.remove(cluster.id));
}

int main() {
  const Collection asset = author();
  World world({.executor = make_executor(), .simd = Simd::Avx2});
  add_fields(world);
  const DestructibleId wall = play(world, asset);
  use(world.step(1), world.state_hash(), world.stats().stages, world.options(),
      name_of(world.simd()), world.bond(wall, 0)->broken_by, world.break_bonds(wall, {}),
      world.remove_pieces(wall, {}), world.set_anchored(wall, {}, true), world.shift_origin({}),
      world.add_destructible(asset, {}, DestructibleState{}));
  record(world, wall);
  replicate(world, asset);
  host(asset);

  Scene scene = *Scene::create({.world = {},
                                .step = 1,
                                .max_steps = 1,
                                .threading = Threading::Tasks,
                                .buffering = Buffering::Triple,
                                .launch = [](const std::function<void()>& task) { task(); }});
  SceneWorld& queued = scene.world();
  animate(world, queued);
  const Proxy proxy = play(queued, asset);
  queued.run([&](World& own, Handles& handles) { return own.remove(handles[wall]); },
             When::AfterEachStep);
  use(scene.start_frame(1), scene.end_frame(), scene.flush(), scene.wait_ms(),
      scene.remove_world(*scene.add_world({})), queued.added(), queued.removed(), queued.errors(),
      queued.stats().backlog, queued.contains(proxy), queued.user(proxy), queued.pose(BodyId{}));
}
