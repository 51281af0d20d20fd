// Dirty meshes whose true solids are known.
#include <numbers>

#include "checks.hpp"
#include "core/random.hpp"
#include "likeness.hpp"

namespace rubble::test::repair_test {
namespace {

/// Fractures a mesh, checks its pieces against the true volume, and returns what was repaired.
std::string repairs_to(const Mesh& mesh, double volume, const FractureOptions& options = {20}) {
  FractureReport report;
  check_none(faults_of(must(fracture(mesh, options, {.report = &report})), volume));
  CHECK(report.warnings.empty());
  std::string all;
  for (const std::string& step : report.repairs) all += (all.empty() ? "" : "; ") + step;
  return all;
}

Mesh cube() { return box({}, {1, 1, 1}); }

Vec3 normal_of(const Mesh& mesh, Triangle t) {
  const Vec3 a = mesh.positions[t[0]];
  return normalized(cross(mesh.positions[t[1]] - a, mesh.positions[t[2]] - a));
}

Mesh without_side(Mesh mesh, Vec3 side) {
  std::erase_if(mesh.triangles, [&](Triangle t) { return dot(normal_of(mesh, t), side) > 0.999f; });
  return mesh;
}

/// A grid of quads over the unit square.
Mesh sheet(uint32_t across, uint32_t along, const std::function<Vec3d(double, double)>& at) {
  Mesh mesh;
  for (uint32_t i = 0; i <= across; ++i) {
    for (uint32_t j = 0; j <= along; ++j) {
      const auto v = uint32_t(mesh.positions.size()), u = v - along - 1;
      mesh.positions.push_back(Vec3(at(double(i) / across, double(j) / along)));
      if (i > 0 && j > 0)
        mesh.triangles.insert(mesh.triangles.end(), {{u - 1, v - 1, v}, {u - 1, v, u}});
    }
  }
  return mesh;
}

Mesh square() {
  return sheet(1, 1, [](double u, double v) { return Vec3d{u, v, 0}; });
}

TEST_CASE("a sound mesh is not repaired, even where its solids touch at an edge") {
  CHECK(repairs_to(torus(), volume_of(torus()), {.strict = true}).empty());
  CHECK(repairs_to(hollow_block().mesh(), 98, {.strict = true}).empty());
  CHECK(repairs_to(together({cube(), box({1, 1, 0}, {1, 1, 1})}), 2, {.strict = true}).empty());
}

TEST_CASE("two unit cubes overlapping by half have volume 1.5") {
  const Mesh mesh = together({cube(), box({0.5f, 0, 0}, {1, 1, 1})});
  CHECK(repairs_to(mesh, 1.5).starts_with("united overlapping parts"));
  check_error(fracture(mesh, {.strict = true}), "needs repair, which would have united");
  CHECK(must(diagnose(mesh)).repairs.size() == 1);
}

TEST_CASE("parts that only touch are bonded") {
  const Mesh mesh = together({cube(), box({0.3f, 1, 0.2f}, {1, 1, 1})});
  const Collection collection = must(fracture(mesh, {.sites = {{0, 0, 0}, {0, 1, 0}}}));
  REQUIRE(collection.bonds().size() == 1);
  CHECK(collection.bonds()[0].area == Approx(0.7 * 0.8).epsilon(1e-4));
}

TEST_CASE("boxes that cross, touch, repeat and share planes give the volume of their cells") {
  Random random(GENERATE(range(0, 40)));
  constexpr uint32_t kSide = 5;
  bool filled[kSide][kSide][kSide] = {};
  Mesh mesh;
  for (uint32_t count = 2 + random.below(10); count > 0; --count) {
    Vector3<uint32_t> low, high;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = random.below(kSide);
      high[axis] = low[axis] + 1 + random.below(kSide - low[axis]);
    }
    for (uint32_t x = low.x; x < high.x; ++x)
      for (uint32_t y = low.y; y < high.y; ++y)
        for (uint32_t z = low.z; z < high.z; ++z) filled[x][y][z] = true;
    mesh = together({mesh, box(Vec3(low + high) / 2, Vec3(high - low))});
  }
  double volume = 0;
  for (const auto& plane : filled)
    for (const auto& row : plane) volume += double(std::count(row, row + kSide, true));
  repairs_to(mesh, volume);
  // Turned, the faces share their planes only as far as floats allow.
  repairs_to(moved(mesh, {random.in_cube(), random.rotation()}), volume);
}

TEST_CASE("a union in general position has the volume that sampling finds") {
  Random random(GENERATE(1, 2, 3));
  std::vector<Transform> poses;
  Mesh mesh;
  for (int i = 0; i < 12; ++i) {
    poses.push_back({random.in_cube() * 0.5f, random.rotation()});
    mesh = together({mesh, moved(box({}, {2, 0.6f, 0.4f}), poses.back())});
  }
  constexpr int kSamples = 400'000;
  int inside = 0;
  for (int i = 0; i < kSamples; ++i) {
    const Vec3 point = random.in_cube() * 1.6f;
    inside += std::any_of(poses.begin(), poses.end(), [&](const Transform& pose) {
      const Vec3 p = abs(inverse(pose) * point);
      return p.x < 1 && p.y < 0.3f && p.z < 0.2f;
    });
  }
  const Collection collection = must(fracture(mesh));
  check_none(faults_of(collection, collection.volume()));
  CHECK(collection.volume() == Approx(std::pow(3.2, 3) * inside / kSamples).epsilon(0.015));
  CHECK(likeness(mesh, collection, 1e-5) == 1);
}

TEST_CASE("a part inside another adds nothing, and a part in a cavity stays") {
  CHECK(repairs_to(together({cube(), box({}, {0.3f, 0.3f, 0.3f})}), 1) ==
        "removed parts that lay inside others");
  CHECK(repairs_to(together({hollow_block().mesh(), box({2.5, 2.5, 2.5}, {1, 1, 1})}), 99).empty());
}

TEST_CASE("a repaired surface keeps its attributes, and its normals face out") {
  Mesh mesh = together({without_side(cube(), {1, 0, 0}), box({-0.4f, 0.3f, 0.2f}, {1, 1, 1})});
  mesh.materials = {{.name = "first"}, {.name = "second"}};
  mesh.uv_sets.resize(1);
  mesh.normals.resize(mesh.positions.size());
  for (const Vec3 p : mesh.positions) {
    mesh.uv_sets[0].push_back({p.x + p.z, p.y});
    mesh.colors.push_back({0.5f + 0.4f * p.x, 0.5f + 0.4f * p.y, 0.5f + 0.4f * p.z});
  }
  for (const Triangle& t : mesh.triangles) {
    mesh.triangle_materials.push_back(mesh.triangle_materials.size() >= 10);
    for (const uint32_t v : t) mesh.normals[v] = normal_of(mesh, t);
  }
  if (GENERATE(false, true)) mesh = inside_out(mesh);

  const Collection collection = must(fracture(mesh, {.pieces = 10}));
  CHECK(collection.volume() == Approx(2 - 0.6 * 0.7 * 0.8));
  const Mesh& cut = collection.data().mesh;
  for (const Piece& piece : collection.pieces()) {
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t) {
      if (collection.data().triangle_is_interior[t]) continue;
      Vec3 middle;
      for (const uint32_t v : cut.triangles[t]) {
        const Vec3 p = cut.positions[v] + piece.center;
        middle += p / 3;
        REQUIRE(cut.uv_sets[0][v].x == Approx(p.x + p.z).margin(1e-5));
        REQUIRE(cut.colors[v].g == Approx(0.5f + 0.4f * p.y).margin(1e-5));
        REQUIRE(dot(cut.normals[v], normal_of(cut, cut.triangles[t])) > 0.99f);
      }
      const Vec3 far = abs(middle);
      REQUIRE(cut.triangle_materials[t] == (std::max({far.x, far.y, far.z}) > 0.50001f));
    }
  }
}

