// Each pattern against what defines it, and the number of pieces.
#include "checks.hpp"

namespace rubble::test::pattern_test {
namespace {

using namespace patterns;

const std::vector<Pattern> kPatterns{Uniform{},  Clustered{}, Impact{}, Radial{},
                                     Splinter{}, Brick{},     Slice{},  Slice{Vec3{1, 0.2f, 0.1f}}};
const Transform kAslant{{3, -1, 2}, normalized(Quat{0.3f, 0.4f, 0.2f, 1})};

/// A piece's bounds once the collection is moved.
Bounds bounds_of(const Collection& collection, const Piece& piece, Transform move = {}) {
  Bounds bounds;
  for (const Vec3 p : piece.vertices.of(collection.data().mesh.positions))
    bounds.add(move * (piece.center + p));
  return bounds;
}

double median(std::vector<double> values) {
  REQUIRE_FALSE(values.empty());
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The volume of the piece that a share of the others are smaller than.
double volume_at(const Collection& collection, double share) {
  std::vector<double> volumes;
  for (const Piece& piece : collection.pieces()) volumes.push_back(piece.volume);
  std::ranges::sort(volumes);
  return volumes[size_t(share * double(volumes.size()))];
}

Blocks comb() {
  return {{15, 6, 1}, [](int x, int y, int) { return y == 0 || x % 2 == 0; }};
}

TEST_CASE("every pattern gives sound pieces, about as many as asked for") {
  const auto rod = [](float z) { return box({0, 0, z}, {4, 0.3f, 0.3f}); };
  const std::vector<Mesh> meshes{box({}, {2, 2, 2}),
                                 moved(box({}, {3, 2, 0.01f}), kAslant),
                                 torus(),
                                 comb().mesh(),
                                 hollow_block().mesh(),
                                 together({rod(0), rod(0.4f), rod(0.8f), rod(1.2f)})};
  const size_t mesh = GENERATE(range(0, 6)), pattern = GENERATE(range(0, 8));
  for (const uint32_t pieces : {20, 150}) {
    INFO("mesh " << mesh << ", pattern " << pattern);
    const Collection collection =
        sound_fracture(meshes[mesh], {.pieces = pieces, .pattern = kPatterns[pattern]});
    CHECK(double(collection.pieces().size()) == Approx(pieces).epsilon(0.15));
  }
}

TEST_CASE("every pattern gives as few pieces as one") {
  const size_t pattern = GENERATE(range(0, 8));
  const uint32_t pieces = GENERATE(1, 2, 3);
  INFO("pattern " << pattern);
  CHECK(sound_fracture(box({}, {3, 2, 1}), {.pieces = pieces, .pattern = kPatterns[pattern]})
            .pieces()
            .size() == pieces);
}

TEST_CASE("crumbs are a piece each, and leave a large part its share") {
  Mesh mesh = box({}, {4, 4, 4});
  for (int i = 0; i < 30; ++i)
    mesh = together({mesh, box({3, 0.2f * float(i) - 3, 0}, {0.1f, 0.1f, 0.1f})});
  const Collection collection = sound_fracture(mesh, {.pieces = 20});
  const auto crumbs =
      std::ranges::count_if(collection.pieces(), [](const Piece& p) { return p.center.x > 2.5f; });
  CHECK(crumbs == 30);
  CHECK(double(collection.pieces().size() - 30) == Approx(20).epsilon(0.15));
}

TEST_CASE("clustered pieces are small in a few nests and large between them") {
  const Collection collection =
      sound_fracture(box({}, {30, 1, 0.05f}), {.pieces = 400, .pattern = Clustered{3}});
  CHECK(volume_at(collection, 0.9) > 10 * volume_at(collection, 0.3));
  std::vector<float> small;
  for (const Piece& piece : collection.pieces())
    if (piece.volume < volume_at(collection, 0.5)) small.push_back(piece.center.x);
  std::ranges::sort(small);
  int nests = 1;
  for (size_t i = 1; i < small.size(); ++i) nests += small[i] - small[i - 1] > 1;
  CHECK(nests == 3);
}

TEST_CASE("half of an impact's pieces are within its radius, and they grow outward") {
  const Vec3 size = GENERATE(Vec3{6, 4, 0.02f}, Vec3{6, 4, 4});
  const float radius = GENERATE(0.05f, 1.0f);
  const Vec3 center{1, -0.5f, size.z / 2};
  const Collection collection =
      sound_fracture(box({}, size), {.pieces = 400, .pattern = Impact{center, radius}});
  std::array<std::vector<double>, 3> zones;
  for (const Piece& piece : collection.pieces()) {
    const float distance = length(piece.center - center) / radius;
    zones[int(distance > 1) + int(distance > 2)].push_back(piece.volume);
  }
  CHECK(double(zones[0].size()) == Approx(200).epsilon(0.2));
  CHECK(median(zones[1]) > 2 * median(zones[0]));
  CHECK(median(zones[2]) > 2 * median(zones[1]));
}

TEST_CASE("an impact lands by default in the middle of the broadest side") {
  const Collection collection =
      sound_fracture(box({}, {1, 4, 6}), {.pieces = 300, .pattern = Impact{}});
  const Piece least = std::ranges::min(collection.pieces(), {}, &Piece::volume);
  CHECK(length(least.center - Vec3{0.5f, 0, 0}) < 0.6f);
}

TEST_CASE("radial cracks run through the pane, along spokes or across them") {
  const bool given = GENERATE(false, true);
  const Vec3 center = kAslant * (given ? Vec3{0.5f, 0.3f, 0} : Vec3{}),
             axis = kAslant.rotation * Vec3{0, 0, 1};
  const Collection collection =
      sound_fracture(moved(box({}, {3, 2, 0.02f}), kAslant),
                     {.pieces = 200, .pattern = given ? Radial{center, axis * 5} : Radial{}});
  double along = 0, across = 0;
  for (const Bond& bond : collection.bonds()) {
    REQUIRE(std::abs(dot(bond.normal, axis)) < 1e-3f);
    const float outward = std::abs(dot(bond.normal, normalized(bond.center - center)));
    REQUIRE((outward < 0.01f || outward > 0.98f));
    (outward < 0.01f ? along : across) += bond.area;
  }
  CHECK(across > 0);
  CHECK(along > 2 * across);
}

TEST_CASE("splinters are longer along the grain by their stretch") {
  const auto elongation = [](Vec3 size, const Splinter& pattern) {
    const Collection collection =
        sound_fracture(moved(box({}, size), kAslant), {.pieces = 500, .pattern = pattern});
    std::vector<double> ratios;
    for (const Piece& piece : collection.pieces()) {
      const Vec3 own = bounds_of(collection, piece, inverse(kAslant)).size();
      ratios.push_back(2 * own.x / (own.y + own.z));
    }
    return median(ratios);
  };
  CHECK(elongation({6, 1, 1}, {}) == Approx(6).epsilon(0.1));
  CHECK(elongation({3, 4, 1}, {kAslant.rotation * Vec3{2, 0, 0}, 3}) == Approx(3).epsilon(0.1));
}

TEST_CASE("bricks have their size, and each course is shifted by half of one") {
  const bool along_z = GENERATE(false, true);
  const auto turned = [&](Vec3 v) { return along_z ? Vec3{v.z, v.y, v.x} : v; };
  const Vec3 wall = turned({2, 0.4f, 0.3f});
  const Collection collection =
      sound_fracture(box(wall / 2, wall), {.pattern = Brick{turned({0.4f, 0.1f, 0.2f})}});
  REQUIRE(collection.pieces().size() == 2 * (5 + 6 + 5 + 6));
  for (const Piece& piece : collection.pieces()) {
    const Bounds bounds = bounds_of(collection, piece);
    const Vec3 low = turned(bounds.low), size = turned(bounds.size());
    const bool shifted = std::lround(low.y / 0.1f) % 2 == 1;
    const bool half = shifted && (low.x < 0.1f || low.x > 1.7f);
    CHECK(length(size - Vec3{half ? 0.2f : 0.4f, 0.1f, low.z < 0.1f ? 0.2f : 0.1f}) < 1e-5f);
    if (low.x > 0.1f) CHECK(std::abs(std::remainder(low.x + (shifted ? 0.2f : 0), 0.4f)) < 1e-5f);
  }
  CHECK(sound_fracture(box({}, wall), {.pattern = Brick{Vec3{1e9f, 0.1f, 1e9f}}}).pieces().size() ==
        4);
}

TEST_CASE("bricks and blocks follow a wall that stands at an angle") {
  const Transform turn{{}, normalized(Quat{0, 0.3f, 0, 1})};
  const Pattern pattern = GENERATE(Pattern{Brick{}}, Pattern{Slice{}});
  const Collection collection =
      sound_fracture(moved(box({}, {4, 2, 0.2f}), turn), {.pieces = 80, .pattern = pattern});
  for (const Piece& piece : collection.pieces()) {
    const Vec3 size = bounds_of(collection, piece, inverse(turn)).size();
    CHECK(piece.volume == Approx(size.x * size.y * 0.2).epsilon(1e-3));
  }
}

TEST_CASE("slices are equally thick, and blocks are cubes") {
  const Collection slices =
      sound_fracture(moved(box({}, {1, 3, 2}), kAslant),
                     {.pieces = 12, .pattern = Slice{kAslant.rotation * Vec3{0, 1, 0}}});
  REQUIRE(slices.pieces().size() == 12);
  for (const Piece& piece : slices.pieces())
    CHECK(length(bounds_of(slices, piece, inverse(kAslant)).size() - Vec3{1, 0.25f, 2}) < 1e-4f);
  const Collection blocks = sound_fracture(box({}, {1, 3, 2}), {.pieces = 48, .pattern = Slice{}});
  REQUIRE(blocks.pieces().size() == 48);
  for (const Piece& piece : blocks.pieces())
    CHECK(length(bounds_of(blocks, piece).size() - Vec3{0.5f, 0.5f, 0.5f}) < 1e-5f);
}

TEST_CASE("a lattice peels no foil off a face that is almost in one of its planes") {
  Mesh steps = Blocks({4, 2, 1}, [](int x, int y, int) { return y == 0 || x == 0; }).mesh();
  for (Vec3& p : steps.positions)
    if (p.y == 1) p.y += 2e-5f * p.x;
  const Collection collection = sound_fracture(steps, {.pattern = Brick{Vec3{8, 1, 1}}});
  REQUIRE(collection.pieces().size() == 2);
  CHECK(bounds_of(collection, collection.pieces()[1]).size().x == Approx(1));
}

TEST_CASE("a pattern's sliver joins its neighbour") {
  FractureReport report;
  Mesh sloped = full_block(1).mesh();
  for (Vec3& p : sloped.positions) p.y *= 1 + 0.01f * p.x;
  const Collection collection =
      sound_fracture(sloped, {.pattern = Brick{Vec3{2, 0.5f, 1}}}, &report);
  CHECK(collection.pieces().size() == 2);
  CHECK(report.merged_slivers > 0);
}

TEST_CASE("a pattern is the same for any number of threads") {
  for (const Pattern& pattern : kPatterns) {
    const FractureOptions options{.pieces = 60, .pattern = pattern};
    CHECK((must(fracture(torus(), options)).data() ==
           must(fracture(torus(), options, {make_executor(3)})).data()));
  }
}

TEST_CASE("a pattern's bad options are errors") {
  const auto with = [](const Pattern& pattern) {
    return fracture(box({}, {1, 1, 1}), {.pattern = pattern});
  };
  const float nan = std::numeric_limits<float>::quiet_NaN();
  check_error(with(Clustered{0}), "clusters must be from 1");
  check_error(with(Clustered{101}), "pieces, 100, not 101");
  check_error(with(Impact{Vec3{nan, 0, 0}}), "center is not finite");
  check_error(with(Impact{.radius = 0}), "radius must be");
  check_error(with(Impact{Vec3{1, 0, 0}, 0.2f}), "none of the mesh is within");
  check_error(with(Impact{Vec3{50, 0, 0}}), "too far from the mesh");
  check_error(with(Radial{Vec3{0, 1e30f, 0}}), "too far from the mesh");
  check_error(with(Radial{.axis = Vec3{}}), "axis must be");
  check_error(with(Splinter{.stretch = 0.5f}), "stretch must be");
  check_error(with(Splinter{.stretch = nan}), "stretch must be");
  check_error(with(Brick{Vec3{1, -1, 1}}), "brick's size");
  check_error(with(Brick{Vec3{1e-3f, 1e-3f, 1e-3f}}), "over 500000 bricks");
  check_error(with(Brick{Vec3{1e-30f, 1, 1}}), "over 500000 bricks");
  check_error(with(Slice{Vec3{nan, 1, 0}}), "axis must be");
  check_error(fracture(torus(), {.sites = {{}}, .pattern = Radial{}}), "sites and a pattern");
}

}  // namespace
}  // namespace rubble::test::pattern_test
