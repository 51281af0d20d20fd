#include <cmath>
#include <rubble/join.hpp>
#include <vector>

#include "samples.hpp"
#include "support/catch.hpp"

namespace rubble::join_test {
namespace {

using test::must;

/// A row of bricks that spans -0.5 to count - 0.5 in x, 0 to 2 in y, and 0.5 to 3.5 in z.
Collection row(uint32_t count) { return must(Collection::create(test::bricks(count))); }

std::vector<Bond> seams_of(const std::vector<JoinSource>& sources, float gap = 0.001f) {
  const Collection whole = must(join(sources, gap)).collection;
  size_t own = 0;
  for (const JoinSource& source : sources) own += source.collection.bonds().size();
  return {whole.bonds().begin() + ptrdiff_t(own), whole.bonds().end()};
}

TEST_CASE("a course laid half a brick along bonds each brick to two") {
  const std::vector<Bond> seams = seams_of({{row(3)}, {row(2), {0.5f, 2, 1}}});
  REQUIRE(seams.size() == 4);
  const std::array<uint32_t, 2> pairs[] = {{0, 3}, {1, 3}, {1, 4}, {2, 4}};
  for (size_t i = 0; i < 4; ++i) {
    CHECK(seams[i].pieces == pairs[i]);
    CHECK(seams[i].area == Approx(0.5 * 2));
    CHECK(length(seams[i].center - Vec3{0.25f + 0.5f * float(i), 2, 2.5f}) < 1e-5f);
    CHECK(length(seams[i].normal - Vec3{0, 1, 0}) < 1e-5f);
    CHECK(seams[i].spread.x.x == Approx(0.25 / 12));
    CHECK(seams[i].spread.z.z == Approx(4.0 / 12));
  }
}

TEST_CASE("a source is scaled, mirrored and turned before it is joined") {
  // A quarter turn about y stands the row, now 0.5 m by 6 m in plan, across the first.
  const float half = std::sqrt(0.5f);
  const std::vector<JoinSource> sources{{row(3)},
                                        {row(2), {0, 2, 0}, {0, half, 0, half}, {-3, 1, 1 / 6.f}}};
  double area = 0;
  for (const Bond& bond : seams_of(sources)) area += bond.area;
  CHECK(area == Approx(0.5 * 3));

  const Collection whole = must(join(sources)).collection;
  CHECK(whole.volume() == Approx(18 + 6));
  const Piece& last = whole.pieces()[4];  // 0.5 × 2 × 3 m.
  CHECK(length(last.center - Vec3{1 / 3.f, 3, 3}) < 1e-5f);
  CHECK(last.gyration.x.x == Approx((4 + 9) / 12.0));
  CHECK(last.gyration.z.z == Approx((0.25 + 4) / 12));
  CHECK(whole.bonds()[2].pieces == std::array<uint32_t, 2>{3, 4});
  CHECK(length(whole.bonds()[2].normal - Vec3{0, 0, 1}) < 1e-5f);
  CHECK(whole.bonds()[2].spread.x.x == Approx(0.25 / 12));
}

TEST_CASE("faces bond within the gap, and edges never do") {
  const auto count = [](Vec3 position, float gap) {
    return seams_of({{row(1)}, {row(1), position}}, gap).size();
  };
  CHECK(count({0, 2, 0}, 0) == 1);
  CHECK(count({0, 2.009f, 0}, 0.01f) == 1);
  CHECK(count({0, 1.991f, 0}, 0.01f) == 1);
  CHECK(count({0, 2.011f, 0}, 0.01f) == 0);
  CHECK(count({0, 2, 3}, 0.01f) == 0);
}

TEST_CASE("the top level's chunks are the sources") {
  CollectionData paired = test::bricks(4);
  paired.piece_chunks = {{0, 0, 1, 1}};
  const Joined joined =
      must(join(std::vector<JoinSource>{{row(2)}, {must(Collection::create(paired)), {0, 2, 0}}}));
  CHECK(joined.pieces == std::vector<Range>{{0, 2}, {2, 4}});
  CHECK(joined.collection.data().piece_chunks ==
        std::vector<std::vector<uint32_t>>{{0, 0, 1, 1, 2, 2}, {0, 0, 1, 1, 1, 1}});
}

TEST_CASE("each source keeps its look and its arrays, and what is equal is stored once") {
  CollectionData plain = test::bricks(1), painted = test::painted_bricks();
  plain.mesh.normals.clear();
  painted.extras = {{"piece.tag", 1, std::vector<uint32_t>{7, 8}},
                    {"bond.glue", 2, std::vector<float>{1, 2}}};
  const Collection colourful = must(Collection::create(painted));
  std::vector<JoinSource> sources{
      {must(Collection::create(plain))}, {colourful, {0, 2, 0}}, {colourful, {0, 9, 0}}};
  const CollectionData data = must(join(sources)).collection.data();
  const Mesh &mesh = data.mesh, &own = painted.mesh;

  CHECK(mesh.materials.size() == 2);
  CHECK(mesh.textures.size() == 2);
  CHECK(mesh.normals[0] == test::bricks(1).mesh.normals[0]);
  CHECK(mesh.colors[0] == Color{});
  CHECK(mesh.materials[mesh.triangle_materials[0]] == SurfaceMaterial{});
  for (size_t t = 0; t < own.triangles.size(); ++t) {
    const SurfaceMaterial& now = mesh.materials[mesh.triangle_materials[36 + t]];
    const SurfaceMaterial& before = own.materials[own.triangle_materials[t]];
    CHECK(now.name == before.name);
    if (before.normal_map.texture >= 0)
      CHECK(mesh.textures[now.normal_map.texture] == own.textures[before.normal_map.texture]);
    CHECK(mesh.parts[mesh.triangle_parts[36 + t]] == own.parts[own.triangle_parts[t]]);
    CHECK(mesh.uv_sets[1][mesh.triangles[36 + t][0]] == own.uv_sets[1][own.triangles[t][0]]);
  }
  CHECK(data.extras == std::vector<Array>{{"piece.tag", 1, std::vector<uint32_t>{0, 7, 8, 7, 8}},
                                          {"bond.glue", 2, std::vector<float>{1, 2, 1, 2, 0, 0}}});

  plain.extras = {{"piece.tag", 1, std::vector<float>{1}}};
  sources[0].collection = must(Collection::create(plain));
  CHECK_FALSE(join(sources));
}

TEST_CASE("bad sources and gaps are refused") {
  const auto refuses = [](const std::vector<JoinSource>& sources, float gap = 0) {
    return !join(sources, gap);
  };
  CHECK(refuses({}));
  CHECK(refuses({{row(1)}}, -1));
  CHECK(refuses({{row(1), {NAN, 0, 0}}}));
  CHECK(refuses({{row(1), {}, {0, 0, 0, 0}}}));
  CHECK(refuses({{row(1), {}, {}, {1, 0, 1}}}));
}

}  // namespace
}  // namespace rubble::join_test
