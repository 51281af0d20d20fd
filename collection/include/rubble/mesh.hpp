#pragma once

#include <array>
#include <cstdint>
#include <rubble/math.hpp>
#include <rubble/result.hpp>
#include <string>
#include <vector>

namespace rubble {

/// Linear, from 0 to 1.
struct Color {
  float r = 1, g = 1, b = 1, a = 1;
  friend bool operator==(const Color&, const Color&) = default;
};

/// An image file's bytes: PNG or JPEG.
struct Texture {
  std::string name;
  std::vector<uint8_t> bytes;
  friend bool operator==(const Texture&, const Texture&) = default;
};

enum class Wrap : uint8_t { Repeat, Clamp, Mirror };

struct TextureSlot {
  int32_t texture = -1;  ///< In Mesh::textures, or -1 for none.
  uint32_t uv_set = 0;
  Wrap wrap_u = Wrap::Repeat, wrap_v = Wrap::Repeat;
  friend bool operator==(const TextureSlot&, const TextureSlot&) = default;
};

enum class AlphaMode : uint8_t { Opaque, Mask, Blend };

/// How a surface looks, in glTF's metallic-roughness model.
struct SurfaceMaterial {
  std::string name;
  Color base_color;
  float metallic = 0;
  float roughness = 1;
  Color emissive{0, 0, 0, 1};
  float transmission = 0;
  AlphaMode alpha_mode = AlphaMode::Opaque;
  float alpha_cutoff = 0.5f;
  bool double_sided = false;
  TextureSlot base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map;
  friend bool operator==(const SurfaceMaterial&, const SurfaceMaterial&) = default;
};

/// Vertex indices, anticlockwise seen from outside.
using Triangle = std::array<uint32_t, 3>;

/// Triangles in metres, Y up. Only positions and triangles are required; every other array is
/// empty or complete. Vertices repeat along seams: position alone decides what is connected.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Triangle> triangles;

  // For each vertex.
  std::vector<Vec3> normals;
  std::vector<std::vector<Vec2>> uv_sets;  ///< The origin is at an image's top left, as in glTF.
  std::vector<Color> colors;

  // For each triangle.
  std::vector<uint32_t> triangle_materials;
  std::vector<uint32_t> triangle_parts;

  std::vector<SurfaceMaterial> materials;
  std::vector<Texture> textures;
  std::vector<std::string> parts;  ///< Names of the source's objects.

  friend bool operator==(const Mesh&, const Mesh&) = default;
};

/// Checks array lengths and indices, and that every number is finite.
Result<void> validate(const Mesh& mesh);

Bounds bounds_of(const Mesh& mesh);

}  // namespace rubble
