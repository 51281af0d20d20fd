#include <limits>
#include <rubble/shape.hpp>
#include <tuple>

#include "collection/mass.hpp"
#include "hull_checks.hpp"
#include "support/catch.hpp"

using namespace rubble;
using namespace rubble::test;

namespace {

constexpr uint32_t kAll = std::numeric_limits<uint32_t>::max();
constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

Polyhedron sound_hull(const std::vector<Vec3>& points, uint32_t max_vertices = kAll) {
  const auto hull = convex_hull(points, max_vertices);
  REQUIRE(hull.has_value());
  Polyhedron result = hull.value_or(Polyhedron{});
  if (const std::string fault = fault_in(result, points); !fault.empty()) FAIL(fault);
  REQUIRE(result.vertices.size() <= max_vertices);
  return result;
}

/// For points in general position: a triangle is a face if no point is above it.
double brute_force_volume(const std::vector<Vec3>& points) {
  double volume = 0;
  for (size_t a = 0; a < points.size(); ++a)
    for (size_t b = 0; b < a; ++b)
      for (size_t c = 0; c < a; ++c) {
        const Vec3d origin(points[a]);
        const Vec3d normal = cross(Vec3d(points[b]) - origin, Vec3d(points[c]) - origin);
        const auto below = [&](Vec3 p) { return dot(normal, Vec3d(p) - origin) < 1e-12; };
        if (std::all_of(points.begin(), points.end(), below)) volume += dot(normal, origin) / 6;
      }
  return volume;
}

MassProperties mass_of(const Mesh& mesh) {
  return mass_properties(Points(mesh.positions.begin(), mesh.positions.end()), mesh.triangles);
}

double distance(const Mat3d& a, const Mat3d& b) {
  return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z);
}

/// By position, every edge must be used once in each direction.
bool is_closed(const Mesh& mesh) {
  std::multiset<std::array<float, 6>> forward, backward;
  for (const Triangle& triangle : mesh.triangles)
    for (int i = 0; i < 3; ++i) {
      const Vec3 a = mesh.positions[triangle[i]], b = mesh.positions[triangle[(i + 1) % 3]];
      forward.insert({a.x, a.y, a.z, b.x, b.y, b.z});
      backward.insert({b.x, b.y, b.z, a.x, a.y, a.z});
    }
  return forward == backward && std::adjacent_find(forward.begin(), forward.end()) == forward.end();
}

}  // namespace

TEST_CASE("hulls of random points agree with brute force") {
  for (uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::vector<Vec3> points(4 + random.below(30));
    for (Vec3& point : points) point = seed % 2 ? random.in_cube() : random.direction();
    CHECK(mass_properties(sound_hull(points)).volume ==
          Approx(brute_force_volume(points)).epsilon(1e-5));
  }
}

TEST_CASE("a Voronoi cell keeps its polygons") {
  int exact = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Cell cell = voronoi_cell(random);
    const double size = std::pow(10, random.between(-5, 4));
    const auto points = placed(cell.corners, {size, size, size}, random.rotation(),
                               Vec3d(random.in_cube()) * size * 5);
    const Polyhedron hull = sound_hull(points);
    CHECK(hull.faces.size() <= cell.face_count);
    CHECK(loss_of(hull, points) < tolerance_for(points));
    exact += hull.faces.size() == cell.face_count;
  }
  CHECK(exact >= 295);  // A face smaller than the tolerance may go.
}

TEST_CASE("boxes and cylinders have their own faces, however they are sampled and placed") {
  Random random(3);
  Points repeated;
  for (int copy = 0; copy < 5; ++copy)
    for (const Vec3d corner : lattice(2))
      repeated.push_back(corner + Vec3d(random.in_cube()) * 1e-6);
  const std::tuple<Points, size_t, size_t> shapes[] = {{lattice(2), 8, 6},
                                                       {lattice(7), 8, 6},
                                                       {repeated, 8, 6},
                                                       {cylinder(12, 4), 24, 14},
                                                       {cylinder(64, 2), 128, 66}};
  for (const auto& shape : shapes)
    for (int i = 0; i < 60; ++i) {
      const double size = std::pow(10, random.between(-5, 4)), height = i % 3 == 2 ? 1e-2 : 1;
      CAPTURE(std::get<0>(shape).size(), i);
      const Polyhedron hull = sound_hull(placed(std::get<0>(shape), Vec3d{1, height, 1} * size,
                                                i < 6 ? Quat{} : random.rotation(),
                                                Vec3d(random.in_cube()) * size * (i % 2)));
      CHECK(hull.vertices.size() == std::get<1>(shape));
      CHECK(hull.faces.size() == std::get<2>(shape));
    }
}