TEST_CASE("triangles wound at random, doubled or degenerate still make the solid") {
  Random random(3);
  Mesh mesh = torus();
  const double volume = volume_of(mesh);
  for (Triangle& t : mesh.triangles)
    if (random.below(2)) std::swap(t[0], t[1]);
  CHECK(repairs_to(mesh, volume).find("wound the wrong way") != std::string::npos);
  for (uint32_t i = 0; i < 30; ++i) {
    const auto [a, b, c] = mesh.triangles[7 * i];
    mesh.triangles.insert(mesh.triangles.end(),
                          {i % 2 ? Triangle{a, b, c} : Triangle{b, a, c}, {a, a, b}});
  }
  CHECK(repairs_to(mesh, volume).starts_with("removed 30 doubled triangles"));
}

TEST_CASE("a soup of triangles with hairline cracks is stitched") {
  Random random(4);
  const Mesh whole = torus();
  const float width = GENERATE(1e-6f, 1e-4f);
  Mesh soup;
  for (const Triangle& t : whole.triangles) {
    const auto first = uint32_t(soup.positions.size());
    for (const uint32_t v : t)
      soup.positions.push_back(whole.positions[v] + random.in_cube() * width);
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  FractureReport report;
  const Collection collection = must(fracture(soup, {}, {.report = &report}));
  CHECK(collection.volume() == Approx(volume_of(whole)).epsilon(1e-3));
  CHECK(report.repairs == std::vector<std::string>{"stitched 6912 open edges along cracks"});
}

TEST_CASE("faces divided in different ways are stitched along their edges") {
  Mesh mesh;
  for (uint32_t face = 0; face < 6; ++face) {
    mesh = together({mesh, sheet(face + 1, 2 * face + 3, [&](double u, double v) {
                       Vec3d p;
                       p[int(face % 3)] = face < 3;
                       p[int(face + 1) % 3] = face < 3 ? u : v;
                       p[int(face + 2) % 3] = face < 3 ? v : u;
                       return p;
                     })});
  }
  const std::string said = repairs_to(moved(mesh, {{}, Random(1).rotation()}), 1);
  CHECK((said.starts_with("stitched") && said.ends_with("along cracks")));
}

TEST_CASE("holes are filled") {
  CHECK(repairs_to(without_side(cube(), {1, 0, 0}), 1) == "filled 1 hole");
  // A flat tile, open where it lies on the floor.
  CHECK(repairs_to(without_side(box({}, {4, 0.1f, 4}), {0, -1, 0}), 1.6) == "filled 1 hole");
  // The end of a pipe gets a ring, and its bore stays open.
  const Blocks pipe({3, 3, 4}, [](int x, int y, int) { return x != 1 || y != 1; });
  CHECK(repairs_to(without_side(pipe.mesh(), {0, 0, 1}), 32) == "filled 2 holes");
  // A flat stone with no back, pushed into a slab.
  const Mesh stone = without_side(box({0, 0, 0.5f}, {0.8f, 0.8f, 0.1f}), {0, 0, -1});
  CHECK(
      repairs_to(together({cube(), stone}), 1 + 0.64 * 0.05).starts_with("filled 1 hole; united"));

  Random random(5);
  Mesh worn = torus();
  std::erase_if(worn.triangles, [&](Triangle) { return random.below(8) == 0; });
  const Collection collection = must(fracture(worn));
  check_none(faults_of(collection, collection.volume()));
  CHECK(collection.volume() == Approx(volume_of(torus())).epsilon(0.005));
}

TEST_CASE("a wall between two rooms of one solid is removed") {
  const Mesh mesh = together({cube(), without_side(box({1, 0, 0}, {1, 1, 1}), {-1, 0, 0})});
  CHECK(repairs_to(mesh, 2) == "removed 2 hidden triangles of inner walls");
}

TEST_CASE("a sheet gets a wall behind it, whether it has one side or two") {
  Mesh other_side = square();
  other_side.triangles = {{0, 1, 2}, {1, 3, 2}};
  const Mesh mesh = GENERATE_COPY(square(), together({square(), inside_out(square())}),
                                  together({square(), other_side}));
  CHECK(repairs_to(mesh, 0.005 * std::numbers::sqrt2)
            .ends_with("gave 1 sheet a thickness of 0.00707 m"));
  repairs_to(mesh, 0.05, {.thickness = 0.05f});
  CHECK(must(fracture(mesh)).bounds().high.z == Approx(0).margin(1e-6));
  check_error(fracture(mesh, {.strict = true}), "the mesh ");
}

TEST_CASE("the walls of two sheets back to back meet, and hide neither") {
  const Mesh mesh = together({square(), moved(inside_out(square()), {{0, 0, -0.004f}})});
  repairs_to(mesh, 0.004);
}

TEST_CASE("a thickness makes a shell of an open box, and leaves a closed one solid") {
  repairs_to(without_side(cube(), {0, 1, 0}), 1 - 0.8 * 0.8 * 0.9, {.thickness = 0.1f});
  repairs_to(cube(), 1, {.thickness = 0.1f});
}

TEST_CASE("a wall thicker than its shell is wide all but fills it") {
  const float thickness = GENERATE(0.6f, 0.9f, 1.5f);
  const Mesh open = without_side(cube(), {0, 1, 0});
  CHECK(must(fracture(open, {.thickness = thickness})).volume() == Approx(1).epsilon(0.005));
}

TEST_CASE("quads that are doubled in reverse, on their other diagonals, count once") {
  Mesh mesh = torus();
  const double volume = volume_of(mesh);
  for (size_t t = 0, count = mesh.triangles.size(); t < count; t += 2) {
    const auto [a, b, c] = mesh.triangles[t];
    const uint32_t d = mesh.triangles[t + 1][2];
    mesh.triangles.insert(mesh.triangles.end(), {{d, c, b}, {d, b, a}});
  }
  CHECK(repairs_to(mesh, volume) == "removed 2304 doubled triangles");
}

TEST_CASE("a fin on a solid gets a wall, and the solid stays solid") {
  const Mesh fin = moved(square(), {{0.5f, -0.5f, 0.5f}});
  repairs_to(together({fin, cube()}), 1.05, {.thickness = 0.05f});
}

TEST_CASE("a Möbius strip, and a sheet with detail finer than its wall, become solids") {
  const Mesh strip = sheet(64, 2, [](double u, double v) {
    const double angle = 2 * std::numbers::pi * u,
                 radius = 1 + (v - 0.5) * 0.5 * std::cos(angle / 2);
    return Vec3d{radius * std::cos(angle), (v - 0.5) * 0.5 * std::sin(angle / 2),
                 radius * std::sin(angle)};
  });
  Random random(6);
  const Mesh gravel = sheet(60, 60, [&](double u, double v) {
    return Vec3d{v, 0.01 * random.unit(), u};
  });
  const auto [mesh, area] =
      GENERATE_COPY(std::pair(strip, std::numbers::pi), std::pair(gravel, 1.0));
  const Collection collection = must(fracture(mesh, {.thickness = 0.04f}));
  check_none(faults_of(collection, collection.volume()));
  CHECK(collection.volume() == Approx(0.04 * area).epsilon(0.1));
  CHECK(likeness(mesh, collection, 1e-4) > 0.99);
}

}  // namespace
}  // namespace rubble::test::repair_test
