// What the solver takes from a collection: bonds and mass.
#include <map>

#include "checks.hpp"
#include "collection/mass.hpp"

namespace rubble::test::physics_test {
namespace {

double distance(const Mat3d& a, const Mat3d& b) {
  return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z);
}

/// The integrals of 1, p and p pᵀ over a face or a solid.
struct Integrals {
  double size = 0;
  Vec3d first;
  Mat3d second;

  void add(double weight, Vec3d center, const Mat3d& spread = {}) {
    size += weight;
    first += center * weight;
    second += (spread + Mat3d::outer(center, center)) * weight;
  }
  Vec3d center() const { return first / size; }
  Mat3d spread() const { return second * (1 / size) - Mat3d::outer(center(), center()); }
};

Mat3d spread_of(const Piece& piece) {
  const Mat3d gyration(piece.gyration);
  return Mat3d::identity() * (trace(gyration) / 2) - gyration;
}

using Polygon = std::vector<Vec3d>;

Polygon behind(const Polygon& polygon, Vec3d on_plane, Vec3d normal) {
  Polygon kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d a = polygon[i], b = polygon[(i + 1) % polygon.size()];
    const double above_a = dot(a - on_plane, normal), above_b = dot(b - on_plane, normal);
    if (above_a <= 0) kept.push_back(a);
    if ((above_a <= 0) != (above_b <= 0))
      kept.push_back(a + (b - a) * above_a / (above_a - above_b));
  }
  return kept;
}

/// Clips the plane between two sites by every other site, and then to each cube in turn.
Integrals shared_face(const Blocks& blocks, std::span<const Vec3d> sites, size_t i, size_t j) {
  const Vec3d middle = (sites[i] + sites[j]) / 2, normal = normalized(sites[j] - sites[i]);
  const Vec3d u = normalized(cross(normal, {1, 2, 3})) * 100, v = cross(normal, u);
  Polygon face{middle + u, middle + v, middle - u, middle - v};
  for (size_t k = 0; k < sites.size(); ++k)
    if (k != i && k != j) face = behind(face, (sites[i] + sites[k]) / 2, sites[k] - sites[i]);
  Integrals integrals;
  for (const Vec3d corner : blocks.corners) {
    Polygon part = face;
    for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
      part = behind(behind(part, corner, -axis), corner + axis, axis);
    for (size_t k = 2; k < part.size(); ++k) {
      const Vec3d a = part[0], b = part[k - 1], c = part[k];
      // A triangle's three midpoints integrate a quadratic exactly.
      for (const Vec3d twice : {a + b, b + c, c + a})
        integrals.add(length(cross(b - a, c - a)) / 6, twice / 2);
    }
  }
  return integrals;
}

TEST_CASE("bonds are the faces that brute force finds") {
  const Blocks blocks = GENERATE(full_block(3), frame(), hollow_block());
  const std::vector<Vec3d> sites = sites_around(blocks.mesh(), GENERATE(2, 6, 40), 5);
  FractureReport report;
  const Collection collection = sound_fracture(blocks.mesh(), {.sites = sites}, &report);
  REQUIRE(report.merged_slivers == 0);

  std::map<std::pair<size_t, size_t>, Integrals> bonded;  // A cell's islands are added up.
  for (const Bond& bond : collection.bonds()) {
    const size_t i = nearest_site(sites, Vec3d(collection.pieces()[bond.pieces[0]].center));
    const size_t j = nearest_site(sites, Vec3d(collection.pieces()[bond.pieces[1]].center));
    REQUIRE(i < j);
    CHECK(length(Vec3d(bond.normal) - normalized(sites[j] - sites[i])) < 1e-6);
    bonded[{i, j}].add(bond.area, Vec3d(bond.center), Mat3d(bond.spread));
  }
  for (size_t i = 0; i < sites.size(); ++i) {
    for (size_t j = i + 1; j < sites.size(); ++j) {
      INFO("sites " << i << " and " << j);
      const Integrals expected = shared_face(blocks, sites, i, j), found = bonded[{i, j}];
      CHECK(found.size == Approx(expected.size).epsilon(1e-5).margin(1e-6));
      if (expected.size < 1e-4) continue;
      CHECK(length(found.center() - expected.center()) < 1e-4);
      CHECK(distance(found.spread(), expected.spread()) <
            1e-4 * std::sqrt(trace(expected.spread())));
    }
  }
}

TEST_CASE("the pieces' masses add up to the solid's") {
  const Blocks stairs({4, 4, 3}, [](int x, int y, int z) { return x + z >= y + 1; });
  Integrals expected, found;
  for (const Vec3d corner : stairs.corners)
    expected.add(1, corner + Vec3d{0.5, 0.5, 0.5}, Mat3d::identity() * (1.0 / 12));
  const Collection collection = sound_fracture(stairs.mesh(), {.pieces = GENERATE(1U, 5U, 200U)});
  for (uint32_t i = 0; i < collection.pieces().size(); ++i) {
    const Piece& piece = collection.pieces()[i];
    found.add(piece.volume, Vec3d(piece.center), spread_of(piece));
    CHECK(length(measure_piece(collection, i).center) < 1e-6);
  }
  CHECK(found.size == Approx(expected.size).epsilon(1e-6));
  CHECK(length(found.center() - expected.center()) < 1e-6);
  CHECK(distance(found.spread(), expected.spread()) < 1e-5);
}

TEST_CASE("each piece's mass is that of the points nearest to its site") {
  const Blocks blocks = hollow_block();
  const std::vector<Vec3d> sites = sites_around(blocks.mesh(), 4, 1);
  const Collection collection = sound_fracture(blocks.mesh(), {.sites = sites});
  REQUIRE(collection.pieces().size() == sites.size());
  constexpr double kStep = 1.0 / 16;
  std::vector<Integrals> cells(sites.size());
  for (const Vec3d corner : blocks.corners)
    for (const Vec3d p : lattice(corner + Vec3d{0.5, 0.5, 0.5} * kStep, kStep, 16))
      cells[nearest_site(sites, p)].add(kStep * kStep * kStep, p);
  for (size_t i = 0; i < sites.size(); ++i) {
    const Piece& piece = collection.pieces()[i];
    CHECK(piece.volume == Approx(cells[i].size).epsilon(2e-3));
    CHECK(length(Vec3d(piece.center) - cells[i].center()) < 3e-3);
    CHECK(distance(spread_of(piece), cells[i].spread()) < 5e-3 * trace(cells[i].spread()));
  }
}

}  // namespace
}  // namespace rubble::test::physics_test