TEST_CASE("a thin or distant box is still a box") {
  Random random(4);
  for (int i = 0; i < 50; ++i) {
    CAPTURE(i);
    for (const Vec3d size : {Vec3d{1, 1e-4, 1}, Vec3d{1, 1e-4, 1e-4}}) {
      const Polyhedron hull = sound_hull(placed(lattice(2), size, random.rotation()));
      CHECK(hull.faces.size() == 6);
      CHECK(mass_properties(hull).volume == Approx(size.y * size.z).epsilon(1e-2));
    }
    const Vec3d far = Vec3d(random.direction()) * 1e4;
    CHECK(sound_hull(placed(lattice(2), {1, 1, 1}, random.rotation(), far)).faces.size() == 6);
  }
}

TEST_CASE("awkward points give sound hulls that lose nothing") {
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto points = awkward_points(random, 1e-4);
    const Polyhedron hull = sound_hull(points);
    CHECK(loss_of(hull, points) < tolerance_for(points));
    sound_hull(hull.vertices, 4 + random.below(30));
  }
}

TEST_CASE("on the verge of flatness, a hull's vertices always have a hull") {
  int solid = 0;
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const double thin = std::pow(10, random.between(-7.5, -5.5));
    const Points shape = awkward_shape(random);
    auto hull = convex_hull(placed(shape, {1, thin, seed % 2 ? thin : 1}, random.rotation()), 32);
    if (!hull) continue;
    ++solid;
    if (const std::string fault = topology_fault(*hull); !fault.empty()) FAIL(fault);
    REQUIRE(convex_hull(hull->vertices, 128).has_value());
  }
  CHECK(solid > 500);
  CHECK(solid < 1500);
}

TEST_CASE("a cap on vertices loses little") {
  Random random(5);
  std::vector<Vec3> ball(3000);
  for (Vec3& point : ball) point = random.direction();
  const double sphere = 4 * std::numbers::pi / 3;
  // The best 32 points on a sphere hold 84% of it, and 32 random ones 75% on average.
  CHECK(mass_properties(sound_hull(ball, 32)).volume > 0.78 * sphere);
  CHECK(mass_properties(sound_hull(ball, 128)).volume > 0.94 * sphere);
  CHECK(sound_hull(ball, 4).faces.size() == 4);
  CHECK(mass_properties(sound_hull(placed(lattice(5)), 8)).volume == Approx(1));
}

TEST_CASE("points without a volume have no hull") {
  Random random(6);
  for (int i = 0; i < 200; ++i) {
    const Vec3d scale{1, 0, double(i % 2)}, offset = Vec3d(random.in_cube()) * i;
    CHECK_FALSE(convex_hull(placed(lattice(4), scale, random.rotation(), offset), 32));
  }
  CHECK_FALSE(convex_hull({}, 32));
  CHECK_FALSE(convex_hull(std::vector<Vec3>(9, Vec3{1, 2, 3}), 32));
  std::vector<Vec3> cube = placed(lattice(2));
  CHECK_FALSE(convex_hull(cube, 3));
  cube[5].y = kNotANumber;
  CHECK_FALSE(convex_hull(cube, 32));
}

TEST_CASE("mass properties match the textbook") {
  const Quat turn = Random(7).rotation();
  const Mat3d matrix(to_matrix(turn));
  const auto box = mass_properties(sound_hull(placed(lattice(2), {1, 2, 3}, turn, {4, 5, 6})));
  CHECK(box.volume == Approx(6));
  CHECK(length(box.center - Vec3d{4, 5, 6}) < 1e-5);
  CHECK(distance(box.gyration,
                 matrix * Mat3d::diagonal(Vec3d{13, 10, 5} / 12) * transposed(matrix)) < 1e-5);

  const Vec3d far{1e7, -2e7, 3e7};
  const Points corners = {far, far + Vec3d{1, 0, 0}, far + Vec3d{0, 1, 0}, far + Vec3d{0, 0, 1}};
  std::vector<Triangle> triangles = {{1, 2, 3}, {0, 2, 1}, {0, 1, 3}, {0, 3, 2}};
  const Mat3d gyration = Mat3d{{6, 1, 1}, {1, 6, 1}, {1, 1, 6}} * (1.0 / 80);
  for (const double sign : {1, -1}) {
    const MassProperties mass = mass_properties(corners, triangles);
    CHECK(mass.volume == Approx(sign / 6));
    CHECK(length(mass.center - far - Vec3d{0.25, 0.25, 0.25}) < 1e-8);
    CHECK(distance(mass.gyration, gyration) < 1e-14);
    for (Triangle& triangle : triangles) std::swap(triangle[0], triangle[1]);
  }
  CHECK(mass_properties(corners, {}).volume == 0);
}

