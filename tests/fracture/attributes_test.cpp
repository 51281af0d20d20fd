// How the pieces look.
#include "checks.hpp"
#include "core/random.hpp"

namespace rubble::test::attributes_test {
namespace {

/// Calls visit(triangle, corners) with the corners in the collection's frame.
template <class Visit>
void for_each_triangle(const Collection& collection, bool interior, const Visit& visit) {
  const CollectionData& data = collection.data();
  for (const Piece& piece : data.pieces) {
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t) {
      if (data.triangle_is_interior[t] != interior) continue;
      std::array<Vec3d, 3> corners;
      for (int k = 0; k < 3; ++k)
        corners[k] = Vec3d(piece.center) + Vec3d(data.mesh.positions[data.mesh.triangles[t][k]]);
      visit(t, corners);
    }
  }
}

Vec3d area_of(const std::array<Vec3d, 3>& c) { return cross(c[1] - c[0], c[2] - c[0]) / 2; }

/// Random attributes, with seams around each square. Each triangle is a part of its own.
Mesh painted(Mesh mesh) {
  Random random(1);
  const auto unit = [&] { return float(random.unit()); };
  mesh.uv_sets.resize(2);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    mesh.normals.push_back(normalized(random.in_cube() + Vec3{0, 2, 0}));
    mesh.colors.push_back({unit(), unit(), unit(), unit()});
    for (std::vector<Vec2>& set : mesh.uv_sets) set.push_back({unit(), unit()});
  }
  for (uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    mesh.triangle_materials.push_back(random.below(2));
    mesh.triangle_parts.push_back(t);
    mesh.parts.push_back("triangle " + std::to_string(t));
  }
  mesh.textures = {{"stone.png", {0x89, 'P', 'N', 'G'}}};
  mesh.materials = {{.name = "stone", .base_color_map = {0, 1}}, {.name = "iron", .metallic = 1}};
  return mesh;
}

/// How far a vertex is from what a triangle of the source has at its position.
double attribute_error(const Mesh& mesh, uint32_t vertex, Vec3d position, const Mesh& source,
                       const Triangle& triangle) {
  const auto at = [&](int k) { return Vec3d(source.positions[triangle[k % 3]]); };
  const Vec3d whole = area_of({at(0), at(1), at(2)});
  const auto values = [](const Mesh& m, uint32_t v) {
    const Color c = m.colors[v];
    const Vec2 first = m.uv_sets[0][v], second = m.uv_sets[1][v];
    return std::array<double, 8>{c.r, c.g, c.b, c.a, first.x, first.y, second.x, second.y};
  };
  std::array<double, 8> left = values(mesh, vertex);
  Vec3d normal, place;
  double error = 0;
  for (int k = 0; k < 3; ++k) {
    const double weight = dot(area_of({position, at(k + 1), at(k + 2)}), whole) / dot(whole, whole);
    error = std::max(error, -weight);
    place += at(k) * weight;
    normal += Vec3d(source.normals[triangle[k]]) * weight;
    for (size_t i = 0; i < left.size(); ++i) left[i] -= values(source, triangle[k])[i] * weight;
  }
  for (const double difference : left) error = std::max(error, std::abs(difference));
  return std::max(
      {error, length(place - position), length(normalized(normal) - Vec3d(mesh.normals[vertex]))});
}

TEST_CASE("the outer surface keeps its attributes") {
  const Mesh source = painted(GENERATE(frame().mesh(), torus(), crossed_beams().mesh()));
  const FractureOptions options =
      GENERATE(FractureOptions{.pieces = 200}, FractureOptions{.sites = lattice({}, 1, 6)},
               FractureOptions{.sites = {{1, 0, 1}, {1, 2, 1}}},
               FractureOptions{.sites = lattice({0.5, 0.5, 0.5}, 1, 5)});
  const Collection collection = sound_fracture(source, options);
  const Mesh& mesh = collection.data().mesh;
  CHECK(mesh.textures == source.textures);
  CHECK(mesh.parts == source.parts);
  CHECK(std::vector(mesh.materials.begin(), mesh.materials.end() - 1) == source.materials);
  REQUIRE(mesh.uv_sets.size() == 2);

  std::vector<Vec3d> areas(source.triangles.size());
  double worst = 0;
  uint32_t wrong_materials = 0;
  for_each_triangle(collection, false, [&](uint32_t t, const std::array<Vec3d, 3>& corners) {
    const uint32_t origin = mesh.triangle_parts[t];
    wrong_materials += mesh.triangle_materials[t] != source.triangle_materials[origin];
    areas[origin] += area_of(corners);
    for (int k = 0; k < 3; ++k)
      worst = std::max(worst, attribute_error(mesh, mesh.triangles[t][k], corners[k], source,
                                              source.triangles[origin]));
  });
  CHECK(wrong_materials == 0);
  CHECK(worst < 1e-4);
  for (size_t t = 0; t < areas.size(); ++t) {
    const auto at = [&](int k) { return Vec3d(source.positions[source.triangles[t][k]]); };
    const Vec3d whole = area_of({at(0), at(1), at(2)});
    REQUIRE(length(areas[t] - whole) < 1e-4 * length(whole));
  }
}

