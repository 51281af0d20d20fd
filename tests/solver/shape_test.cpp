// The mass of each shape, how it rests and rolls, and what is refused.
#include <functional>

#include "collision/model_cache.hpp"
#include "concave.hpp"

namespace rubble::collision::shape_test {
namespace {

using namespace test;

Model model_of(const Shape& shape) { return must(Model::of(shape, true, Simd::Portable)); }

/// Over a grid within 1.5 m of the origin. `count` is how many parts a point is in.
MassProperties integrate(const std::function<int(Vec3)>& count) {
  constexpr int kCells = 100;
  constexpr double kCell = 3.0 / kCells;
  Random random(1);
  double total = 0;
  Vec3d first;
  Mat3d second;
  for (int i = 0; i < kCells * kCells * kCells; ++i) {
    const int x = i % kCells, y = i / kCells % kCells, z = i / kCells / kCells;
    const Vec3d point = Vec3d{x + random.unit(), y + random.unit(), z + random.unit()} * kCell -
                        Vec3d{1.5, 1.5, 1.5};
    const int weight = count(Vec3(point));
    total += weight;
    first += point * weight;
    second += Mat3d::outer(point, point) * weight;
  }
  const Vec3d center = first / total;
  const Mat3d spread = second * (1 / total) - Mat3d::outer(center, center);
  return {total * kCell * kCell * kCell, center, Mat3d::identity() * trace(spread) - spread};
}

void check_same(const MassProperties& mass, const MassProperties& expected, double tolerance) {
  CHECK(mass.volume == Approx(expected.volume).epsilon(tolerance));
  CHECK(length(mass.center - expected.center) < tolerance);
  const Mat3d error = mass.gyration - expected.gyration;
  CHECK(length(error.x) + length(error.y) + length(error.z) < tolerance * trace(expected.gyration));
}

bool is_in(const TaperedCapsule& capsule, Vec3 point) {
  for (int step = 0; step <= 64; ++step) {
    const float t = float(step) / 64,
                radius = std::lerp(capsule.bottom_radius, capsule.top_radius, t);
    if (length_squared(point - Vec3{0, (t - 0.5f) * capsule.length, 0}) < radius * radius)
      return true;
  }
  return false;
}

bool is_in(const Box& box, Vec3 point) {
  return Bounds{box.size * -0.5f, box.size * 0.5f}.contains({point, point});
}

bool is_in(const Model& model, Vec3 point) {
  return std::ranges::any_of(model.parts, [&](const Geometry& part) {
    return hull_kernels(Simd::Portable).highest_face(part.hull, point - part.center).value <= 1e-5f;
  });
}

Mesh box_mesh(Vec3 size) { return must(to_mesh(Box{size})); }

Mesh bowl_mesh() {
  std::vector<Vec2> outline;
  for (int step = 0; step < 18; ++step) {
    const float radius = step < 9 ? 1 : 0.9f;
    const float angle = kTurn / 32 * float(step < 9 ? step : 17 - step);
    outline.push_back({radius * std::sin(angle), -radius * std::cos(angle)});
  }
  return lathed(outline, 24);
}

TEST_CASE("capsules have the mass that adding up small cells gives") {
  for (const TaperedCapsule capsule : {TaperedCapsule{0.5f, 0.5f, 1.6f},
                                       {0.8f, 0.2f, 1.2f},
                                       {0.1f, 0.9f, 0.9f},
                                       {0.2f, 0.9f, 0.5f}}) {
    CAPTURE(capsule.bottom_radius);
    const Model model = model_of(capsule);
    check_same(model.mass, integrate([&](Vec3 point) { return is_in(capsule, point); }), 0.005);
    const Geometry& geometry = model.parts[0];
    const Vec3 out = normalized(Vec3{1, (capsule.bottom_radius - capsule.top_radius) / 2, 0});
    CHECK(is_in(capsule, geometry.center + out * (0.99f * geometry.inner_radius())));
  }
  CHECK(model_of(TaperedCapsule{0.2f, 0.9f, 0.5f}).parts[0].kind == Geometry::Kind::Sphere);
  CHECK(model_of(Capsule{0.2f, 0}).parts[0].kind == Geometry::Kind::Sphere);
}

TEST_CASE("a compound has the mass of its parts, wherever they are turned") {
  Random random(2);
  const Transform rod{{0.4f, 0.3f, 0}, random.rotation()}, box{{-0.4f, 0, 0.3f}, random.rotation()};
  const TaperedCapsule capsule{0.5f, 0.2f, 0.8f};
  const Box slab{{1.2f, 0.4f, 0.8f}};
  const Vec3 ball{0, -0.8f, 0};
  const Compound compound{{{capsule, rod.position, rod.rotation},
                           {slab, box.position, box.rotation},
                           {Sphere{0.4f}, ball}}};
  check_same(model_of(compound).mass, integrate([&](Vec3 point) {
               return is_in(capsule, inverse(rod) * point) + is_in(slab, inverse(box) * point) +
                      (length(point - ball) < 0.4f);
             }),
             0.005);
}

TEST_CASE("a convex shape of many points keeps its mass and rests at its height") {
  Random random(3);
  Convex ball;
  for (int i = 0; i < 5000; ++i) ball.points.push_back(random.direction() + Vec3{0, 200, 0});
  CHECK(model_of(ball).mass.volume == Approx(kTurn * 2 / 3).epsilon(0.005));
  World world;
  add_ground(world);
  const BodyId body = add(world, {.shape = ball, .position = {0, -198.9f, 0}});
  run(world, 1);
  const BodyState end = state(world, body);
  CHECK((end.position + end.rotation * Vec3{0, 200, 0}).y == Approx(0.98).margin(0.025));
}

TEST_CASE("a mesh has its own mass, inside out or not, and none in a cavity") {
  for (const bool inside_out : {false, true}) {
    Mesh ring;
    append(ring, ring_mesh(1, 0.4f, 128, 96), {0.05f, 0.2f, 0}, inside_out);
    check_same(model_of(TriangleMesh(ring)).mass, integrate([](Vec3 p) {
                 return std::hypot(std::hypot(p.x - 0.05f, p.z) - 1, p.y - 0.2f) < 0.4f;
               }),
               0.005);

    Mesh crate;
    append(crate, box_mesh({1, 1, 1}), {0.3f, 0, 0}, !inside_out);
    append(crate, box_mesh({2, 2, 2}), {}, inside_out);
    append(crate, box_mesh({1, 0.4f, 1}), {0, 1.25f, 0}, !inside_out);  // A mirrored part.
    const Model model = model_of(TriangleMesh(crate));
    CHECK(model.parts.size() == 2);
    check_same(model.mass, integrate([](Vec3 p) {
                 return is_in(Box{{2, 2, 2}}, p) - is_in(Box{}, p - Vec3{0.3f, 0, 0}) +
                        is_in(Box{{1, 0.4f, 1}}, p - Vec3{0, 1.25f, 0});
               }),
               0.005);
  }
}

TEST_CASE("a ring's few hulls fill its tube and leave its hole") {
  for (const float tube : {0.05f, 0.15f, 0.3f, 0.6f}) {
    for (const auto [segments, sides] : {std::array{12u, 6u}, {24u, 12u}, {64u, 32u}}) {
      CAPTURE(tube, segments);
      const Model model = model_of(TriangleMesh(ring_mesh(1, tube, segments, sides)));
      CHECK(model.parts.size() <= 16);
      for (uint32_t i = 0; i < segments; ++i) {
        const Vec3 out = about({0, 1, 0}, kTurn * float(i) / float(segments)) * Vec3{1, 0, 0};
        CHECK(is_in(model, out));
        CHECK(!is_in(model, out * (0.92f - tube)));
      }
    }
  }
}

TEST_CASE("a bowl holds a ball, and a ball rolls under a table") {
  const Vec3 far = GENERATE(Vec3{}, Vec3{300, -200, 100});  // From the mesh's origin.
  Mesh bowl, table;
  append(bowl, bowl_mesh(), far);
  append(table, box_mesh({2, 0.1f, 1}), far + Vec3{0, 0.75f, 0});
  for (const float x : {-0.9f, 0.9f})
    for (const float z : {-0.4f, 0.4f})
      append(table, box_mesh({0.05f, 0.75f, 0.05f}), far + Vec3{x, 0.375f, z});
  CHECK(model_of(TriangleMesh(table)).parts.size() == 5);
  CHECK(model_of(TriangleMesh(bowl)).parts.size() < 50);

  World world;
  add_ground(world);
  add(world, {.shape = TriangleMesh(bowl), .position = Vec3{5, 1, 0} - far});
  const BodyId held = add(world, {.shape = Sphere{0.1f}, .position = {5, 0.5f, 0}});
  const BodyId desk = add(world, {.shape = TriangleMesh(table), .position = -far});
  const BodyId rolled =
      add(world, {.shape = Sphere{0.3f}, .position = {0, 0.3f, -2}, .velocity = {0, 0, 3}});
  run(world, 2);
  CHECK(state(world, held).position.y == Approx(0.22).margin(0.05));
  CHECK(state(world, rolled).position.z > 2);
  const BodyState end = state(world, desk);
  CHECK(end.sleeping);
  CHECK(length(end.position + end.rotation * far) < 0.005f);
}

TEST_CASE("capsules come to rest on a plane, on a box, across a beam and on two others") {
  const Quat lying = about({0, 0, 1}, kTurn / 4);
  const auto fixed = [](const Shape& shape, Vec3 position, Quat rotation = {}) {
    return BodyOptions{
        .shape = shape, .motion = Motion::Static, .position = position, .rotation = rotation};
  };
  const Capsule capsule{0.1f, 1};
  const std::vector<std::pair<std::vector<BodyOptions>, float>> supports{
      {{fixed(Plane{}, {})}, 0.1f},
      {{fixed(Box{{4, 1, 4}}, {0, -0.5f, 0})}, 0.1f},
      {{fixed(Box{{2, 1, 2}}, {0.8f, -0.5f, 0})}, 0.1f},
      {{fixed(Box{{0.3f, 1, 2}}, {0.05f, -0.5f, 0})}, 0.1f},
      {{fixed(capsule, {0.2f, 0, 0.12f}, lying), fixed(capsule, {0.2f, 0, -0.12f}, lying)}, 0.16f}};
  for (size_t i = 0; i < supports.size(); ++i) {
    CAPTURE(i);
    World world;
    for (const BodyOptions& support : supports[i].first) add(world, support);
    const BodyId body = add(
        world,
        {.shape = capsule, .position = {0, 0.25f, 0}, .rotation = about({0, 0, 1}, 0.03f) * lying});
    run(world, 2);
    const BodyState end = state(world, body);
    CHECK(end.sleeping);
    CHECK(end.position.y == Approx(supports[i].second).margin(0.002));
    CHECK(std::abs((end.rotation * Vec3{0, 1, 0}).y) < 0.003f);
  }
}

TEST_CASE("a tapered capsule lies on both of its ends") {
  World world;
  add(world, {.shape = Box{{9, 1, 9}}, .motion = Motion::Static, .position = {0, -0.5f, 0}});
  const BodyId body = add(world, {.shape = TaperedCapsule{0.3f, 0.1f, 1},
                                  .position = {0, 0.5f, 0},
                                  .rotation = about({0, 0, 1}, 1.5f)});
  run(world, 3);
  const BodyState end = state(world, body);
  CHECK(end.sleeping);
  CHECK((end.position + end.rotation * Vec3{0, -0.5f, 0}).y == Approx(0.3).margin(0.002));
  CHECK((end.position + end.rotation * Vec3{0, 0.5f, 0}).y == Approx(0.1).margin(0.002));
}

TEST_CASE("a capsule rolls smoothly down an incline, as fast as theory says") {
  const float slope = GENERATE(0.02f, 0.3f), length = GENERATE(0.2f, 2.0f), radius = 0.1f;
  const bool on_box = GENERATE(false, true);
  CAPTURE(slope, length, on_box);
  World world({.gravity = Vec3{std::sin(slope), -std::cos(slope), 0} * kGravity});
  if (on_box)
    add(world, {.shape = Box{{40, 1, 9}}, .motion = Motion::Static, .position = {0, -0.5f, 0}});
  else
    add_ground(world);
  const BodyId body = add(world, {.shape = Capsule{radius, length},
                                  .position = {0, radius, 0},
                                  .rotation = about({1, 0, 0}, kTurn / 4)});
  const float ends = 4 * radius / 3;  // As a length of the cylinder that weighs as much.
  const float acceleration =
      kGravity * std::sin(slope) / (1 + (0.5f * length + 0.4f * ends) / (length + ends));
  float bump = 0;
  for (int frame = 0; frame < 120; ++frame) {
    run(world, kFrame);
    bump = std::max(bump, std::abs(state(world, body).position.y - radius));
  }
  const BodyState end = state(world, body);
  CHECK(bump < 0.001f);
  CHECK(end.velocity.x == Approx(2 * acceleration).epsilon(0.02));
  CHECK(end.position.x == Approx(2 * acceleration).epsilon(0.02));
  CHECK(-end.angular_velocity.z * radius == Approx(end.velocity.x).epsilon(0.02));
}

TEST_CASE("equal shapes share a model, until the last is dropped") {
  ModelCache cache;
  const auto get = [&](const Shape& shape, bool solid) {
    return must(cache.get(shape, solid, Simd::Portable));
  };
  const Mesh mesh = ring_mesh(1, 0.2f, 12, 6);
  const std::vector<Shape> shapes{TriangleMesh(mesh), ring_of_capsules(1, 0.2f, 8),
                                  ring_of_capsules(1, 0.3f, 8), HeightField{2, {0, 1, 0, 0}},
                                  HeightField{2, {0, 1, 0, 0}, {2, 2}}};
  std::vector<std::shared_ptr<const Model>> models;
  models.reserve(std::size(shapes));
  for (const Shape& shape : shapes) models.push_back(get(shape, true));
  CHECK(models[1] != models[2]);
  CHECK(models[3] != models[4]);
  for (size_t i = 0; i < shapes.size(); ++i) CHECK(get(shapes[i], true) == models[i]);
  CHECK(get(TriangleMesh(mesh), true) == models[0]);
  CHECK(get(shapes[0], false)->parts[0].kind == Geometry::Kind::Surface);
  const std::weak_ptr<const Model> first = models[0];
  models.clear();
  CHECK(first.expired());
  CHECK(get(shapes[0], true)->parts.size() > 1);
}

TEST_CASE("a shape that cannot be a body is refused, and the world is as it was") {
  Mesh open = box_mesh({1, 1, 1}), flipped = open;
  open.triangles.pop_back();
  std::swap(flipped.triangles[0][0], flipped.triangles[0][1]);
  const Mesh sheet{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {{0, 1, 2}, {0, 2, 1}}};
  const Convex flat{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}}};
  const std::vector<std::pair<Shape, const char*>> faults{
      {TriangleMesh(open), "open"},
      {TriangleMesh(flipped), "wrong way"},
      {TriangleMesh(sheet), "flat"},
      {TriangleMesh(box_mesh({1e-6f, 1e-6f, 1e-6f})), "0.02 mm"},
      {TriangleMesh(box_mesh({1e8f, 1e8f, 1e8f})), "2,000 km"},
      {flat, "flat"},
      {Capsule{NAN, 1}, "radius"},
      {Capsule{1, -1}, "length"},
      {Capsule{1, 1e8f}, "2,000 km"},
      {TaperedCapsule{1, 0, 1}, "radius"},
      {Compound{}, "part"},
      {Compound{{{Box{}}, {flat}}}, "part 1"},
      {Compound{{{Box{}}, {Sphere{1e-30f}}}}, "part 1"},
      {Compound{{{Box{}}, {Box{}, {1e8f, 0, 0}}}}, "part 1"},
      {HeightField{2, {0, 1, 0, 0}}, "dynamic"},
      {Plane{}, "dynamic"}};
  World world, untouched;
  for (const auto& [shape, cause] : faults) check_error(world.add_body({.shape = shape}), cause);
  CHECK(add(world, {}) == add(untouched, {}));
  for (World* each : {&world, &untouched}) run(*each, 0.1f);
  CHECK(world.state_hash() == untouched.state_hash());
}

}  // namespace
}  // namespace rubble::collision::shape_test
