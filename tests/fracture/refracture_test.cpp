#include <algorithm>
#include <rubble/import.hpp>

#include "bond_checks.hpp"
#include "collection/examine.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::refracture_test {
namespace {

/// The ids of every `step`-th piece.
std::vector<uint32_t> every(uint32_t step, const Collection& collection) {
  std::vector<uint32_t> ids;
  for (uint32_t id = 0; id < collection.pieces().size(); id += step) ids.push_back(id);
  return ids;
}

/// Fractures again, and checks that the fragments' volumes and bonds add up to the old ones.
Collection sound_refracture(const Collection& before, const std::vector<uint32_t>& chosen,
                            const FractureOptions& options) {
  Collection after = must(refracture(before, chosen, options));
  check_none(faults_of(after, before.volume()));
  REQUIRE(after.level_count() == before.level_count() + 1);
  REQUIRE(after.chunk_count(1) == before.pieces().size());
  std::vector<double> volumes(before.pieces().size());
  for (uint32_t id = 0; id < after.pieces().size(); ++id)
    volumes[after.chunk_of(id, 1)] += after.pieces()[id].volume;
  for (uint32_t id = 0; id < volumes.size(); ++id) {
    CHECK(volumes[id] == Approx(before.pieces()[id].volume).epsilon(1e-4));
    CHECK(after.chunk_of(id, 1) == id);
  }
  std::map<std::pair<uint32_t, uint32_t>, double> areas;
  for (const Bond& bond : after.bonds())
    areas[std::minmax({after.chunk_of(bond.pieces[0], 1), after.chunk_of(bond.pieces[1], 1)})] +=
        bond.area;
  for (const Bond& bond : before.bonds())
    CHECK(areas[{bond.pieces[0], bond.pieces[1]}] == Approx(bond.area));
  return after;
}

TEST_CASE("cuts through vertices, along edges and in faces can be cut again three times") {
  const Mesh mesh = GENERATE(full_block(2).mesh(), crossed_beams().mesh(), frame().mesh());
  const auto planes = [](std::initializer_list<Vec3> normals) {
    patterns::Planes pattern;
    for (const Vec3 normal : normals) pattern.planes.push_back({{1, 1, 1}, normal});
    return pattern;
  };
  const std::vector<FractureOptions> cuts = {
      {.sites = lattice({0, 0, 0}, 2, 4)},
      {.pattern = planes({{1, -1, 0}, {1, 0, 0}, {1, 1, 1}, {0, 1, -1}})},
      {.sites = lattice({0, 0, 0}, 1, 6)},
      {.pieces = 3}};
  const size_t first = GENERATE(0, 1, 2);
  Collection collection = sound_fracture(mesh, cuts[first]);
  for (size_t round = 1; round < 4; ++round) {
    CAPTURE(mesh.triangles.size(), first, round);
    collection = sound_refracture(collection, every(1, collection), cuts[(first + round) % 4]);
    check_bonds_cover_cuts(collection);
    check_chunks_connected(collection);
  }
}

TEST_CASE("a lattice cut again finer has the finer lattice's bonds") {
  const Mesh mesh = box({2, 2, 2}, {4, 4, 4});
  const Collection coarse = must(fracture(mesh, {.sites = lattice({1, 1, 1}, 2, 2)}));
  const FractureOptions fine{.sites = lattice({0.5, 0.5, 0.5}, 1, 4)};
  check_same_bonds(sound_refracture(coarse, every(1, coarse), fine), must(fracture(mesh, fine)),
                   1e-6);
}

TEST_CASE("other pieces keep their ids and shapes, and the largest fragment takes its parent's") {
  const Collection before = must(fracture(torus(), {.pieces = 30, .levels = 2}));
  const Collection after = sound_refracture(before, {17, 4, 17}, {.pieces = 12});
  CHECK(after.pieces().size() == Approx(30 + 2 * 11).margin(4));
  check_bonds_cover_cuts(after);
  check_chunks_connected(after);
  for (uint32_t id = 0; id < after.pieces().size(); ++id) {
    const uint32_t parent = after.chunk_of(id, 1);
    CHECK(after.chunk_of(id, 2) == before.chunk_of(parent, 1));
    CHECK(after.pieces()[id].volume <= after.pieces()[parent].volume);
    if (parent == 4 || parent == 17) continue;
    REQUIRE(id == parent);
    CHECK(after.pieces()[id].center == before.pieces()[id].center);
    CHECK(std::ranges::equal(after.pieces()[id].vertices.of(after.data().mesh.positions),
                             before.pieces()[id].vertices.of(before.data().mesh.positions)));
  }
  const Mesh& mesh = after.data().mesh;
  CHECK(mesh.materials == before.data().mesh.materials);
  for (size_t t = 0; t < mesh.triangles.size(); ++t)
    REQUIRE((mesh.materials[mesh.triangle_materials[t]].name == "interior") ==
            bool(after.data().triangle_is_interior[t]));
  const std::vector<uint32_t> ids{4, 17};
  CHECK(after.data() ==
        must(refracture(before, ids, {.pieces = 12}, {.executor = make_executor(3)})).data());
}

TEST_CASE(
    "a piece far from the origin is cut again with any pattern, placed as the collection is") {
  const Vec3 place{1000, -20, 300}, hit = place + Vec3{0.6f, 0.2f, 0};
  const Collection before =
      must(fracture(box(place, {4, 2, 0.5f}), {.pattern = patterns::Planes{{{place, {1, 0, 0}}}}}));
  const uint32_t chosen = nearest_piece(before, hit);
  for (const Pattern& pattern :
       std::vector<Pattern>{patterns::Clustered{}, patterns::Radial{hit}, patterns::Splinter{},
                            patterns::Brick{}, patterns::Slice{}})
    check_bonds_cover_cuts(sound_refracture(before, {chosen}, {.pieces = 30, .pattern = pattern}));
  const Collection struck =
      sound_refracture(before, {chosen}, {.pieces = 60, .pattern = patterns::Impact{hit, 0.3f}});
  const auto is_near = [&](const Piece& piece) { return length(piece.center - hit) < 0.4f; };
  CHECK(std::ranges::count_if(struck.pieces(), is_near) > 20);
}

TEST_CASE("a blow breaks the chosen pieces near it, and spares those far away") {
  const Collection before = must(fracture(box({}, {8, 1, 1}), {.pieces = 24}));
  const Vec3 hit{-3.5f, 0, 0};
  const Pattern pattern =
      GENERATE_COPY(Pattern{patterns::Impact{hit, 0.3f}}, Pattern{patterns::Impact{hit, 3.0f}},
                    Pattern{patterns::Impact{hit}}, Pattern{patterns::Radial{hit}});
  const Collection after =
      sound_refracture(before, every(1, before), {.pieces = 6, .pattern = pattern});
  const uint32_t near = nearest_piece(before, hit), far = nearest_piece(before, -hit);
  CHECK(after.pieces()[near].volume < before.pieces()[near].volume);
  CHECK(after.pieces()[far].volume == before.pieces()[far].volume);
}

TEST_CASE("fragments' hulls are few, and clear of their neighbours'") {
  const Mesh mesh = GENERATE(box({}, {1, 1, 1}), torus());
  const uint64_t seed = GENERATE(1, 2, 3);
  const Collection before = must(fracture(mesh, {.pieces = 10, .seed = seed, .roughness = 0.8f}));
  const Collection after = must(refracture(before, std::array{0U, 1U}, {.pieces = 6}));
  CHECK(examine(after).overlap < 3e-4 * length(before.bounds().size()));
  CHECK(examine(after).hull_volume == Approx(examine(before).hull_volume).epsilon(0.03));
  CHECK(after.data().hulls.size() < 3 * before.data().hulls.size());
}

TEST_CASE("fragments inherit their extras") {
  CollectionData data =
      must(fracture(box({}, {2, 1, 1}), {.sites = {{-1, 0, 0}, {1, 0, 0}}})).data();
  std::vector<float> heights;
  for (const Vec3 p : data.mesh.positions) heights.push_back(p.y > 0 ? 2 : 1);
  data.extras = {{"piece.loot", 2, std::vector<int32_t>{1, 2, 3, 4}},
                 {"bond.glue", 1, std::vector<uint8_t>{7}},
                 {"triangle.old", 1, std::vector<uint8_t>(data.mesh.triangles.size(), 1)},
                 {"vertex.height", 1, heights},
                 {"hull.tag", 1, std::vector<uint32_t>{5, 6}},
                 {"notes", 1, std::vector<double>{0.5}}};
  const Collection after =
      sound_refracture(must(Collection::create(data)), {1},
                       {.pattern = patterns::Planes{{{{0, 0, 0.1f}, {0, 0, 1}}}}});
  const std::vector<Array>& extras = after.data().extras;
  CHECK(extras[0] == Array{"piece.loot", 2, std::vector<int32_t>{1, 2, 3, 4, 3, 4}});
  CHECK(extras[1] == Array{"bond.glue", 1, std::vector<uint8_t>{7, 7, 0}});
  CHECK(extras[4] == Array{"hull.tag", 1, std::vector<uint32_t>{5, 0, 0}});
  CHECK(extras[5] == data.extras[5]);
  const Mesh& mesh = after.data().mesh;
  for (const Piece& piece : after.pieces()) {
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t) {
      const uint32_t v = mesh.triangles[t][0];
      const Vec3 p = piece.center + mesh.positions[v];
      const bool is_new = std::abs(p.z - 0.1f) < 1e-4f && std::abs(mesh.normals[v].z) > 0.9f;
      CHECK(std::get<std::vector<uint8_t>>(extras[2].values)[t] == !is_new);
      if (std::abs(p.y) > 0.49f)
        CHECK(std::get<std::vector<float>>(extras[3].values)[v] == (is_new ? 0 : p.y > 0 ? 2 : 1));
    }
  }
}

