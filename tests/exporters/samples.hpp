// Collections to export.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/import.hpp>
#include <rubble/shape.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace rubble::test {

/// A row of copies of `piece`, 2 m apart, with its materials.
inline CollectionData row_of(const Mesh& piece, uint32_t count) {
  CollectionData data{.mesh = {.materials = piece.materials, .textures = piece.textures}};
  Mesh& mesh = data.mesh;
  mesh.uv_sets.resize(piece.uv_sets.size());
  const auto append = [](auto& to, const auto& from) {
    to.insert(to.end(), from.begin(), from.end());
  };
  const auto vertices = uint32_t(piece.positions.size()),
             triangles = uint32_t(piece.triangles.size());
  for (uint32_t i = 0; i < count; ++i) {
    append(mesh.positions, piece.positions);
    append(mesh.normals, piece.normals);
    append(mesh.colors, piece.colors);
    append(mesh.triangle_materials, piece.triangle_materials);
    for (size_t s = 0; s < mesh.uv_sets.size(); ++s) append(mesh.uv_sets[s], piece.uv_sets[s]);
    const uint32_t first = i * vertices;
    for (const auto& [a, b, c] : piece.triangles)
      mesh.triangles.push_back({first + a, first + b, first + c});
    data.pieces.push_back({{2.0f * i, 1, 0},
                           1,
                           Mat3::identity(),
                           {first, vertices},
                           {i * triangles, triangles},
                           {i, 1}});
    data.hulls.push_back({{4 * i, 4}});
    append(data.hull_points, std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  }
  data.triangle_is_interior.resize(mesh.triangles.size());
  return data;
}

inline Collection cubes(uint32_t count) {
  return must(Collection::create(row_of(must(to_mesh(Box{})), count)));
}

/// Three cubes with every kind of map on half their sides, and glass on the rest.
inline CollectionData dressed_cubes(const ScratchFolder& folder) {
  folder.write("red.ppm", std::string("P6 1 1 255\n\xff\0\0", 14));
  folder.write("a.mtl", "newmtl a\nmap_Kd red.ppm");
  const auto obj = folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nvt 0 0\nf 1/1 1/1 1/1");
  Mesh cube = must(to_mesh(Box{}));
  cube.textures = must(import_mesh(obj)).textures;
  cube.uv_sets.emplace_back(cube.positions.size(), Vec2{0.25f, 0.75f});
  cube.colors.assign(cube.positions.size(), {0.5f, 1.5f, 0, 1});
  const TextureSlot first{0}, second{0, 1, Wrap::Clamp, Wrap::Mirror}, no_such_uvs{0, 7};
  cube.materials = {{"stone",
                     {0.5f, 0.25f, 1, 1},
                     0.25f,
                     0.75f,
                     {0, 1, 0, 1},
                     0,
                     AlphaMode::Mask,
                     0.125f,
                     true,
                     first,
                     first,
                     first,
                     second,
                     first},
                    {.name = "glass", .transmission = 0.5f, .base_color_map = no_such_uvs}};
  for (size_t t = 0; t < 12; ++t) cube.triangle_materials.push_back(t / 2 % 2);
  return row_of(cube, 3);
}

}  // namespace rubble::test
