// What every format's reader fills in.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <rubble/mesh.hpp>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "importers/color.hpp"

namespace rubble::importing {

/// Thrown by readers with the place and cause. import_mesh adds the file's name and returns it.
struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Instancing lets a small file describe more than any memory holds.
constexpr size_t kMaxTriangles = 50'000'000;
constexpr size_t kMaxNodes = 10'000'000;
constexpr size_t kMaxAssimpNodes = 1'000'000;  // It takes over a kilobyte for each.
constexpr int kMaxDepth = 1000;

inline const std::string kTooDeep = "nested over " + std::to_string(kMaxDepth) + " deep";
inline BadFile too_many_instances(size_t most) {
  return BadFile("it is over the limit of " + std::to_string(most) + " instances");
}

constexpr uint32_t kNoMaterial = UINT32_MAX;

inline constexpr std::array kMaps{
    &SurfaceMaterial::base_color_map, &SurfaceMaterial::metallic_roughness_map,
    &SurfaceMaterial::normal_map, &SurfaceMaterial::occlusion_map, &SurfaceMaterial::emissive_map};

struct Affine {
  Mat3d linear = Mat3d::identity();
  Vec3d offset;

  friend Vec3d operator*(const Affine& a, Vec3d point) { return a.linear * point + a.offset; }
  friend Affine operator*(const Affine& a, const Affine& b) {
    return {a.linear * b.linear, a * b.offset};
  }
};

/// The unit normal of a surface that `linear` has moved.
Vec3 moved_normal(const Mat3d& linear, Vec3 normal);

/// Moves a texture over a surface: uv becomes u * uv.x + v * uv.y + offset.
struct UvTransform {
  Vec2 u{1, 0}, v{0, 1}, offset;
  friend bool operator==(const UvTransform&, const UvTransform&) = default;

  /// Scales, turns anticlockwise by `angle` radians, then moves; from the image's top left.
  static UvTransform from_top_left(Vec2 scale, double angle, Vec2 offset);
  /// The same, for formats whose origin is the image's bottom left.
  static UvTransform from_bottom_left(Vec2 scale, double angle, Vec2 offset);
};

struct DraftMaterial : SurfaceMaterial {
  /// For the maps that have one.
  std::vector<std::pair<TextureSlot SurfaceMaterial::*, UvTransform>> uv_transforms;
};

struct DraftRig;

/// A mesh on its way in. Until finish(), vertices may be repeated or unused, a normal may be zero
/// and a triangle's material kNoMaterial. A vertex must not be shared by two textured materials.
struct Draft {
  std::filesystem::path path;
  Mesh mesh;  ///< Its materials are left empty.
  std::vector<DraftMaterial> materials;
  std::vector<std::string> warnings;
  std::map<std::string, int32_t> texture_files;  ///< By the name that the file calls them.
  DraftRig* rig = nullptr;                       ///< Set if a skeleton is wanted.

  /// Says each thing once.
  void warn(std::string message);
  uint32_t add_material(DraftMaterial material);
  uint32_t add_part(std::string name);
  /// Appends a copy of `surface`, whose triangle_materials is complete, as some of `part`.
  void place(const Mesh& surface, const Affine& transform, uint32_t part);
};

Mesh finish(Draft& draft);

/// Of a Phong exponent.
float roughness_of(double shininess);

}  // namespace rubble::importing