TEST_CASE("each side of a cube keeps its own material") {
  Mesh source = painted(full_block(1).mesh());
  const auto side_of = [](Vec3d area) {
    const Vec3d normal = normalized(area);
    return uint32_t(std::lround(dot(normal, {1, 2, 3}) + 3) - (dot(normal, {1, 1, 1}) > 0));
  };
  source.materials.clear();
  for (int side = 0; side < 6; ++side) source.materials.push_back({.name = std::to_string(side)});
  for (size_t t = 0; t < source.triangles.size(); ++t) {
    const auto at = [&](int k) { return Vec3d(source.positions[source.triangles[t][k]]); };
    source.triangle_materials[t] = side_of(area_of({at(0), at(1), at(2)}));
  }
  const Collection collection = sound_fracture(source, {.pieces = 40});
  const Mesh& mesh = collection.data().mesh;
  std::array<double, 6> areas{};
  for_each_triangle(collection, false, [&](uint32_t t, const std::array<Vec3d, 3>& corners) {
    areas.at(mesh.triangle_materials[t]) += length(area_of(corners));
    REQUIRE(mesh.materials[mesh.triangle_materials[t]].name ==
            std::to_string(side_of(area_of(corners))));
    for (int k = 0; k < 3; ++k)
      REQUIRE(attribute_error(mesh, mesh.triangles[t][k], corners[k], source,
                              source.triangles[mesh.triangle_parts[t]]) < 1e-4);
  });
  for (const double area : areas) CHECK(area == Approx(1));
}

TEST_CASE("cut faces take the interior's colour, texture and texture size") {
  const Mesh source = painted(frame().mesh());
  const Texture wood{"wood.jpg", {0xff, 0xd8, 0xff, 0xe0}};
  const std::optional<Color> color =
      GENERATE(std::optional<Color>{}, std::optional{Color{1, 0.5f, 0}});
  const Collection collection =
      sound_fracture(source, {.pieces = 10, .interior = {color, wood, 0.25f}});
  const Mesh& mesh = collection.data().mesh;
  const SurfaceMaterial& material = mesh.materials.back();
  CHECK(material.base_color == color.value_or(Color{}));
  CHECK(mesh.textures == std::vector{source.textures[0], wood});
  CHECK(material.base_color_map == TextureSlot{1});
  double metres = 0, repeats = 0;
  for_each_triangle(collection, true, [&](uint32_t t, const std::array<Vec3d, 3>& corners) {
    REQUIRE(mesh.materials[mesh.triangle_materials[t]] == material);
    const Vec2 a = mesh.uv_sets[0][mesh.triangles[t][0]], b = mesh.uv_sets[0][mesh.triangles[t][1]];
    metres += length(corners[1] - corners[0]);
    repeats += std::hypot(b.x - a.x, b.y - a.y);
  });
  CHECK(metres / repeats == Approx(0.25));
}

TEST_CASE("cut faces in glass are clear, unless they are given a colour") {
  Mesh mesh = together({box({}, {1, 1, 1}), box({3, 0, 0}, {1, 1, 1})});
  mesh.materials = {{.name = "wood"}, {.name = "glass", .transmission = 1}};
  for (size_t t = 0; t < mesh.triangles.size(); ++t) mesh.triangle_materials.push_back(t >= 12);
  const bool coloured = GENERATE(false, true);
  FractureOptions options{.pieces = 20};
  if (coloured) options.interior.color = Color{1, 0, 0};
  const CollectionData data = must(fracture(mesh, options)).data();
  for (const Piece& piece : data.pieces)
    for (uint32_t t = piece.triangles.first; t < piece.triangles.end(); ++t)
      if (data.triangle_is_interior[t])
        REQUIRE((data.mesh.materials[data.mesh.triangle_materials[t]].transmission > 0) ==
                (piece.center.x > 2 && !coloured));
}

