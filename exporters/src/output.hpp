// The files that an export writes. They appear together at finish(), or not at all.
#pragma once

#include <core/file.hpp>
#include <filesystem>
#include <map>
#include <memory>
#include <rubble/mesh.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "names.hpp"

namespace rubble::exporting {

/// Every call may throw a Failure.
class Output {
 public:
  explicit Output(const std::filesystem::path& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  const std::filesystem::path& path() const { return path_; }
  /// Appends to the main file.
  void write(std::string_view bytes);

  /// Starts a file beside the main one, and returns its safe, unique name: beside "wall.obj",
  /// ("", ".mtl") gives "wall.mtl" and ("brick", ".png") gives "wall_brick.png".
  std::string add_file(std::string_view label, std::string_view extension);
  /// Appends to such a file. It is opened for each call, so write large blocks.
  void write(const std::string& name, std::string_view bytes);
  /// Writes an image beside the main file, once for each content, and returns its name.
  std::string add_texture(const Texture& texture);

  void finish();

 private:
  void check(const Result<void>& result) const;

  std::filesystem::path path_;
  std::unique_ptr<OutputFile> main_;
  std::string pending_;            ///< Small writes to the main file, gathered.
  std::filesystem::path staging_;  ///< A hidden folder, where the other files wait.
  std::vector<std::string> others_;
  UniqueNames names_;
  std::map<std::string, std::string, std::less<>> textures_;  ///< Names, by content.
};

}  // namespace rubble::exporting
