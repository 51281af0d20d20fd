#include <map>

#include "blocks.hpp"
#include "soup.hpp"
#include "stage.hpp"

namespace rubble::test::query_test {
namespace {

constexpr double kSkin = 2e-4;

Shape random_convex(Random& random) {
  const float size = 0.2f + 0.4f * share(random);
  switch (random.below(4)) {
    case 0: return Sphere{size};
    case 1: return Box{Vec3{size, size, size} + abs(random.in_cube()) * 0.5f};
    case 2: return Capsule{size / 2, 2 * size};
    default: return random_rock(random, size);
  }
}

/// Something of every kind, in motion, and a wall that a shot has broken.
struct Yard {
  explicit Yard(SpatialIndex index) : world({.broad_phase = index}) {
    Random random(2);
    HeightField terrain{.columns = 6, .size = {16, 16}};
    for (int i = 0; i < 36; ++i) terrain.heights.push_back(-2 - share(random));
    put({.shape = terrain, .motion = Motion::Static});
    put({.shape = TriangleMesh(must(to_mesh(random_rock(random, 1.5f)))),
         .motion = Motion::Kinematic,
         .position = {3, 1, 3},
         .angular_velocity = {1, 2, 0}});
    wall = must(world.add_destructible(
        collection, {.position = {0, 1, 0}, .rotation = about({0, 1, 0}, 0.3f)}));
    put({.shape = Sphere{0.2f},
         .material = {.density = 7800},
         .position = {0.6f, 1.5f, -1.5f},
         .velocity = {0, 0, 25}});
    for (int i = 0; i < 40; ++i) {
      const Shape shape =
          i % 5 ? random_convex(random)
                : Compound{{{random_convex(random), {0.4f, 0, 0}, random.rotation()},
                            {random_convex(random), {-0.4f, 0.2f, 0}, random.rotation()}}};
      Vec3 position = multiply(random.in_cube(), {5, 2, 5}) + Vec3{0, 1, 0};
      position.x += position.x < 0 ? -2 : 2;
      put({.shape = shape,
           .motion = i % 4 ? Motion::Dynamic : Motion::Static,
           .position = position,
           .rotation = random.rotation(),
           .velocity = random.in_cube() * 10,
           .angular_velocity = random.in_cube() * 10});
    }
  }

  void put(const BodyOptions& options) { shapes.emplace(add(world, options), options.shape); }

  std::vector<std::pair<BodyOrPiece, Soup>> soups() const {
    std::vector<std::pair<BodyOrPiece, Soup>> all;
    for (const auto& [id, shape] : shapes) {
      const Transform pose{state(world, id).position, state(world, id).rotation};
      const auto* compound = std::get_if<Compound>(&shape);
      for (const CompoundPart& part : compound ? compound->parts : std::vector{CompoundPart{shape}})
        all.emplace_back(id, Soup(part.shape, pose * Transform{part.position, part.rotation}));
    }
    for (uint32_t piece = 0; piece < collection.pieces().size(); ++piece)
      all.emplace_back(BodyOrPiece{wall, piece},
                       Soup(Box{{0.5f, 0.5f, 0.25f}}, world.piece_transforms(wall)[piece]));
    return all;
  }

