#include <limits>
#include <set>

#include "collection/mass.hpp"
#include "collection/mesh_hash.hpp"
#include "collection/scale.hpp"
#include "core/random.hpp"
#include "samples.hpp"

using namespace rubble;
using namespace rubble::test;

namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
using Data = CollectionData;

/// Bricks turned off the axes, so that a stretch shears them.
Collection turned_bricks(Quat turn) {
  Data data = bricks(2);
  const Mat3 matrix = to_matrix(turn);
  for (auto* points : {&data.mesh.positions, &data.mesh.normals, &data.hull_points})
    for (Vec3& point : *points) point = turn * point;
  for (Piece& piece : data.pieces) {
    piece.center = turn * piece.center;
    piece.gyration = matrix * piece.gyration * transposed(matrix);
  }
  Bond& bond = data.bonds[0];
  bond.center = turn * bond.center;
  bond.normal = turn * bond.normal;
  bond.spread = matrix * bond.spread * transposed(matrix);
  return must(Collection::create(data));
}

float distance(const Mat3& a, const Mat3& b) {
  return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z);
}

}  // namespace

TEST_CASE("a collection knows its volume and bounds") {
  const Collection collection = must(Collection::create(bricks(3)));
  CHECK(collection.volume() == 18);
  CHECK(collection.bounds() == Bounds{{-0.5f, 0, 0.5f}, {2.5f, 2, 3.5f}});
}

TEST_CASE("a collection knows its levels, and keeps them when scaled") {
  CHECK(must(Collection::create(bricks(3))).level_count() == 1);
  const Collection collection = must(scaled(must(Collection::create(painted_bricks())), {2, 1, 1}));
  REQUIRE(collection.level_count() == 3);
  CHECK(collection.chunk_count(0) == 2);
  CHECK(collection.chunk_count(1) == 2);
  CHECK(collection.chunk_count(2) == 1);
  CHECK(collection.chunk_of(1, 0) == 1);
  CHECK(collection.chunk_of(0, 1) == 1);
  CHECK(collection.chunk_of(0, 2) == 0);
}

