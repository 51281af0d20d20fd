#pragma once

#include <cstdint>
#include <filesystem>
#include <rubble/mesh.hpp>
#include <rubble/result.hpp>
#include <rubble/skeleton.hpp>
#include <string>
#include <vector>

namespace rubble {

enum class UpAxis : uint8_t { X, Y, Z };

struct ImportOptions {
  /// If set, gets a line for each thing that was left out or assumed, such as a missing texture.
  std::vector<std::string>* warnings = nullptr;

  // For formats with no unit or up axis. In the others, they act on top of what the file says.
  double scale = 1;       ///< Metres in one of the file's units.
  UpAxis up = UpAxis::Y;  ///< The mesh is turned so that this axis becomes Y.

  /// Names of parts, in which * is any text and ? any one character. Each must match a part.
  std::vector<std::string> only{}, skip{};

  bool operator==(const ImportOptions&) const = default;
};

/// Reads OBJ, glTF, GLB, FBX, STL, PLY, OFF, DAE or 3MF as one mesh, in metres with Y up.
Result<Mesh> import_mesh(const std::filesystem::path& path, const ImportOptions& options = {});

/// Reads the bones and clips of a glTF, GLB, FBX or DAE file. Colliders are fitted to the meshes
/// that the bones move, of which `only` and `skip` choose, or with none, to the bones.
Result<Skeleton> import_skeleton(const std::filesystem::path& path,
                                 const ImportOptions& options = {});

/// Those that `import_mesh` reads, in lower case and with their dots.
std::vector<std::string> mesh_extensions();

/// Reads PNG or JPEG as it is, and TGA, BMP, GIF, PSD, HDR or PNM as PNG.
Result<Texture> import_texture(const std::filesystem::path& path);

}  // namespace rubble