TEST_CASE("rough pieces can be cut again, and new faces look as the old ones do") {
  const Interior moss{.texture = {"moss.jpg", {0xff, 0xd8, 0xff}}, .texture_size = 4};
  const patterns::Planes cross{{{{}, {1, 0, 0}}, {{}, {0, 1, 1}}}};
  const Collection flat = must(fracture(torus(), {.pattern = cross, .interior = moss}));
  const CollectionData data = sound_refracture(flat, {0, 1}, {.pieces = 5}).data();
  const Mesh& mesh = data.mesh;
  CHECK(mesh.materials == flat.data().mesh.materials);
  for (size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!data.triangle_is_interior[t]) continue;
    const auto [a, b, c] = mesh.triangles[t];
    const Vec2 p = mesh.uv_sets[0][a], q = mesh.uv_sets[0][b];
    CHECK(mesh.materials[mesh.triangle_materials[t]].base_color_map.texture == 0);
    CHECK(std::hypot(p.x - q.x, p.y - q.y) ==
          Approx(length(mesh.positions[a] - mesh.positions[b]) / 4).margin(1e-5));
  }

  const Collection rough = must(fracture(torus(), {.pieces = 10, .roughness = 0.7f}));
  const Interior red{.color = Color{1, 0, 0, 1}};
  const Collection again =
      must(refracture(rough, every(2, rough), {.pieces = 5, .roughness = 0.7f, .interior = red}));
  CHECK(again.volume() == Approx(rough.volume()));
  CHECK(again.data().mesh.materials.back().base_color == red.color);
  for (uint32_t id = 0; id < again.pieces().size(); ++id) CHECK(measure_piece(again, id).closed);
  check_chunks_connected(again);
}

