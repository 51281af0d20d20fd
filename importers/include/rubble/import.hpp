#pragma once

#include <filesystem>
#include <rubble/mesh.hpp>
#include <rubble/result.hpp>
#include <string>
#include <vector>

namespace rubble {

struct ImportOptions {
  /// If set, gets a line for each thing that was left out or assumed, such as a missing texture.
  std::vector<std::string>* warnings = nullptr;
};

/// Reads OBJ, glTF, GLB, FBX, STL, PLY, OFF, DAE or 3MF as one mesh, in metres with Y up.
Result<Mesh> import_mesh(const std::filesystem::path& path, const ImportOptions& options = {});

}  // namespace rubble
