// Rough cut faces.
#include <map>

#include "checks.hpp"
#include "core/random.hpp"

namespace rubble::test::rough_test {
namespace {

using namespace patterns;
using Face = std::array<Vec3d, 3>;

Face face_of(const CollectionData& data, const Piece& piece, uint32_t triangle) {
  const auto at = [&](int k) {
    return Vec3d(piece.center) + Vec3d(data.mesh.positions[data.mesh.triangles[triangle][k]]);
  };
  return {at(0), at(1), at(2)};
}

Vec3d area_of(const Face& f) { return cross(f[1] - f[0], f[2] - f[0]) / 2; }

/// Calls visit(triangle, face) for the cut faces, or for the others.
template <class Visit>
void for_each_face(const Collection& collection, bool interior, const Visit& visit) {
  const CollectionData& data = collection.data();
  for (const Piece& piece : data.pieces)
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t)
      if (data.triangle_is_interior[t] == interior) visit(t, face_of(data, piece, t));
}

double area_of(const Collection& collection, bool interior) {
  double area = 0;
  for_each_face(collection, interior, [&](uint32_t, const Face& f) { area += length(area_of(f)); });
  return area;
}

/// How many cut triangles have none facing them in the same place.
size_t unmatched_faces(const Collection& collection, double tolerance) {
  std::multimap<double, Face> by_key;
  const auto middle = [](const Face& f) { return (f[0] + f[1] + f[2]) / 3; };
  const auto key = [&](const Face& f) { return dot(middle(f), Vec3d{0.48, 0.6, 0.64}); };
  for_each_face(collection, true, [&](uint32_t, const Face& f) { by_key.emplace(key(f), f); });
  return size_t(std::ranges::count_if(by_key, [&](const auto& entry) {
    const Face& own = entry.second;
    if (length(area_of(own)) < tolerance) return false;
    return std::none_of(by_key.lower_bound(entry.first - tolerance),
                        by_key.upper_bound(entry.first + tolerance), [&](const auto& other) {
                          return length(middle(other.second) - middle(own)) < tolerance &&
                                 length(area_of(other.second) + area_of(own)) < tolerance;
                        });
  }));
}

/// Of lines along z through each piece, how many do not go in and out by turns.
int tangled_lines(const Collection& collection) {
  Random random(1);
  int tangled = 0;
  for (const Piece& piece : collection.pieces()) {
    for (int line = 0; line < 30; ++line) {
      const Vec3d through =
          Vec3d(piece.center) + Vec3d(random.in_cube()) * std::sqrt(double(trace(piece.gyration)));
      std::map<double, bool> leaves;
      for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t) {
        const Face f = face_of(collection.data(), piece, t);
        const Vec3d weights =
            Vec3d{area_of({through, f[1], f[2]}).z, area_of({f[0], through, f[2]}).z,
                  area_of({f[0], f[1], through}).z} /
            area_of(f).z;
        if (weights.x > 0 && weights.y > 0 && weights.z > 0)
          leaves[dot(weights, {f[0].z, f[1].z, f[2].z})] = area_of(f).z > 0;
      }
      bool inside = false;
      tangled += !std::ranges::all_of(
          leaves, [&](auto hit) { return hit.second == std::exchange(inside, !inside); });
    }
  }
  return tangled;
}

