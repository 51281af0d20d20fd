#include "hulls/hulls.hpp"

#include <rubble/import.hpp>
#include <rubble/shape.hpp>

#include "checks.hpp"
#include "collection/examine.hpp"
#include "collection/mass.hpp"
#include "core/random.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::hulls_test {
namespace {

/// Each mesh is a piece, whatever it overlaps. Only its hulls mean anything.
Collection with_hulls(const std::vector<Mesh>& meshes, const FractureOptions& options = {},
                      Executor* executor = nullptr) {
  CollectionData data;
  Mesh& all = data.mesh;
  for (const Mesh& mesh : meshes) {
    const auto first = uint32_t(all.positions.size());
    const Vec3 center = bounds_of(mesh).center();
    data.pieces.push_back(
        {.center = center,
         .volume = 1,
         .gyration = Mat3::identity(),
         .vertices = {first, uint32_t(mesh.positions.size())},
         .triangles = {uint32_t(all.triangles.size()), uint32_t(mesh.triangles.size())}});
    for (const Vec3 position : mesh.positions) all.positions.push_back(position - center);
    for (const auto [a, b, c] : mesh.triangles)
      all.triangles.push_back({first + a, first + b, first + c});
  }
  data.triangle_is_interior.resize(all.triangles.size());
  must(cutting::add_hulls(data, options, {executor}));
  return must(Collection::create(std::move(data)));
}

/// In the collection's frame.
std::vector<Polyhedron> hulls_of(const Collection& collection) {
  std::vector<Polyhedron> hulls;
  for (const Piece& piece : collection.pieces()) {
    for (const Hull& hull : piece.hulls.of(collection.data().hulls)) {
      std::vector<Vec3> points;
      for (const Vec3 point : hull.points.of(collection.data().hull_points))
        points.push_back(piece.center + point);
      if (auto placed = convex_hull(points, 128)) hulls.push_back(*placed);
    }
  }
  return hulls;
}

/// How many hulls a point is further inside than `depth`.
int hulls_at(std::span<const Polyhedron> hulls, Vec3 point, float depth) {
  return int(std::ranges::count_if(hulls, [&](const Polyhedron& hull) {
    return std::ranges::all_of(hull.faces, [&](const auto& face) {
      return face.offset - dot(face.normal, point) > depth;
    });
  }));
}

double diagonal_of(const Collection& collection) { return length(collection.bounds().size()); }

Examination check_hulls(const Collection& collection, const FractureOptions& options = {}) {
  Examination found = examine(collection);
  CHECK(found.flat_hulls == 0);
  CHECK(found.most_hull_vertices <= options.hull_vertices);
  CHECK(found.stand_off <= options.hull_tolerance * diagonal_of(collection));
  CHECK(found.overlap <= 1.1e-4 * diagonal_of(collection));
  return found;
}

TEST_CASE("a convex piece has one hull, which is the piece if that is simple") {
  const Collection wall = sound_fracture(box({}, {4, 3, 0.2f}), {.pieces = 100});
  const Examination found = check_hulls(wall);
  CHECK(found.most_hulls == 1);
  CHECK(found.hull_volume == Approx(2.4).epsilon(1e-5));

  const FractureOptions fine{.pieces = GENERATE(1U, 7U), .hull_tolerance = 0.001f};
  CHECK(check_hulls(sound_fracture(must(to_mesh(Sphere{})), fine), fine).most_hulls == 1);
}

TEST_CASE("a shape made of boxes is split at its inner corners") {
  const Blocks ell({3, 3, 1}, [](int x, int y, int) { return x == 0 || y == 0; });
  const Blocks cup({3, 3, 3}, [](int x, int y, int z) { return x != 1 || z != 1 || y == 0; });
  const Transform pose{{3, 4, 5}, normalized(GENERATE(Quat{}, Quat{1, 2, 3, 4}))};
  for (const auto& [blocks, fewest] : {std::pair(ell, 2U), {frame(), 4U}, {cup, 5U}}) {
    const Examination found = check_hulls(with_hulls({moved(blocks.mesh(), pose)}));
    CHECK(found.most_hulls >= fewest);
    CHECK(found.most_hulls <= fewest + 1);
    CHECK(found.hull_volume == Approx(blocks.volume()).epsilon(0.01));
  }
}

TEST_CASE("hulls fill a solid once, and leave the space around it") {
  const uint64_t seed = GENERATE(1, 2, 3);
  Random random(seed);
  const Blocks blocks({5, 5, 2}, [&](int x, int y, int z) {
    return z == 0 ? x % 2 == 0 || y % 2 == 0 : x % 2 == 0 && y % 2 == 0;
  });
  const Collection collection =
      must(fracture(blocks.mesh(), {.pieces = GENERATE(1U, 4U, 30U), .seed = seed}));
  const std::vector<Polyhedron> hulls = hulls_of(collection);
  const double margin = 0.01 * diagonal_of(collection);
  for (int trial = 0; trial < 3000; ++trial) {
    const Vec3 point = multiply(random.in_cube() + Vec3{1, 1, 1}, {2.5f, 2.5f, 1});
    int inside = 0;  // Of the corners of a cube around the point.
    for (const Vec3d corner : lattice(Vec3d(point) - Vec3d{margin, margin, margin}, 2 * margin, 2))
      inside += blocks.contains(corner);
    REQUIRE(hulls_at(hulls, point, 1e-3f) <= (inside > 0 ? 1 : 0));
    if (inside == 8) REQUIRE(hulls_at(hulls, point, -float(margin) / 4) >= 1);
  }
}

TEST_CASE("hulls keep to any tolerance and number of vertices") {
  const FractureOptions options{.pieces = 5,
                                .hull_tolerance = GENERATE(0.004f, 0.03f, 1.0f),
                                .hull_vertices = GENERATE(4U, 12U, 128U)};
  const Examination found = check_hulls(must(fracture(torus(), options)), options);
  if (options.hull_tolerance == 1) CHECK(found.most_hulls == 1);
}

TEST_CASE("a hull stays in its cell, and loses little of its piece") {
  const Mesh mesh = GENERATE(torus(), frame().mesh(), box({}, {1, 2, 3}));
  const std::vector<Vec3d> sites = baseline::random_sites(mesh, 150, 1);
  const Collection collection = sound_fracture(mesh, {.sites = sites});
  for (const Piece& piece : collection.pieces()) {
    const Vec3d site = sites[nearest_site(sites, Vec3d(piece.center))];
    double outside = 0, volume = 0;
    for (const Hull& hull : piece.hulls.of(collection.data().hulls)) {
      const auto points = hull.points.of(collection.data().hull_points);
      volume += mass_properties(convex_hull(points, 32).value()).volume;
      for (const Vec3 point : points) {
        const Vec3d p = Vec3d(piece.center) + Vec3d(point);
        outside = std::max(outside, length(p - site) - length(p - sites[nearest_site(sites, p)]));
      }
    }
    CHECK(outside < 1e-5);
    CHECK(volume > 0.95 * piece.volume);
  }
}

TEST_CASE("pieces that overlap get hulls that fill their union once") {
  const Mesh cube = box({}, {1, 1, 1});
  const auto [meshes, volume] = GENERATE_REF(table<std::vector<Mesh>, double>({
      {{cube, box({0.5f, 0, 0}, {1, 1, 1})}, 1.5},
      {{cube, box({0.5f, 0.5f, 0.5f}, {1, 1, 1})}, 1.875},
      {{box({}, {5, 1, 1}), box({}, {1, 5, 1})}, 9},
      {{box({}, {3, 3, 3}), cube}, 27},
      {{cube, cube, cube}, 1},
      {{hollow_block().mesh(), box({2.5f, 2.5f, 2.5f}, {1, 1, 1})}, 99},
  }));
  CHECK(check_hulls(with_hulls(meshes)).hull_volume == Approx(volume).epsilon(1e-3));
}

TEST_CASE("a heap of pieces in each other comes apart, the same on any number of threads") {
  Random random(GENERATE(1, 2));
  std::vector<Mesh> meshes;
  for (int i = 0; i < 12; ++i) {
    const Vec3 axis = random.in_cube();
    const Mesh shape = i % 6 == 0 ? torus() : box({}, Vec3{1, 1, 1} + random.in_cube() * 0.8f);
    meshes.push_back(
        moved(shape, {random.in_cube() * 1.5f, normalized(Quat{axis.x, axis.y, axis.z, 1})}));
  }
  const Collection alone = with_hulls(meshes);
  check_hulls(alone);
  CHECK(with_hulls(meshes, {}, make_executor(3).get()).data() == alone.data());
}

TEST_CASE("a piece gets a hull however thin or tiny it is") {
  const Vec3 size = GENERATE(Vec3{1, 1, 1e-8f}, Vec3{1, 0, 1}, Vec3{1, 1e-9f, 0},
                             Vec3{1e-9f, 1e-9f, 1e-9f}, Vec3{});
  Mesh speck = box({}, {1, 1, 1});
  for (Vec3& position : speck.positions) position = multiply(position, size);
  const Quat turn = normalized(GENERATE(Quat{}, Quat{1, 2, 3, 4}));
  const Collection collection = with_hulls({moved(speck, {{}, turn}), box({3, 0, 0}, {1, 1, 1})});
  const Examination found = check_hulls(collection);
  CHECK(found.hull_volume == Approx(1).margin(1e-4));
  CHECK(found.shortfall < 1e-4);
}

TEST_CASE("hull options out of range are refused") {
  for (const float tolerance : {0.0f, 0.0009f, -1.0f, 1.5f, std::nanf("")})
    check_error(fracture(torus(), {.hull_tolerance = tolerance}), "hull tolerance");
  for (const uint32_t vertices : {0, 3, 129})
    check_error(fracture(torus(), {.hull_vertices = vertices}), "hull vertices");
}

TEST_CASE("the hulls of real meshes fit and do not overlap", "[meshes]") {
  for (const char* name : {"GlassVaseFlowers.glb", "cube_gears.3mf", "dungeon_crates_stacked.glb",
                           "goathead.obj", "tower_draco.gltf"}) {
    INFO(name);
    check_hulls(must(fracture(must(import_mesh(real_mesh(name))), {.pieces = 50})));
  }
}

TEST_CASE("splitting makes headway in large pieces with many small hollows", "[meshes]") {
  for (const char* name : {"barrel.glb", "cycloidal.ply"}) {
    INFO(name);
    const Mesh mesh = must(import_mesh(real_mesh(name)));
    CHECK(check_hulls(must(fracture(mesh, {.pattern = patterns::Parts{}}))).most_hulls < 2000);
  }
}

}  // namespace
}  // namespace rubble::test::hulls_test