TEST_CASE("a bad interior is an error") {
  const auto with = [](const Interior& interior) {
    return fracture(torus(), {.interior = interior});
  };
  check_error(with({.texture = {"wood.gif", {'G', 'I', 'F'}}}), "wood.gif is not a PNG or JPEG");
  check_error(with({.color = Color{255, 0, 0}}), "from 0 to 1");
  check_error(with({.texture_size = 0}), "texture size");
}

TEST_CASE("cut faces are flat, of the interior material, with one UV unit to the metre") {
  const Mesh source = GENERATE(painted(frame().mesh()), torus());
  const FractureOptions options =
      GENERATE(FractureOptions{.pieces = 100}, FractureOptions{.sites = lattice({}, 0.7, 4)});
  const Collection collection = sound_fracture(source, options);
  const Mesh& mesh = collection.data().mesh;
  REQUIRE_FALSE(mesh.uv_sets.empty());
  uint32_t faces = 0, wrong_materials = 0, backward = 0;
  double worst_stretch = 0, worst_tilt = 0;
  for_each_triangle(collection, true, [&](uint32_t t, const std::array<Vec3d, 3>& corners) {
    ++faces;
    wrong_materials += mesh.materials[mesh.triangle_materials[t]].name != "interior";
    for (int k = 0; k < 3; ++k) {
      const uint32_t a = mesh.triangles[t][k], b = mesh.triangles[t][(k + 1) % 3];
      const Vec3d edge = corners[(k + 1) % 3] - corners[k], normal(mesh.normals[a]);
      for (const std::vector<Vec2>& uv : mesh.uv_sets) {
        const double across = std::hypot(uv[b].x - uv[a].x, uv[b].y - uv[a].y);
        worst_stretch = std::max(worst_stretch, std::abs(across - length(edge)));
      }
      worst_tilt =
          std::max({worst_tilt, std::abs(dot(edge, normal)), std::abs(length(normal) - 1)});
      backward += dot(area_of(corners), normal) < -1e-6;
    }
  });
  CHECK(faces > 50);
  CHECK(wrong_materials == 0);
  CHECK(backward == 0);
  CHECK(worst_stretch < 2e-5);
  CHECK(worst_tilt < 2e-5);
}

TEST_CASE("a mesh without normals is smooth where it curves and sharp at its edges") {
  const auto worst_error = [](const Mesh& source, const auto& true_normal) {
    const Collection collection = sound_fracture(source, {.pieces = 30});
    const Mesh& mesh = collection.data().mesh;
    double worst = 0;
    for_each_triangle(collection, false, [&](uint32_t t, const std::array<Vec3d, 3>& corners) {
      if (length(area_of(corners)) < 1e-4) return;
      const Vec3d normal(mesh.normals[mesh.triangles[t][0]]);
      worst = std::max(worst, length(normal - true_normal(corners)));
    });
    return worst;
  };
  CHECK(worst_error(frame().mesh(), [](auto& c) { return normalized(area_of(c)); }) < 1e-3);
  // Flat shading would be out by 0.13.
  CHECK(worst_error(torus(), [](auto& c) {
          return normalized(c[0] - normalized(Vec3d{c[0].x, 0, c[0].z}));
        }) < 0.03);
}

TEST_CASE("an inside-out mesh is turned, normals and all") {
  FractureReport report;
  const Collection collection =
      sound_fracture(inside_out(box({}, {1, 2, 3})), {.pieces = 20}, &report);
  CHECK(report.repairs == std::vector<std::string>{"flipped 1 inside-out component"});
  const Mesh& mesh = collection.data().mesh;
  for_each_triangle(collection, false, [&](uint32_t t, const std::array<Vec3d, 3>& corners) {
    CHECK(dot(Vec3d(mesh.normals[mesh.triangles[t][0]]), corners[0]) > 0.49);
  });
}

}  // namespace
}  // namespace rubble::test::attributes_test