void check_rough(const Mesh& mesh, FractureOptions options) {
  const Collection flat = must(fracture(mesh, options));
  options.roughness = 1;
  const Collection rough = must(fracture(mesh, options));
  REQUIRE(rough.pieces().size() == flat.pieces().size());
  CHECK(rough.data().bonds == flat.data().bonds);
  CHECK(rough.volume() == Approx(volume_of(mesh)).epsilon(1e-5));
  CHECK(area_of(rough, true) > 1.002 * area_of(flat, true));
  CHECK(area_of(rough, false) == Approx(area_of(flat, false)).epsilon(1e-5));
  CHECK(unmatched_faces(rough, 1e-5) == 0);
  CHECK(tangled_lines(rough) == 0);
  CHECK(rough.data().mesh.triangles.size() <
        flat.data().mesh.triangles.size() + 15'000 + 600 * flat.pieces().size());

  for (uint32_t i = 0; i < rough.pieces().size(); ++i) {
    const Piece &piece = rough.pieces()[i], &before = flat.pieces()[i];
    const PieceMeasure measure = measure_piece(rough, i);
    CHECK(measure.closed);
    CHECK(measure.folded_area < 1e-5 * measure.area);
    CHECK(piece.volume == Approx(measure.volume).epsilon(1e-4));
    CHECK(length(measure.center) < 1e-5);
    const uint32_t point = rough.data().hulls[piece.hulls.first].points.first;
    CHECK(length(piece.center + rough.data().hull_points[point] - before.center -
                 flat.data().hull_points[point]) < 1e-5f);
  }
}

TEST_CASE("rough pieces are closed, fit each other and have their true masses") {
  const Mesh mesh = GENERATE(box({}, {3, 2, 2}), torus(), hollow_block().mesh());
  const Pattern pattern =
      GENERATE(Pattern{}, Pattern{Impact{}}, Pattern{Radial{}}, Pattern{Splinter{}},
               Pattern{Brick{}}, Pattern{Slice{Vec3{1, 0.3f, 0}}});
  INFO("pattern " << pattern.index() << ", " << mesh.triangles.size() << " triangles");
  check_rough(mesh, {.pieces = 20, .pattern = pattern});
}

TEST_CASE("pieces that planes cut in turn fit when they are rough") {
  const Mesh mesh = GENERATE(box({}, {3, 2, 2}), torus());
  Random random(GENERATE(1, 2, 3));
  Planes pattern;
  for (int i = 0; i < 5; ++i)
    pattern.planes.push_back({random.in_cube() * 0.4f, random.direction()});
  check_rough(mesh, {.pattern = pattern});
}

TEST_CASE("rough pieces can be fractured again, and their old faces stay") {
  const Collection rough = must(fracture(box({}, {2, 2, 2}), {.pieces = 6, .roughness = 1}));
  const Collection finer =
      must(refracture(rough, std::array{0U, 3U}, {.pieces = 5, .roughness = 1}));
  const Collection plain = must(refracture(rough, std::array{0U, 3U}, {.pieces = 5}));
  CHECK(finer.volume() == Approx(8).epsilon(1e-5));
  CHECK(area_of(finer, true) > 1.002 * area_of(plain, true));
  CHECK(tangled_lines(finer) == 0);
  for (uint32_t i = 0; i < finer.pieces().size(); ++i) CHECK(measure_piece(finer, i).closed);
  for (const uint32_t i : {1, 2, 4, 5}) CHECK(finer.pieces()[i].center == rough.pieces()[i].center);
}

TEST_CASE("roughness leaves the outer surface and its attributes in place") {
  Mesh mesh = box({}, {2, 2, 2});
  mesh.uv_sets.assign(1, {});
  for (const Vec3 p : mesh.positions) mesh.uv_sets[0].push_back({p.x + p.z, p.y});
  const Collection rough = must(fracture(mesh, {.pieces = 30, .roughness = 1}));
  const Mesh& pieces = rough.data().mesh;
  double worst = 0;
  for_each_face(rough, false, [&](uint32_t t, const Face& face) {
    for (int k = 0; k < 3; ++k) {
      const uint32_t vertex = pieces.triangles[t][k];
      const Vec2 uv = pieces.uv_sets[0][vertex];
      worst = std::max({worst, std::abs(dot(face[k], Vec3d(pieces.normals[vertex])) - 1),
                        std::abs(uv.x - face[k].x - face[k].z), std::abs(uv.y - face[k].y)});
    }
  });
  CHECK(worst < 2e-6);
  CHECK(rough.bounds().size().x == Approx(2).epsilon(1e-6));
}

TEST_CASE("relief grows with roughness, and normals follow it") {
  const auto relief = [](float roughness) {
    const Collection halves = must(
        fracture(box({}, {2, 2, 2}), {.sites = {{0, -1, 0}, {0, 1, 0}}, .roughness = roughness}));
    const Mesh& mesh = halves.data().mesh;
    double height = 0, error = 0, flat_error = 0;
    for_each_face(halves, true, [&](uint32_t t, const Face& face) {
      height = std::max(height, std::abs(face[0].y));
      Vec3 shading;
      for (const uint32_t vertex : mesh.triangles[t]) shading += mesh.normals[vertex];
      const Vec3d truth = normalized(area_of(face));
      error += length(Vec3d(normalized(shading)) - truth);
      flat_error += length(Vec3d{0, std::copysign(1.0, truth.y), 0} - truth);
    });
    CHECK(error < 0.7 * flat_error);
    return height;
  };
  const double full = relief(1);
  CHECK(full > 0.02);
  CHECK(relief(0.25f) == Approx(full / 4).epsilon(0.1));
}

TEST_CASE("rough pieces are the same for any number of threads") {
  const FractureOptions options{.pieces = 50, .roughness = 0.5f};
  CHECK((must(fracture(torus(), options)).data() ==
         must(fracture(torus(), options, {make_executor(3)})).data()));
}

TEST_CASE("roughness is from 0 to 1") {
  for (const float roughness : {-0.1f, 1.1f, std::numeric_limits<float>::quiet_NaN()})
    check_error(fracture(torus(), {.roughness = roughness}), "roughness must be");
}

}  // namespace
}  // namespace rubble::test::rough_test