TEST_CASE("every fault in a collection is refused with its place and cause") {
  const std::pair<const char*, void (*)(Data&)> faults[] = {
      {"at least one piece", [](Data& d) { d = {}; }},
      {"vertex 3 has a position", [](Data& d) { d.mesh.positions[3].z = HUGE_VALF; }},
      {"47 normals for 48 vertices", [](Data& d) { d.mesh.normals.pop_back(); }},
      {"vertex 1 has a normal that is not finite", [](Data& d) { d.mesh.normals[1].x = kNan; }},
      {"vertex 2 has a normal that is not of unit", [](Data& d) { d.mesh.normals[2] = {}; }},
      {"0 UVs", [](Data& d) { d.mesh.uv_sets[1].clear(); }},
      {"vertex 4 has a UV", [](Data& d) { d.mesh.uv_sets[1][4].y = kNan; }},
      {"47 colours", [](Data& d) { d.mesh.colors.pop_back(); }},
      {"vertex 5 has a colour", [](Data& d) { d.mesh.colors[5].a = kNan; }},
      {"triangle 2 uses a vertex", [](Data& d) { d.mesh.triangles[2][1] = 48; }},
      {"23 material indices", [](Data& d) { d.mesh.triangle_materials.pop_back(); }},
      {"triangle 3 uses a material", [](Data& d) { d.mesh.triangle_materials[3] = 2; }},
      {"23 part indices", [](Data& d) { d.mesh.triangle_parts.pop_back(); }},
      {"triangle 4 is in a part", [](Data& d) { d.mesh.triangle_parts[4] = 3; }},
      {"material 1 has a number", [](Data& d) { d.mesh.materials[1].roughness = kNan; }},
      {"material 0 uses a texture", [](Data& d) { d.mesh.materials[0].normal_map.texture = 2; }},
      {"material 0 uses a texture", [](Data& d) { d.mesh.materials[0].normal_map.texture = -2; }},
      {"alpha mode", [](Data& d) { d.mesh.materials[0].alpha_mode = AlphaMode{3}; }},
      {"wrap mode", [](Data& d) { d.mesh.materials[0].emissive_map.wrap_v = Wrap{3}; }},
      {"23 interior flags", [](Data& d) { d.triangle_is_interior.pop_back(); }},
      {"triangle 0 has an interior flag", [](Data& d) { d.triangle_is_interior[0] = 2; }},
      {"piece 1 has a triangle that uses another", [](Data& d) { d.mesh.triangles[12][0] = 23; }},
      {"piece 0 has a triangle that uses another", [](Data& d) { d.mesh.triangles[0][0] = 24; }},
      {"piece 1 has vertices that do not exist", [](Data& d) { d.pieces[1].vertices.count = ~0u; }},
      {"piece 1 has triangles that do not follow", [](Data& d) { --d.pieces[1].triangles.first; }},
      {"belong to no piece", [](Data& d) { --d.pieces[1].triangles.count; }},
      {"piece 1 has no hulls", [](Data& d) { d.pieces[1].hulls.count = 0; }},
      {"hull 1 has fewer than 4 points", [](Data& d) { d.hulls[1].points.count = 3; }},
      {"hull 1 has points that do not exist", [](Data& d) { d.hull_points.pop_back(); }},
      {"hull point 9 is not finite", [](Data& d) { d.hull_points[9].x = kNan; }},
      {"piece 0 has a centre", [](Data& d) { d.pieces[0].center.x = kNan; }},
      {"piece 1 needs a finite, positive volume", [](Data& d) { d.pieces[1].volume = 0; }},
      {"gyration", [](Data& d) { d.pieces[0].gyration = Mat3::diagonal({1, -1, -1}); }},
      {"gyration", [](Data& d) { d.pieces[0].gyration.z.z = 0; }},
      {"gyration", [](Data& d) { d.pieces[0].gyration.x.y = 0.1f; }},
      {"gyration", [](Data& d) { d.pieces[0].gyration.y.y = HUGE_VALF; }},
      {"bond 0 joins a piece that does not", [](Data& d) { d.bonds[0].pieces[1] = 2; }},
      {"two different pieces", [](Data& d) { d.bonds[0].pieces[0] = 1; }},
      {"lower id first", [](Data& d) { std::swap(d.bonds[0].pieces[0], d.bonds[0].pieces[1]); }},
      {"positive area", [](Data& d) { d.bonds[0].area = -1; }},
      {"bond 0 has a centre", [](Data& d) { d.bonds[0].center.y = kNan; }},
      {"bond 0 has a normal", [](Data& d) { d.bonds[0].normal.x = 2; }},
      {"spread", [](Data& d) { d.bonds[0].spread.y.z = kNan; }},
      {"1 chunk indices in level 2 for 2", [](Data& d) { d.piece_chunks[1].pop_back(); }},
      {"level 1 has no piece in chunk 0", [](Data& d) { d.piece_chunks[0][1] = 1; }},
      {"level 2 has no piece in chunk 1", [](Data& d) { d.piece_chunks[1][1] = ~0u; }},
      {"level 3 divides chunk 0", [](Data& d) { d.piece_chunks.push_back(d.piece_chunks[0]); }},
      {"rubble itself uses", [](Data& d) { d.extras[0].name = "piece.chunk.2"; }},
      {"has no name", [](Data& d) { d.extras[1].name.clear(); }},
      {"\"notes\" appears twice", [](Data& d) { d.extras[0].name = "notes"; }},
      {"whole rows", [](Data& d) { d.extras[0].width = 0; }},
      {"whole rows", [](Data& d) { d.extras[0].width = 3; }},
      {"has 4 rows, not 2", [](Data& d) { d.extras[0].width = 1; }},
      {"rubble itself uses", [](Data& d) { d.extras[0].name = "piece.center"; }},
      {"rubble itself uses", [](Data& d) { d.extras[0].name = "vertex.uv.2"; }}};
  must(Collection::create(painted_bricks()));
  for (const auto& [message, spoil] : faults) {
    Data data = painted_bricks();
    spoil(data);
    check_error(Collection::create(data), message);
  }
}

