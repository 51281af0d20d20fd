// The shapes of the pieces.
#include <voro++.hh>

#include "checks.hpp"
#include "core/file.hpp"
#include "core/random.hpp"
#include "support/files.hpp"

namespace rubble::test::cut_test {
namespace {

std::vector<double> sorted_volumes(const Collection& collection) {
  std::vector<double> volumes;
  for (const Piece& piece : collection.pieces()) volumes.push_back(piece.volume);
  std::sort(volumes.begin(), volumes.end());
  return volumes;
}

TEST_CASE("a box's pieces are voro++'s cells") {
  const uint64_t seed = GENERATE(1, 2, 3);
  const Mesh mesh = box({}, {4, 3, 2});
  const std::vector<Vec3d> sites = sites_around(mesh, 300, seed);
  const Collection collection = sound_fracture(mesh, {.sites = sites});
  REQUIRE(collection.pieces().size() == sites.size());

  voro::container container(-2, 2, -1.5, 1.5, -1, 1, 4, 4, 4, false, false, false, 8);
  for (size_t i = 0; i < sites.size(); ++i)
    container.put(int(i), sites[i].x, sites[i].y, sites[i].z);
  voro::c_loop_all loop(container);
  voro::voronoicell cell;
  size_t compared = 0;
  for (bool more = loop.start(); more; more = loop.inc(), ++compared) {
    REQUIRE(container.compute_cell(cell, loop));
    const PieceMeasure piece = measure_piece(collection, loop.pid());
    CHECK(piece.volume == Approx(cell.volume()).epsilon(1e-5));
    CHECK(piece.area == Approx(cell.surface_area()).epsilon(1e-5));
    Vec3d offset;
    cell.centroid(offset.x, offset.y, offset.z);
    CHECK(length(Vec3d(collection.pieces()[loop.pid()].center) - sites[loop.pid()] - offset) <
          1e-5);
  }
  CHECK(compared == sites.size());
}

TEST_CASE("concave solids' pieces are those of CGAL's boolean") {
  check_against_cgal(torus(), 3, 1);
  check_against_cgal(torus(), 40, 2);
  check_against_cgal(frame().mesh(), 30, 3);
  const Blocks comb({9, 6, 1}, [](int x, int y, int) { return y == 0 || x % 2 == 0; });
  check_against_cgal(comb.mesh(), 12, 4);
}

TEST_CASE("a lattice cuts a block into plain cubes") {
  const Mesh mesh = GENERATE(box({2, 2, 2}, {4, 4, 4}), full_block(4).mesh());
  // The larger lattice also has cells that only touch the block.
  const auto sites = GENERATE(lattice({0.5, 0.5, 0.5}, 1, 4), lattice({-0.5, -0.5, -0.5}, 1, 6));
  const Collection collection = sound_fracture(mesh, {.sites = sites});
  REQUIRE(collection.pieces().size() == 64);
  for (const Piece& piece : collection.pieces()) {
    CHECK(piece.volume == Approx(1).margin(4e-6));  // A millionth of the block's side.
    CHECK(piece.triangles.count == 12);
  }
  CHECK(collection.bonds().size() == 3 * 4 * 4 * 3);
  for (const Bond& bond : collection.bonds()) CHECK(bond.area == Approx(1).epsilon(1e-6));
}

TEST_CASE("a plane may pass through a cube's vertices, edges and faces") {
  const auto volumes = [](Vec3d on_plane, Vec3d normal) {
    return sorted_volumes(
        sound_fracture(full_block(1).mesh(), {.sites = {on_plane - normal, on_plane + normal}}));
  };
  for (const Vec3d outward : {Vec3d{1, 0, 0}, Vec3d{1, 1, 0}, Vec3d{1, 1, 1}}) {
    CHECK(volumes({1, 1, 1}, outward) == std::vector{1.0});
    CHECK(volumes({0, 0, 0}, outward) == std::vector{1.0});
  }
  const auto halves = volumes({0, 0, 0}, {1, -1, 0}), corner = volumes({1, 0, 0}, {1, 1, 1});
  REQUIRE(halves.size() == 2);
  CHECK(halves[0] == Approx(0.5).epsilon(1e-6));
  REQUIRE(corner.size() == 2);
  CHECK(corner[0] == Approx(1.0 / 6).epsilon(1e-6));
}

TEST_CASE("random blocks survive sites on their own lattice") {
  Random random(1);
  for (int round = 0; round < 400; ++round) {
    INFO("round " << round);
    // Such cubes often meet at only an edge or a corner.
    const Blocks blocks({4, 4, 3}, [&](int x, int, int) { return x == 0 || random.unit() < 0.6; });
    const double step = round % 2 ? 1 : 0.5, share = random.between(0.02, 0.6) * step;
    // Rounding, or a nudge near the cutter's tolerance, makes the cuts only nearly degenerate.
    const Transform pose = round % 3 ? Transform{} : Transform{random.in_cube(), random.rotation()};
    const double nudge = round % 5 ? 0 : std::pow(10, random.between(-8, -4));
    std::vector<Vec3d> sites{{}};
    for (const Vec3d site : lattice({}, step, int(4 / step) + 1))
      if (random.unit() < share)
        sites.push_back(Vec3d(pose * Vec3(site)) + Vec3d(random.in_cube()) * nudge);
    const Mesh mesh = moved(blocks.mesh(), pose);
    // A plane that grazes a face leaves a true knife edge, which the judge takes for a fold.
    const double most_folded = nudge > 0 ? 5e-3 : 1e-4;
    check_none(faults_of(must(fracture(mesh, {.sites = sites})), volume_of(mesh), most_folded));
  }
}

TEST_CASE("crossed beams part cleanly where one lies on the other") {
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    const Transform pose = round ? Transform{random.in_cube(), random.rotation()} : Transform{};
    const Collection pair =
        sound_fracture(moved(crossed_beams().mesh(), pose),
                       {.sites = {Vec3d(pose * Vec3{1, -1, 1}), Vec3d(pose * Vec3{1, 3, 1})}});
    REQUIRE(pair.pieces().size() == 2);
    CHECK(measure_piece(pair, 0).area == Approx(14).epsilon(1e-4));
    CHECK(pair.bonds()[0].area == Approx(1).epsilon(1e-4));
  }
}

TEST_CASE("sites may repeat, or lie on one line, circle or sphere") {
  const Mesh cube = box({}, {2, 2, 2});
  const auto count = [&](std::vector<Vec3d> sites) {
    return sound_fracture(cube, {.sites = std::move(sites)}).pieces().size();
  };
  CHECK(count({{0, 0, 0}}) == 1);
  CHECK(count({{50, 0, 0}}) == 1);
  CHECK(count({{0, 0, 0}, {1e30, 0, 0}}) == 1);
  CHECK(count({{0.5, 0, 0}, {-0.5, 0, 0}, {0.5, 0, 0}, {-0.5, 0, 0}}) == 2);
  CHECK(count({{-0.5, -0.5, -0.5}, {0, 0, 0}, {0.25, 0.25, 0.25}, {0.5, 0.5, 0.5}}) == 4);

  std::vector<Vec3d> circle, sphere;
  for (const Vec3d p : lattice({-5, -5, -5}, 1, 11)) {
    if (length_squared(p) != 25) continue;
    sphere.push_back(p / 8);
    if (p.z == 0) circle.push_back(p / 8);
  }
  CHECK(count(circle) == 12);
  CHECK(count(sphere) == 30);
}

TEST_CASE("islands of one cell are separate pieces") {
  const Blocks arch({5, 4, 1}, [](int x, int y, int) { return y == 3 || x % 4 == 0; });
  const Collection legs = sound_fracture(arch.mesh(), {.sites = {{2.5, 0, 0.5}, {2.5, 3, 0.5}}});
  CHECK(sorted_volumes(legs) == std::vector{1.5, 1.5, 8.0});
  REQUIRE(legs.bonds().size() == 2);
  CHECK(legs.bonds()[0].pieces == std::array{0U, 2U});
  CHECK(legs.bonds()[1].pieces == std::array{1U, 2U});

  // The cut runs along the underside of the lintel.
  CHECK(sorted_volumes(sound_fracture(arch.mesh(), {.sites = {{2, 2, 0}, {2, 4, 0}}})) ==
        std::vector{3.0, 3.0, 5.0});

  const Blocks checkered({2, 2, 2}, [](int x, int y, int z) { return (x + y + z) % 2 == 0; });
  const Collection cubes = sound_fracture(checkered.mesh(), {.pieces = 1});
  CHECK(sorted_volumes(cubes) == std::vector(4, 1.0));
  CHECK(cubes.bonds().empty());
}

TEST_CASE("a ladder's rungs become islands, each in its place") {
  const Blocks ladder({7, 11, 1}, [](int x, int y, int) { return x % 6 == 0 || y % 2 == 1; });
  const Collection collection =
      sound_fracture(ladder.mesh(), {.sites = {{3.5, 5, 0}, {0.5, 5, 0}, {6.5, 5, 0}}});
  REQUIRE(collection.pieces().size() == 7);
  std::vector<Piece> rungs(collection.pieces().begin(), collection.pieces().begin() + 5);
  std::ranges::sort(rungs, {}, [](const Piece& rung) { return rung.center.y; });
  for (size_t i = 0; i < rungs.size(); ++i) {
    CHECK(length(rungs[i].center - Vec3{3.5f, 1.5f + 2 * float(i), 0.5f}) < 1e-5f);
    CHECK(rungs[i].volume == Approx(3));
  }
  CHECK(collection.bonds().size() == 10);
}

TEST_CASE("a cut face may have several holes") {
  const Blocks sieve({7, 7, 2}, [](int x, int y, int) { return x % 2 == 0 || y % 2 == 0; });
  const Collection halves = sound_fracture(sieve.mesh(), {.sites = {{3, 3, 0}, {3, 3, 1}}});
  REQUIRE(halves.bonds().size() == 1);
  CHECK(measure_piece(halves, 0).interior_area == Approx(49 - 9));
  CHECK(measure_piece(halves, 0).volume == Approx(20));
}

TEST_CASE("a torus is cut alike at 1 mm, at 1 km and 10 km from the origin") {
  const auto [scale, offset] =
      GENERATE(std::pair{1e-3f / 2.8f, 0.0f}, std::pair{1e3f / 2.8f, 0.0f}, std::pair{1.0f, 1e4f});
  std::vector<Vec3d> sites = sites_around(torus(), 20, 1);
  const Collection usual = sound_fracture(torus(), {.sites = sites});
  for (Vec3d& site : sites) site = site * scale + Vec3d{offset, 0, 0};
  const Mesh mesh = moved(torus(), {{offset, 0, 0}}, scale);
  const Collection collection = sound_fracture(mesh, {.sites = sites});
  REQUIRE(collection.pieces().size() == usual.pieces().size());
  // Floats are 1 mm apart out there.
  const double slack = offset > 0 ? 1e-3 : 1e-5;
  for (size_t i = 0; i < usual.pieces().size(); ++i)
    CHECK(collection.pieces()[i].volume / std::pow(scale, 3) ==
          Approx(usual.pieces()[i].volume).margin(slack));
  CHECK(sound_fracture(mesh, {.pieces = 50}).pieces().size() == 50);
}

TEST_CASE("a cavity belongs to the piece around it") {
  const Mesh nested =
      together({hollow_block().mesh(), box({2.5, 2.5, 2.5}, {2, 2, 2}),
                inside_out(box({2.5, 2.5, 2.5}, {1, 1, 1})), box({20, 3, 3}, {6, 6, 6})});
  CHECK(sorted_volumes(sound_fracture(nested, {.pieces = 1})) == std::vector{7.0, 98.0, 216.0});

  // The cut face is a ring within a ring.
  const Collection halves = sound_fracture(nested, {.sites = {{2, 0, 0}, {3, 0, 0}}});
  CHECK(sorted_volumes(halves) == std::vector{3.5, 3.5, 49.0, 49.0, 216.0});
  REQUIRE(halves.bonds().size() == 2);
  CHECK(std::max(halves.bonds()[0].area, halves.bonds()[1].area) == Approx(16));
  CHECK(std::min(halves.bonds()[0].area, halves.bonds()[1].area) == Approx(3));

  for (const uint32_t pieces : {2, 20, 500}) sound_fracture(nested, {.pieces = pieces});
}

TEST_CASE("a chip of the surface joins its neighbour") {
  const auto chipped = [](double depth, FractureReport& report) {
    const Vec3d on_plane{depth, 0, 0}, normal{1, 1, 1};
    return sound_fracture(full_block(1).mesh(), {.sites = {on_plane - normal, on_plane + normal}},
                          &report);
  };
  FractureReport report;
  CHECK(measure_piece(chipped(0.02, report), 0).interior_area == 0);
  CHECK(report.merged_slivers == 1);
  CHECK(chipped(0.2, report).pieces().size() == 2);
  CHECK(report.merged_slivers == 0);
}

TEST_CASE("every spread site gives a piece, at any size and place") {
  const Mesh mesh = GENERATE(moved(torus(), {}, 1e-6f), moved(torus(), {}, 1e6f),
                             moved(torus(), {{1000, -2000, 500}}), box({}, {4, 3, 0.001f}),
                             box({}, {0.01f, 20, 0.01f}), hollow_block().mesh());
  for (const uint32_t pieces : {1, 2, 7, 300})
    CHECK(sound_fracture(mesh, {.pieces = pieces, .seed = pieces}).pieces().size() == pieces);
}

TEST_CASE("spread sites follow the volume, and the seed") {
  const Mesh mesh = together({box({-3, 0, 0}, {1, 1, 1}), box({3, 0, 0}, {1, 3, 3})});
  const Collection collection = sound_fracture(mesh, {.pieces = 1000});
  const auto in_small =
      std::ranges::count_if(collection.pieces(), [](const Piece& p) { return p.center.x < 0; });
  CHECK(in_small == Approx(100).margin(15));
  const std::vector<double> volumes = sorted_volumes(collection);
  CHECK(volumes.front() > 0.1 * 0.01);
  CHECK(volumes.back() < 3 * 0.01);
  CHECK_FALSE(must(fracture(mesh, {.pieces = 1000, .seed = 2})).data() == collection.data());
}

TEST_CASE("the file is the same for any number of threads") {
  const FractureOptions options = GENERATE(
      FractureOptions{.pieces = 700}, FractureOptions{.sites = lattice({-1, -1, -1}, 0.25, 9)});
  const ScratchFolder folder;
  const auto bytes = [&](int threads) {
    must(save_collection(must(fracture(torus(), options, {make_executor(threads)})), folder / "a"));
    return must(read_file(folder / "a"));
  };
  const std::string alone = bytes(1);
  for (const int threads : {2, 5}) CHECK((bytes(threads) == alone));
}

}  // namespace
}  // namespace rubble::test::cut_test
