// Materials, zones and scale.
#include "breaking/fabric.hpp"
#include "chunked.hpp"
#include "clusters/library.hpp"
#include "dynamics/dynamics.hpp"
#include "stage.hpp"

namespace rubble::test::materials_test {
namespace {

using breaking::Fabric;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("stock materials are valid, and tagged in order") {
  for (uint32_t tag = 0; tag < materials::stock.size(); ++tag) {
    const Material& material = materials::stock[tag].material;
    must(validate(material));
    CHECK(material.tag == tag);
    CHECK(material.tension < material.compression);
  }
}

TEST_CASE("zones and levels scale a bond's strength, and its weaker side decides") {
  const Fabric fabric(
      chunked_row(),
      {.zones = {{.region = Region::box({3, 9, 9}, {-2.5f, 0, 0}), .strength = 2},
                 {.pieces = {2, 1, 1}, .strength = 3},
                 {.pieces = {5, 6, 7}, .strength = kUnbreakable},
                 {.region = Region::sphere(1, {4, 0, 0}), .pieces = {0, 4}, .strength = 0.01f}},
       .level_strengths = {10, 0.5f}});
  const float expected[] = {2 * 10, 6 * 0.5f, 10, 1, 10, kUnbreakable, kUnbreakable};
  for (size_t bond = 0; bond < 7; ++bond) {
    CHECK(fabric.seams[bond].tension == 3e6f * expected[bond]);
    CHECK(fabric.seams[bond].compression == 30e6f * expected[bond]);
    CHECK(fabric.seams[bond].stiffness == 30e9f);
  }
}

TEST_CASE("a bond between unlike materials is two springs in series, as weak as the weaker") {
  const Collection pair = boxes({{{0, 1, 4}, {0, 2}, {0, 1}}});
  const Fabric fabric(pair, {.material = materials::glass,
                             .zones = {{.material = materials::stone},
                                       {.pieces = {1}, .material = materials::ice}}});
  CHECK(fabric.materials == std::vector{materials::stone, materials::ice});
  CHECK(fabric.seams[0].stiffness == Approx(2 / (0.5 / 50e9 + 1.5 / 9e9)));
  CHECK(fabric.seams[0].tension == materials::ice.tension);
}

TEST_CASE("a cut piece keeps the zone of its origin") {
  const std::vector<uint32_t> origins{0, 1, 2, 3, 4, 5, 0, 0};
  const Fabric fabric(chunked_row(),
                      {.zones = {{.pieces = {0}, .material = materials::wood, .strength = 2}}},
                      origins);
  CHECK(fabric.material_of(7) == materials::wood);
  CHECK(fabric.seams[6].factor == 2);
  CHECK(fabric.seams[5].factor == 1);
}

TEST_CASE("a zone takes pieces by the surface that covers most of them, or of their neighbours") {
  CollectionData data = boxes(even_cuts({4, 1, 1}, {4, 1, 1})).data();
  data.mesh.materials = {{.name = "frame"}, {.name = "pane"}};
  const auto cover = [&](uint32_t piece, uint32_t surface, float size, bool interior) {
    const auto first = uint32_t(data.mesh.positions.size());
    data.mesh.positions.insert(data.mesh.positions.end(), {{}, {size, 0, 0}, {0, size, 0}});
    data.mesh.triangles.push_back({first, first + 1, first + 2});
    data.mesh.triangle_materials.push_back(surface);
    data.triangle_is_interior.push_back(interior);
    data.pieces[piece].vertices.count += 3;
    ++data.pieces[piece].triangles.count;
  };
  cover(0, 0, 0.1f, false);
  cover(0, 0, 0.1f, false);
  cover(0, 1, 0.3f, false);
  cover(1, 0, 0.4f, true);
  cover(2, 1, 0.4f, true);
  cover(3, 1, 0.4f, true);
  cover(3, 0, 0.1f, false);
  for (size_t piece = 1; piece < 4; ++piece) {
    data.pieces[piece].vertices.first = data.pieces[piece - 1].vertices.end();
    data.pieces[piece].triangles.first = data.pieces[piece - 1].triangles.end();
  }
  const Collection window = must(Collection::create(data));
  const Fabric fabric(window, {.zones = {{.surface = "pane", .material = materials::glass}}});
  for (uint32_t piece = 0; piece < 4; ++piece)
    CHECK(fabric.material_of(piece) == (piece < 2 ? materials::glass : materials::concrete));
  check_error(World().add_destructible(window, {.zones = {{.surface = "pain"}}}),
              "no material named 'pain': it has 'frame', 'pane'");
}

TEST_CASE("a cluster of two densities has their mass, centre and inertia") {
  World world({.gravity = {}});
  const DestructibleId id = must(
      world.add_destructible(boxes(even_cuts({2, 1, 1}, {2, 1, 1})),
                             {.material = {.density = 1000},
                              .zones = {{.pieces = {1}, .material = Material{.density = 3000}}}}));
  must(world.apply_impulse({id, 0}, {0, 400, 0}, {1.25f, 0, 0}));
  // The centre is at x = 0.25, so the lever is 1 m.
  const float spin = 400 / (4000.0f / 6 + 1000 * 0.75f * 0.75f + 3000 * 0.25f * 0.25f);
  const PieceState heavy = must(world.piece(id, 1));
  CHECK(heavy.mass == 3000);
  CHECK(heavy.angular_velocity.z == Approx(spin));
  CHECK(heavy.velocity.y == Approx(0.1f + 0.25f * spin));
}

TEST_CASE("each piece slides with its own friction, and breaks with its own tag") {
  const auto slide = [](uint32_t icy_piece) {
    World world;
    add_ground(world, materials::ice);
    const DestructibleId id = must(
        world.add_destructible(boxes(even_cuts({2, 0.4f, 2}, {1, 2, 1})),
                               {.position = {0, 0.2f, 0},
                                .velocity = {3, 0, 0},
                                .zones = {{.pieces = {icy_piece}, .material = materials::ice}}}));
    run(world, 1);
    const float lost = 3 - must(world.piece(id, 0)).velocity.x;
    must(world.damage({.radius = 100}));
    run(world, kFrame);
    CHECK(world.events().breaks.at(0).tag == (icy_piece == 0 ? materials::ice.tag : 0));
    return lost;
  };
  CHECK(slide(0) == Approx(0.05f * kGravity).epsilon(0.05));
  CHECK(slide(1) > 3 * 0.05f * kGravity);
}

TEST_CASE("a scaled instance is like one that was built at that size") {
  const Vec3 scale = GENERATE(Vec3{2, 2, 2}, Vec3{0.5f, 3, 1}, Vec3{-2, 1, 0.5f});
  const Cuts cuts{{{0, 0.4f, 1}, {0, 0.7f, 1}, {0, 1}}};
  Cuts stretched = cuts;
  for (int axis = 0; axis < 3; ++axis) {
    for (float& cut : stretched[axis]) cut *= scale[axis];
    std::sort(stretched[axis].begin(), stretched[axis].end());
  }
  World a({.gravity = {}}), b({.gravity = {}});
  const DestructibleId scaled = must(a.add_destructible(boxes(cuts), {.scale = scale})),
                       built = must(b.add_destructible(boxes(stretched)));
  must(a.apply_impulse({scaled, 0}, {100, 200, 300}, {1, -1, 2}));
  must(b.apply_impulse({built, 0}, {100, 200, 300}, {1, -1, 2}));
  for (uint32_t piece = 0; piece < 4; ++piece) {
    const uint32_t twin = scale.x < 0 ? piece ^ 1 : piece;
    const PieceState got = must(a.piece(scaled, piece)), expected = must(b.piece(built, twin));
    CHECK(got.mass == Approx(expected.mass));
    CHECK(length(got.center - expected.center) < 1e-5f);
    CHECK(length(got.angular_velocity - expected.angular_velocity) < 1e-5f);
    const Ray ray{expected.center - Vec3{0, 0, 5}, {0, 0, 1}};
    CHECK(must(a.cast_ray(ray)).at(0).distance == Approx(5 - scale.z / 2));
  }
  const Collection collection = must(a.collection(scaled));
  const Fabric fabric(collection, {});
  CHECK(collection.bonds()[0].normal.x == (scale.x < 0 ? -1 : 1));
  CHECK(fabric.seams[0].stiffness == Approx(Fabric(boxes(stretched), {}).seams[0].stiffness));
}

TEST_CASE("like instances share their memory, and the last one frees it") {
  const dynamics::Dynamics dynamics{WorldOptions{}};
  clusters::Library library;
  const Collection row = chunked_row();
  const auto find = [&](const DestructibleOptions& options) {
    return must(library.find(row, options, dynamics.context));
  };
  DestructibleOptions options{.scale = {2, -1, 1}, .zones = {{.pieces = {1}, .strength = 2}}};
  clusters::Library::Kit first = find(options);
  options.position = {5, 0, 0};
  CHECK(find(options).network == first.network);
  CHECK(find(options).fabric == first.fabric);
  options.zones[0].pieces = {2};
  CHECK(find(options).asset == first.asset);
  CHECK(find(options).network != first.network);
  CHECK(find({}).asset != first.asset);
  CHECK(&find({}).asset->collection.data() == &row.data());

  const std::weak_ptr<const clusters::Asset> asset = first.asset;
  first = {};
  CHECK(asset.expired());
}

TEST_CASE("bad options are refused with their place and cause") {
  const std::pair<const char*, DestructibleOptions> faults[] = {
      {"scale must be", {.scale = {1, 0, 1}}},
      {"scale must be", {.scale = {1, 1, kNan}}},
      {"grain needs a tension", {.material = {.grain = {.compression = 1e8f}}}},
      {"grain.compression", {.material = {.grain = {.tension = 1e8f}}}},
      {"grain.direction", {.material = {.grain = {.direction = {kNan, 0, 0}}}}},
      {"zones[1]: no piece 8", {.zones = {{}, {.pieces = {8}}}}},
      {"zones[0]: strength", {.zones = {{.strength = -1}}}},
      {"zones[0]: a material's density", {.zones = {{.material = Material{.density = 0}}}}},
      {"zones[0]: ", {.zones = {{.region = Region::sphere(-1)}}}},
      {"level_strengths[1]", {.level_strengths = {1, kNan}}},
      {"has 4 entries, but the collection has only 3 levels", {.level_strengths = {1, 1, 1, 1}}},
      {"damage_thresholds[0]", {.damage_thresholds = {-1}}},
      {"debris.after_sleep", {.debris = {.after_sleep = -1}}},
      {"debris.shrink_time", {.debris = {.shrink_time = kNever}}},
      {"more than debris.max_size", {.debris = {.min_size = 2, .max_size = 1}}},
      {"cutting.pieces", {.cutting = {.pieces = 1}}},
      {"cutting.min_size", {.cutting = {.min_size = kNan}}}};
  World world;
  const uint64_t hash = world.state_hash();
  for (const auto& [words, options] : faults)
    check_error(world.add_destructible(chunked_row(), options), words);
  CHECK(world.state_hash() == hash);
}

}  // namespace
}  // namespace rubble::test::materials_test
