// Places that tests read from and write to.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>

namespace rubble::test {

/// A file in the folder of real meshes. For cases tagged [meshes].
inline std::filesystem::path real_mesh(const std::filesystem::path& name) {
  const char* folder = std::getenv("RUBBLE_MESHES");
  if (!folder) throw std::runtime_error("RUBBLE_MESHES is not set");
  return folder / name;
}

/// A new folder that is deleted with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::random_device names;
    do path_ = std::filesystem::temp_directory_path() / ("rubble-test-" + std::to_string(names()));
    while (!std::filesystem::create_directory(path_));
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  std::filesystem::path write(const std::filesystem::path& name, std::string_view content) const {
    std::ofstream(path_ / name, std::ios::binary) << content;
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace rubble::test