TEST_CASE("a bond across mortar is divided as the faces are") {
  const Mesh mesh = together({box({}, {1, 1, 1}), box({0, 1.05f, 0}, {1, 1, 1})});
  const Collection before = must(fracture(mesh, {.pattern = patterns::Parts{}}));
  const Collection after =
      sound_refracture(before, {0}, {.pattern = patterns::Planes{{{{0.2f, 0, 0}, {1, 0, 0}}}}});
  REQUIRE(after.bonds().size() == 3);
  CHECK(after.bonds()[0].area == Approx(0.7));
  CHECK(after.bonds()[2].area == Approx(0.3));
  CHECK(length(after.bonds()[2].center - Vec3{0.35f, 0.525f, 0}) < 1e-5f);
  CHECK(after.bonds()[2].normal == Vec3{0, -1, 0});
  CHECK(after.data().mesh.materials.back().name == "interior");
}

TEST_CASE("a bond with no faces goes to the nearest fragment") {
  const Mesh mesh = together({box({}, {1, 1, 1}), box({3, 3, 0}, {1, 1, 1})});
  CollectionData data = must(fracture(mesh, {.pattern = patterns::Parts{}})).data();
  data.bonds = {{.pieces = {0, 1}, .area = 1, .center = {1.5f, 1.5f, 0}, .normal = {1, 0, 0}}};
  const std::vector<uint32_t> first{0};
  const Collection after =
      must(refracture(must(Collection::create(data)), first, {.sites = {{0, 0, 0}, {0.4, 0, 0}}}));
  REQUIRE(after.bonds().size() == 2);
  CHECK(after.bonds()[1] == Bond{{1, 2}, 1, {1.5f, 1.5f, 0}, {-1, 0, 0}});
}

TEST_CASE("fracturing again refuses what it cannot do, and can be cancelled") {
  const Collection collection = must(fracture(torus(), {.sites = {{1, 0, 0}, {-1, 0, 0}}}));
  const std::vector<uint32_t> missing{0, 2}, both{0, 1};
  check_error(refracture(collection, missing), "no piece 2: the collection has 2 pieces");
  check_error(refracture(collection, both, {.pieces = 0}), "number of pieces");
  check_error(refracture(collection, both, {.hull_tolerance = 2}), "hull tolerance");
  check_error(refracture(collection, both, {.pattern = patterns::Parts{}}), "cuts nothing");
  check_error(
      refracture(collection, both, {}, {.progress = [](std::string_view, float) { return false; }}),
      "cancelled");
  CHECK(must(refracture(collection, {})).data() == collection.data());
}

TEST_CASE("real meshes can be fractured again three times", "[meshes]") {
  for (const auto& row : read_index()) {
    Collection collection =
        must(fracture(must(import_mesh(real_mesh(row.at("file")))), {.pieces = 12}));
    for (uint32_t round = 1; round <= 3; ++round) {
      INFO(row.at("file") << ", round " << round);
      collection =
          sound_refracture(collection, every(round, collection), {.pieces = 4, .seed = round});
      check_bonds_cover_cuts(collection);
    }
  }
}

}  // namespace
}  // namespace rubble::test::refracture_test
