// The cut that a game makes at run time, judged by the same checks as the authoring one.
#include "collection/cut_piece.hpp"

#include <map>
#include <rubble/import.hpp>
#include <rubble/shape.hpp>

#include "collection/lists.hpp"
#include "core/random.hpp"
#include "judge.hpp"
#include "solids.hpp"
#include "support/catch.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::cut_piece_test {
namespace {

std::vector<uint32_t> bonds_of(const Collection& collection, uint32_t piece) {
  std::vector<uint32_t> bonds;
  for (uint32_t i = 0; i < collection.bonds().size(); ++i)
    if (collection.bonds()[i].pieces[0] == piece || collection.bonds()[i].pieces[1] == piece)
      bonds.push_back(i);
  return bonds;
}

/// Hits a piece at a random place on its surface.
GrownCollection cut(const Collection& collection, uint32_t id, float grain, uint64_t seed,
                    uint32_t pieces = 30) {
  const Piece& piece = collection.pieces()[id];
  const Mesh& mesh = collection.data().mesh;
  Random random(seed);
  const auto [a, b, c] =
      mesh.triangles[piece.triangles.first + random.below(piece.triangles.count)];
  const Vec3 hit = piece.center + (mesh.positions[a] + mesh.positions[b] + mesh.positions[c]) / 3;
  const auto grown =
      cut_piece(collection, id, bonds_of(collection, id), {hit, grain, pieces, seed});
  REQUIRE(grown);
  return *grown;
}

template <class T>
bool starts_with(const std::vector<T>& all, const std::vector<T>& start) {
  return all.size() >= start.size() && std::equal(start.begin(), start.end(), all.begin());
}

void check_cut(const Collection& before, uint32_t id, const GrownCollection& grown) {
  const CollectionData &old = before.data(), &now = grown.collection.data();
  REQUIRE((starts_with(now.pieces, old.pieces) && starts_with(now.bonds, old.bonds) &&
           starts_with(now.mesh.positions, old.mesh.positions)));
  const Piece& parent = old.pieces[id];
  const auto first = uint32_t(old.pieces.size());
  const double size = std::sqrt(trace(parent.gyration));

  double claimed = 0, enclosed = 0, area = 0, folded = 0, new_faces = 0;
  Vec3d moment;
  Mat3d gyration;
  for (uint32_t child = first; child < now.pieces.size(); ++child) {
    const Piece& piece = now.pieces[child];
    const PieceMeasure measure = measure_piece(grown.collection, child);
    CHECK(measure.closed);
    CHECK(piece.volume == Approx(measure.volume).epsilon(1e-3));
    claimed += piece.volume;
    enclosed += measure.volume;
    area += measure.area;
    folded += measure.folded_area;
    const Vec3d arm = Vec3d(piece.center) - Vec3d(parent.center);
    moment += arm * piece.volume;
    gyration +=
        (Mat3d(piece.gyration) + Mat3d::identity() * dot(arm, arm) - Mat3d::outer(arm, arm)) *
        (piece.volume / parent.volume);
    for (uint32_t level = 1; level < before.level_count(); ++level)
      CHECK(grown.collection.chunk_of(child, level) == before.chunk_of(id, level));
  }
  const PieceMeasure whole = measure_piece(before, id);
  new_faces = area - whole.area;
  CHECK(claimed == Approx(parent.volume).epsilon(1e-6));
  CHECK(enclosed == Approx(whole.volume).epsilon(1e-4));
  CHECK(folded < 1e-4 * area + whole.folded_area);
  CHECK(length(moment) < 1e-4 * size * claimed);
  const Mat3d error = gyration - Mat3d(parent.gyration);
  CHECK(length(error.x) + length(error.y) + length(error.z) < 1e-3 * size * size);

  std::map<uint32_t, double> areas;
  cutting::DisjointSets sets(now.pieces.size());
  REQUIRE(grown.bond_origins.size() == now.bonds.size() - old.bonds.size());
  for (size_t i = 0; i < grown.bond_origins.size(); ++i) {
    const Bond& bond = now.bonds[old.bonds.size() + i];
    areas[grown.bond_origins[i]] += bond.area;
    CHECK((bond.pieces[0] != id && bond.pieces[1] >= first));
    if (bond.pieces[0] >= first) sets.join(bond.pieces[0], bond.pieces[1]);
  }
  CHECK(2 * areas[UINT32_MAX] == Approx(new_faces).epsilon(0.01));
  for (const uint32_t bond : bonds_of(before, id))
    CHECK(areas[bond] == Approx(old.bonds[bond].area).epsilon(1e-5));
  CHECK(sets.root(uint32_t(now.pieces.size() - 1)) == first);
  CHECK(sets.partition().count == first + 1);
}

TEST_CASE("a cut keeps the volume, centre and inertia of any piece, in closed fragments") {
  const std::pair<Mesh, float> solids[] = {{box({}, {1, 1, 1}), 0.1f},
                                           {box({100, 0, 0}, {1.2f, 1, 0.006f}), 0.03f},
                                           {box({}, {3, 0.1f, 0.1f}), 0.05f},
                                           {torus(), 0.2f},
                                           {frame().mesh(), 0.4f},
                                           {hollow_block().mesh(), 0.5f},
                                           {crossed_beams().mesh(), 0.3f}};
  for (const auto& [mesh, grain] : solids) {
    const Collection whole = must(fracture(mesh, {.pieces = 1}));
    REQUIRE(whole.pieces().size() == 1);
    for (uint64_t seed = 1; seed <= 12; ++seed) {
      INFO("grain " << grain << ", seed " << seed);
      check_cut(whole, 0, cut(whole, 0, grain, seed, seed % 3 == 0 ? 4 : 40));
    }
  }
}

TEST_CASE("a piece's bonds are shared among the fragments that touch them, cut after cut") {
  const float roughness = GENERATE(0.0f, 0.6f);
  const Collection wall =
      must(fracture(box({}, {2, 1.5f, 0.5f}), {.pieces = 12, .roughness = roughness, .levels = 2}));
  for (uint32_t id = 0; id < wall.pieces().size(); id += 2) {
    INFO("piece " << id << ", roughness " << roughness);
    const GrownCollection grown = cut(wall, id, 0.05f, id);
    check_cut(wall, id, grown);
    const std::span<const Bond> parts = grown.collection.bonds().subspan(wall.bonds().size());
    for (const uint32_t index : bonds_of(wall, id)) {
      const Bond& bond = wall.bonds()[index];
      Vec3 center;
      for (size_t i = 0; i < parts.size(); ++i)
        if (grown.bond_origins[i] == index) center += parts[i].center * (parts[i].area / bond.area);
      CHECK(length(center - bond.center) < (roughness > 0 ? 0.1f : 1e-3f));
    }
    const auto child = uint32_t(grown.collection.pieces().size() - 1);
    check_cut(grown.collection, child, cut(grown.collection, child, 0.01f, id, 8));
  }
}

TEST_CASE("fragments keep their parent's attributes") {
  Mesh mesh = must(to_mesh(Sphere{0.5f}));
  mesh.uv_sets.assign(1, {});
  for (const Vec3 p : mesh.positions) {
    mesh.uv_sets[0].push_back({p.x + 2 * p.y, p.z});
    mesh.colors.push_back({p.x + 0.5f, p.y + 0.5f, 0.25f, 1});
  }
  mesh.materials = {{"skin"}};
  mesh.triangle_materials.assign(mesh.triangles.size(), 0);
  CollectionData data = must(fracture(mesh, {.pieces = 2})).data();
  std::vector<uint32_t> rows = cutting::indices_below(data.mesh.triangles.size());
  for (uint32_t& row : rows) ++row;
  data.extras = {{"piece.loot", 1, std::vector<int32_t>{7, 9}},
                 {"bond.glue", 1, std::vector<float>{3}},
                 {"triangle.row", 1, rows}};
  const GrownCollection grown = cut(must(Collection::create(data)), 1, 0.05f, 1);

  const CollectionData& now = grown.collection.data();
  for (const Piece& piece : grown.collection.pieces().subspan(2)) {
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t) {
      const bool interior = now.triangle_is_interior[t];
      const uint32_t row = std::get<std::vector<uint32_t>>(now.extras[2].values)[t];
      REQUIRE(interior == (row == 0 || data.triangle_is_interior[row - 1]));
      REQUIRE(now.mesh.materials[now.mesh.triangle_materials[t]].name ==
              (interior ? "interior" : "skin"));
      for (const uint32_t v : now.mesh.triangles[t]) {
        if (interior) continue;
        const Vec3 p = piece.center + now.mesh.positions[v];
        REQUIRE(now.mesh.uv_sets[0][v].x == Approx(p.x + 2 * p.y).margin(1e-5));
        REQUIRE(now.mesh.colors[v].g == Approx(p.y + 0.5f).margin(1e-5));
        REQUIRE(dot(now.mesh.normals[v], normalized(p)) > 0.999f);
      }
    }
  }
  CHECK(std::get<std::vector<int32_t>>(now.extras[0].values).back() == 9);
  for (size_t i = 0; i < grown.bond_origins.size(); ++i)
    CHECK(std::get<std::vector<float>>(now.extras[1].values)[i + 1] ==
          (grown.bond_origins[i] == 0 ? 3 : 0));
}