TEST_CASE("a shape's mesh is closed, and has its volume, outward normals and unmirrored UVs") {
  const std::tuple<Shape, double, double> shapes[] = {
      {Box{{1, 2, 3}}, 6, 1e-6},
      {Sphere{2}, 32 * std::numbers::pi / 3, 0.01},
      {Capsule{1, 3}, (4.0 / 3 + 3) * std::numbers::pi, 0.005},
      {Capsule{2, 0}, 32 * std::numbers::pi / 3, 0.005},
      {Capsule{2, 1e-12f}, 32 * std::numbers::pi / 3, 0.005},
      // Two caps and the frustum between them.
      {TaperedCapsule{2, 1, 2}, (9 + 0.625 / 3 + 2.625) * std::numbers::pi, 0.005},
      {TaperedCapsule{0.5f, 2, 1}, 32 * std::numbers::pi / 3, 0.005},
      {Compound{{{Box{{1, 2, 3}}, {5, 0, 0}, {1, 2, 3, 4}}, {Box{}}}}, 7, 1e-6},
      {Convex{placed(cylinder(6, 3))}, 3 * std::sqrt(3) / 8, 1e-6}};
  for (const auto& [shape, volume, error] : shapes) {
    const Mesh mesh = must(to_mesh(shape));
    must(validate(mesh));
    CHECK(is_closed(mesh));
    CHECK(mass_of(mesh).volume == Approx(volume).epsilon(error));
    for (const Triangle& t : mesh.triangles) {
      const Vec3 a = mesh.positions[t[0]], b = mesh.positions[t[1]], c = mesh.positions[t[2]];
      CHECK(dot(normalized(cross(b - a, c - a)), mesh.normals.at(t[0])) > 0.99f);
      const Vec2 p = mesh.uv_sets.at(0)[t[0]], q = mesh.uv_sets[0][t[1]], r = mesh.uv_sets[0][t[2]];
      CHECK((q.x - p.x) * (r.y - p.y) < (q.y - p.y) * (r.x - p.x));  // V points down.
    }
  }
  CHECK(bounds_of(must(to_mesh(Box{{2, 4, 6}}))) == Bounds{{-1, -2, -3}, {1, 2, 3}});
  CHECK(bounds_of(Mesh{}).empty());
}

TEST_CASE("a height field's mesh is centred, faces up, and is cut along the rising diagonal") {
  const Mesh mesh = must(to_mesh(HeightField{3, {0, 1, 2, 3, 4, 5}, {4, 6}}));
  CHECK(mesh.positions ==
        std::vector<Vec3>{{-2, 0, -3}, {0, 1, -3}, {2, 2, -3}, {-2, 3, 3}, {0, 4, 3}, {2, 5, 3}});
  CHECK(mesh.triangles == std::vector<Triangle>{{0, 4, 1}, {0, 3, 4}, {1, 5, 2}, {1, 4, 5}});
  for (const Vec3 normal : mesh.normals) CHECK(length(normal - normalized(Vec3{-1, 2, -1})) < 1e-6);
}

TEST_CASE("a bad shape is refused with its cause") {
  const std::pair<Shape, const char*> shapes[] = {
      {Sphere{0}, "radius"},
      {Sphere{kNotANumber}, "radius"},
      {Box{{1, -1, 1}}, "size"},
      {Box{{1, 1, HUGE_VALF}}, "size"},
      {Sphere{2e9f}, "at most 1e9"},
      {Capsule{0, 1}, "radius"},
      {Capsule{1, -1}, "length"},
      {TaperedCapsule{1, kNotANumber, 1}, "top radius"},
      {TaperedCapsule{1, 1, kNotANumber}, "length"},
      {TriangleMesh({}), "has area"},
      {TriangleMesh({{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 1, 2}}}), "has area"},
      {TriangleMesh({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 3}}}), "triangle 0"},
      {TriangleMesh({{{0, 0, 0}, {1e10f, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}}), "vertex 1"},
      {HeightField{}, "at least 2 rows"},
      {HeightField{2, {0, 0}}, "at least 2 rows"},
      {HeightField{2, {0, 0, 0, 0, 0}}, "do not fill rows of 2"},
      {HeightField{2, {0, 0, kNotANumber, 0}}, "height 2"},
      {HeightField{2, {0, 0, 0, 0}, {1, 0}}, "size"},
      {Compound{}, "at least one part"},
      {Compound{{{Box{}}, {Plane{}}}}, "part 1 of a compound: it must be"},
      {Compound{{{Sphere{-1}}}}, "part 0 of a compound: a sphere's radius"},
      {Compound{{{Box{}, {kNotANumber, 0, 0}}}}, "position"},
      {Compound{{{Box{}, {}, {0, 0, 0, 0}}}}, "rotation"},
      {Convex{}, "at least 4 points"},
      {Convex{{{0, 0, 0}, {1, 0, 0}, {0, kNotANumber, 0}, {0, 0, 1}}}, "point 2"},
      {Convex{placed(lattice(2), {1, 0, 1})}, "flat"}};
  for (const auto& [shape, cause] : shapes) {
    check_error(validate(shape), cause);
    check_error(to_mesh(shape), cause);
  }
  must(validate(Plane{}));
  check_error(to_mesh(Plane{}), "plane");
}
