// Small collections, made without the cutter.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/shape.hpp>

#include "support/catch.hpp"

namespace rubble::test {

/// A row of bonded 1 × 2 × 3 m bricks along x.
inline CollectionData bricks(uint32_t count) {
  const Mesh brick = must(to_mesh(Box{{1, 2, 3}}));
  CollectionData data;
  Mesh& mesh = data.mesh;
  for (uint32_t i = 0; i < count; ++i) {
    data.pieces.push_back({.center = {float(i), 1, 2},
                           .volume = 6,
                           .gyration = Mat3::diagonal(Vec3{13, 10, 5} / 12),
                           .vertices = {24 * i, 24},
                           .triangles = {12 * i, 12},
                           .hulls = {i, 1}});
    data.hulls.push_back({{8 * i, 8}});
    data.hull_points.insert(data.hull_points.end(), &brick.positions[0], &brick.positions[8]);
    mesh.positions.insert(mesh.positions.end(), brick.positions.begin(), brick.positions.end());
    mesh.normals.insert(mesh.normals.end(), brick.normals.begin(), brick.normals.end());
    for (const Triangle& t : brick.triangles) {
      mesh.triangles.push_back({t[0] + 24 * i, t[1] + 24 * i, t[2] + 24 * i});
      data.triangle_is_interior.push_back(brick.normals[t[0]].x != 0);
    }
    if (i == 0) continue;
    data.bonds.push_back({.pieces = {i - 1, i},
                          .area = 6,
                          .center = {float(i) - 0.5f, 1, 2},
                          .normal = {1, 0, 0},
                          .spread = Mat3::diagonal(Vec3{0, 4, 9} / 12)});
  }
  return data;
}

/// Two bricks with every optional member set to something other than its default.
inline CollectionData painted_bricks() {
  CollectionData data = bricks(2);
  Mesh& mesh = data.mesh;
  mesh.uv_sets.resize(2);
  for (const Vec3 p : mesh.positions) {
    mesh.uv_sets[0].push_back({p.x, p.y});
    mesh.uv_sets[1].push_back({p.z, p.x});
    mesh.colors.push_back({p.x + 0.5f, 0.25f, 0.5f, 0.75f});
  }
  for (uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    mesh.triangle_materials.push_back(i % 2);
    mesh.triangle_parts.push_back(i % 3);
  }
  mesh.parts = {"left", "", std::string("not \xff\0 UTF-8", 12)};
  mesh.textures = {{"stone.png", {0x89, 'P', 'N', 'G', 0, 1}}, {"moss.jpg", {0xff, 0xd8}}};
  mesh.materials = {{},
                    {.name = "stone",
                     .base_color = {0.1f, 0.2f, 0.3f, 0.4f},
                     .metallic = 0.6f,
                     .roughness = 0.7f,
                     .emissive = {0.4f, 0.3f, 0.2f, 0.1f},
                     .transmission = 0.8f,
                     .alpha_mode = AlphaMode::Mask,
                     .alpha_cutoff = 0.9f,
                     .double_sided = true,
                     .base_color_map = {0, 1, Wrap::Clamp, Wrap::Mirror},
                     .metallic_roughness_map = {1, 0, Wrap::Mirror, Wrap::Clamp},
                     .normal_map = {1, 1, Wrap::Repeat, Wrap::Clamp},
                     .occlusion_map = {0, 0, Wrap::Clamp, Wrap::Repeat},
                     .emissive_map = {1, 1, Wrap::Mirror, Wrap::Mirror}}};
  data.piece_chunks = {{1, 0}, {0, 0}};
  data.extras = {{"piece.game.loot", 2, std::vector<int32_t>{1, -2, 3, -4}},
                 {"notes", 1, std::vector<double>{0.1}}};
  return data;
}

}  // namespace rubble::test