TEST_CASE("a pane's fragments are small at the hit, and their cracks run away from it") {
  const Collection pane = must(fracture(box({}, {1, 1, 0.006f}), {.pieces = 1}));
  const Vec3 hit{0.1f, -0.05f, 0.003f};
  const auto grown = cut_piece(pane, 0, {}, {hit, 0.02f, 100, 1});
  REQUIRE(grown);
  CHECK(grown->collection.pieces().size() > 70);
  CHECK(grown->collection.pieces().size() <= 101);
  double far_volume = 0, far_count = 0;  // The pane's edge may leave little of a far cell.
  for (const Piece& piece : grown->collection.pieces().subspan(1)) {
    if (length(piece.center - hit) < 0.04f) CHECK(piece.volume < 1e-3 * pane.volume());
    if (length(piece.center - hit) < 0.3f) continue;
    far_volume += piece.volume;
    ++far_count;
  }
  CHECK(far_volume / far_count > 0.01 * pane.volume());
  double radial = 0, all = 0;
  for (const Bond& bond : grown->collection.bonds()) {
    CHECK(std::abs(bond.normal.z) < 1e-4f);
    all += bond.area;
    if (std::abs(dot(bond.normal, normalized(bond.center - hit))) < 0.3f) radial += bond.area;
  }
  CHECK(radial > 0.5 * all);  // In random cracks it would be a fifth.
}

TEST_CASE("a piece whose surface is open is not cut") {
  CollectionData data = must(fracture(box({}, {1, 1, 1}), {.pieces = 1})).data();
  data.mesh.triangles[0] = {0, 0, 0};
  CHECK_FALSE(cut_piece(must(Collection::create(data)), 0, {}, {{0.5f, 0, 0}, 0.1f, 20, 1}));
}

TEST_CASE("the pieces of real meshes can be cut at run time", "[meshes]") {
  for (const char* name :
       {"goathead.obj", "couplingdown.off", "halloween/arch.gltf", "barrel.glb"}) {
    const Collection collection = must(fracture(must(import_mesh(real_mesh(name))), {.pieces = 4}));
    for (uint32_t id = 0; id < 4; ++id) {
      INFO(name << ", piece " << id);
      const float size = std::sqrt(trace(collection.pieces()[id].gyration));
      check_cut(collection, id, cut(collection, id, size / 8, id));
    }
  }
}

}  // namespace
}  // namespace rubble::test::cut_piece_test