  World world;
  Collection collection = boxes(even_cuts({3, 2, 0.75f}, {6, 4, 3}));
  DestructibleId wall;
  std::map<BodyId, Shape> shapes;
};

/// Returns how many hits there were.
size_t check_cast(const Yard& yard, const std::vector<std::pair<BodyOrPiece, Soup>>& soups,
                  const std::optional<Shape>& shape, Quat rotation, Ray ray) {
  const auto cast = [&] {
    return must(shape ? yard.world.sweep(*shape, rotation, ray) : yard.world.cast_ray(ray));
  };
  const Soup probe(shape.value_or(Sphere{0}), {ray.origin, rotation});
  const Vec3d direction = normalized(Vec3d(ray.direction));
  ray.max_hits = 1000;
  const std::vector<Hit> hits = cast();
  REQUIRE(std::ranges::is_sorted(hits, {}, &Hit::distance));

  // Nothing is met sooner than reported, and each report is of a real touch.
  std::map<BodyOrPiece, double> gaps, off_surface;
  for (const auto& [what, soup] : soups) {
    const auto hit = std::ranges::find(hits, what, &Hit::what);
    const double reach = hit == hits.end() ? ray.distance : hit->distance - 0.01;
    if (const auto path = soup.free_path(probe, direction, reach, kSkin / 10))
      CHECK(soup.distance_to(probe, direction * (*path + 0.005)) > 0);  // No more than a graze.
    if (hit == hits.end()) continue;
    double &gap = gaps.try_emplace(what, 1).first->second,
           &off = off_surface.try_emplace(what, 1).first->second;
    gap = std::min(gap, soup.distance_to(probe, direction * hit->distance));
    off = std::min(off, soup.distance_to(Soup(Sphere{0}, {hit->position})));
  }
  for (const Hit& hit : hits) {
    CHECK(gaps.at(hit.what) < kSkin);
    CHECK(length(hit.normal) == Approx(1));
    CHECK(dot(hit.normal, ray.direction) < 0);
    if (hit.distance > 0) CHECK(off_surface.at(hit.what) < kSkin);
  }

  ray.max_hits = 1;
  const std::vector<Hit> nearest = cast();
  REQUIRE(nearest.size() == std::min<size_t>(hits.size(), 1));
  if (!hits.empty()) CHECK(nearest[0].distance == Approx(hits[0].distance).margin(kSkin));
  return hits.size();
}

size_t check_overlap(const Yard& yard, const std::vector<std::pair<BodyOrPiece, Soup>>& soups,
                     const Shape& shape, const Transform& pose) {
  const std::vector<BodyOrPiece> found = must(yard.world.overlap(shape, pose));
  std::map<BodyOrPiece, double> gaps;
  for (const auto& [what, soup] : soups) {
    double& gap = gaps.try_emplace(what, 1).first->second;
    gap = std::min(gap, soup.distance_to(Soup(shape, pose)));
  }
  for (const auto& [what, gap] : gaps)
    if (gap <= 0 || gap > kSkin) CHECK(std::ranges::binary_search(found, what) == (gap <= 0));
  return found.size();
}

TEST_CASE("Rays, sweeps and overlaps agree with brute force") {
  const SpatialIndex index = GENERATE(SpatialIndex::Tree, SpatialIndex::Grid, SpatialIndex::Hybrid);
  Yard yard(index);
  Random random(10 + int(index));
  size_t rays = 0, sweeps = 0, overlaps = 0;
  for (const float wait : {0.0f, 0.1f, 0.5f}) {
    run(yard.world, wait);
    const auto soups = yard.soups();
    for (int i = 0; i < 60; ++i) {
      CAPTURE(index, wait, i);
      // All start above the terrain, which the reference takes for a sheet.
      const Vec3 origin = multiply(random.in_cube(), {6, 2, 6}) + Vec3{0, 1.5f, 0};
      const Ray ray{origin, random.in_cube() * 4 - origin, 12};
      rays += check_cast(yard, soups, std::nullopt, {}, ray);
      // Compilers evaluate arguments in different orders, so each draws at most once.
      if (i % 4 == 0) {
        const Quat turn = random.rotation();
        sweeps += check_cast(yard, soups, random_convex(random), turn, ray);
      }
      const Transform pose{origin * 0.7f, random.rotation()};
      overlaps += check_overlap(yard, soups, random_convex(random), pose);
    }
  }
  CHECK(count_clusters(yard.world, yard.wall) > 1);
  CHECK(std::min({rays, sweeps, overlaps}) > 100);
}

TEST_CASE("A ray's hit has the point and normal of theory") {
  World world;
  add_ground(world);
  const BodyId ball =
      add(world, {.shape = Sphere{1}, .motion = Motion::Static, .position = {0, 5, 0}});
  const auto hits =
      must(world.cast_ray({.origin = {0.6f, 105, 0}, .direction = {0, -3, 0}, .max_hits = 5}));
  REQUIRE(hits.size() == 2);
  CHECK(hits[0].what == BodyOrPiece(ball));
  CHECK(hits[0].distance == Approx(99.2));
  CHECK(length(hits[0].position - Vec3{0.6f, 5.8f, 0}) < 1e-4f);
  CHECK(length(hits[0].normal - Vec3{0.6f, 0.8f, 0}) < 1e-3f);
  CHECK(hits[1].distance == Approx(105));
  CHECK(must(world.cast_ray({{0.6f, 105, 0}, {0, -1, 0}, 99})).empty());
  CHECK(must(world.cast_ray({{0, 5, 0}, {1, 0, 0}, kUnlimited})).at(0).distance == 0);
}

TEST_CASE("No ray slips between the triangles of a level") {
  Random random(4);
  HeightField field{.columns = 33, .size = {320, 320}};
  for (int i = 0; i < 33 * 33; ++i) field.heights.push_back(share(random));
  const Mesh mesh = must(to_mesh(field));
  World world;
  add(world,
      {.shape = GENERATE(0, 1) ? Shape(field) : TriangleMesh(mesh), .motion = Motion::Static});
  size_t misses = 0;
  for (const auto [a, b, c] : mesh.triangles) {
    const Vec3 aim =
        random.below(2) ? mesh.positions[a] : (mesh.positions[b] + mesh.positions[c]) / 2;
    if (std::max(std::abs(aim.x), std::abs(aim.z)) > 155) continue;
    const Vec3 back = Vec3{0, 50, 0} + random.in_cube() * float(random.below(2) * 30);
    const auto hits = must(world.cast_ray({aim + back, -back}));
    misses += hits.empty() || length(hits[0].position - aim) > 2e-3f || hits[0].normal.y < 0.9f;
  }
  CHECK(misses == 0);
}

TEST_CASE("A sweep may slide along, or leave, what it rests on") {
  World world;
  add(world, {.shape = Box{{10, 1, 10}}, .motion = Motion::Static, .position = {0, -0.5f, 0}});
  const Shape shape = GENERATE(Shape(Box{}), Shape(Sphere{}), Shape(Capsule{0.25f, 0.5f}));
  const auto hits = [&](Vec3 direction) {
    return must(world.sweep(shape, {}, {{0, 0.5f, 0}, direction})).size();
  };
  CHECK(hits({1, 0, 0}) == 0);
  CHECK(hits({0, 1, 0}) == 0);
  CHECK(hits({1, -0.1f, 0}) == 1);
}

TEST_CASE("Queries have layers of their own") {
  World world;
  const auto put = [&](float x, const Filter& filter, bool sensor = false) {
    return BodyOrPiece(add(world, {.shape = Box{},
                                   .motion = Motion::Static,
                                   .position = {x, 0, 0},
                                   .filter = filter,
                                   .sensor = sensor}));
  };
  const BodyOrPiece sensor = put(2, {}, true), glass = put(4, {.query_layers = 2}),
                    smoke = put(6, {.layers = 0, .collides_with = 0}), stone = put(8, {});
  const auto first = [&](const QueryFilter& filter) {
    return must(world.cast_ray({{}, {1, 0, 0}}, filter)).at(0).what;
  };
  CHECK(first({}) == glass);
  CHECK(first({.sensors = true}) == sensor);
  CHECK(first({.layers = 1}) == smoke);
  CHECK(first({.layers = 1, .ignore = smoke.body}) == stone);
  must(world.set_filter(glass.body, {}));
  CHECK(first({.layers = 1}) == glass);
  must(world.remove(glass.body));
  CHECK(first({}) == smoke);
  must(world.set_pose(stone.body, {{1, 0, 0}}));
  CHECK(first({}) == stone);
}

TEST_CASE("Asking does not change a simulation") {
  Yard asked(SpatialIndex::Tree), left(SpatialIndex::Tree);
  for (int frame = 0; frame < 30; ++frame) {
    CHECK_FALSE(must(asked.world.overlap(Sphere{8}, {})).empty());
    run(asked.world, kFrame);
    run(left.world, kFrame);
  }
  CHECK(asked.world.state_hash() == left.world.state_hash());
}

TEST_CASE("Bad queries get errors") {
  const World world;
  const Ray ray{{}, {1, 0, 0}};
  CHECK(must(world.cast_ray(ray)).empty());
  for (const Ray& bad : {Ray{}, Ray{{NAN, 0, 0}, {1, 0, 0}}, Ray{{}, {NAN, 0, 0}},
                         Ray{{}, {1, 0, 0}, -1}, Ray{{}, {1, 0, 0}, NAN}, Ray{{}, {1, 0, 0}, 1, 0}})
    CHECK_FALSE(world.cast_ray(bad));
  CHECK_FALSE(world.sweep(Sphere{0}, {}, ray));
  CHECK_FALSE(world.sweep(Sphere{}, {0, 0, 0, 0}, ray));
  CHECK_FALSE(world.overlap(Plane{}, {}));
  CHECK_FALSE(world.overlap(Box{}, {{0, NAN, 0}}));
}

}  // namespace
}  // namespace rubble::test::query_test