TEST_CASE("any change to a mesh changes its hash") {
  void (*const changes[])(Mesh&) = {
      [](Mesh&) {},
      [](Mesh& m) { m.positions[7].y += 1e-6f; },
      [](Mesh& m) { std::swap(m.triangles[0], m.triangles[1]); },
      [](Mesh& m) { m.normals.clear(); },
      [](Mesh& m) { std::swap(m.uv_sets[0], m.uv_sets[1]); },
      [](Mesh& m) { m.colors[0].a = 0; },
      [](Mesh& m) { std::swap(m.triangle_materials, m.triangle_parts); },
      [](Mesh& m) { m.materials[0].name = "x"; },
      [](Mesh& m) { m.materials[0].double_sided = true; },
      [](Mesh& m) { m.materials[1].emissive_map.wrap_v = Wrap::Clamp; },
      [](Mesh& m) { m.textures[1].bytes.push_back(0); },
      [](Mesh& m) { m.textures[1].name = "x"; },
      [](Mesh& m) { std::swap(m.parts[0], m.parts[1]); }};
  std::set<uint64_t> hashes = {hash_of(painted_bricks().mesh, 1)};
  for (const auto change : changes) {
    Mesh mesh = painted_bricks().mesh;
    change(mesh);
    CHECK(hashes.insert(hash_of(mesh, 0)).second);
    CHECK(hash_of(Mesh(mesh), 0) == hash_of(mesh, 0));
  }
}

TEST_CASE("a scaled collection's numbers are those of its scaled surface") {
  const Vec3 factors =
      GENERATE(Vec3{2, 2, 2}, Vec3{0.5f, 3, 1}, Vec3{-1, 2, 0.7f}, Vec3{-2, -1, 3});
  const Collection before = turned_bricks(Random(1).rotation());
  const Collection after = must(scaled(before, factors));
  const Data& data = after.data();
  const Mesh& mesh = data.mesh;
  CHECK(length(after.bounds().center() - multiply(before.bounds().center(), factors)) < 1e-5f);

  const std::vector<Vec3d> positions(mesh.positions.begin(), mesh.positions.end());
  for (const Piece& piece : after.pieces()) {
    const MassProperties mass = mass_properties(positions, piece.triangles.of(mesh.triangles));
    CHECK(piece.volume == Approx(mass.volume));
    CHECK(length(mass.center) < 1e-5);
    CHECK(distance(piece.gyration, Mat3(mass.gyration)) < 1e-4f);
    CHECK(data.hulls[piece.hulls.first].points.of(data.hull_points)[5] ==
          piece.vertices.of(mesh.positions)[5]);
  }
  for (const Triangle& t : mesh.triangles) {
    const Vec3 a = mesh.positions[t[0]], b = mesh.positions[t[1]], c = mesh.positions[t[2]];
    CHECK(length(normalized(cross(b - a, c - a)) - mesh.normals[t[0]]) < 1e-5f);
  }

  // The bond is the first brick's first side, now a parallelogram.
  const Bond& bond = after.bonds()[0];
  const Vec3 corner = mesh.positions[0];
  const Vec3 u = mesh.positions[1] - corner, v = mesh.positions[2] - corner;
  CHECK(bond.area == Approx(length(cross(u, v))));
  CHECK(length(bond.center - (data.pieces[0].center + corner + (u + v) / 2)) < 1e-5f);
  CHECK(length(bond.normal - mesh.normals[0]) < 1e-5f);
  CHECK(dot(bond.normal, data.pieces[1].center - data.pieces[0].center) > 0);
  CHECK(distance(bond.spread, (Mat3::outer(u, u) + Mat3::outer(v, v)) * (1.0f / 12)) < 1e-4f);
}

TEST_CASE("a needle's gyration survives scaling") {
  Random random(2);
  for (int i = 0; i < 200; ++i) {
    const Vec3d along = normalized(Vec3d(random.direction()));
    Data data = bricks(1);
    data.pieces[0].gyration = rounded_gyration(Mat3d::identity() - Mat3d::outer(along, along));
    const Collection needle = must(Collection::create(data));
    CHECK(scaled(needle, {3, 3, 3}).ok());
    CHECK(scaled(needle, {0.1f, -7, 1.3f}).ok());
  }
}

TEST_CASE("a scale that leaves no solid is refused") {
  const Collection collection = must(Collection::create(bricks(1)));
  check_error(scaled(collection, {1, 0, 1}), "not zero");
  check_error(scaled(collection, {kNan, 1, 1}), "finite");
  check_error(scaled(collection, {1e-20f, 1e-20f, 1e-20f}), "too extreme");
}
