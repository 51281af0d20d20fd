#pragma once

#include <filesystem>
#include <memory>
#include <rubble/result.hpp>
#include <string>

namespace rubble::importing {

class ZipArchive {
 public:
  explicit ZipArchive(const std::filesystem::path& path);

  /// A member, named in any case and with or without a leading slash. Its checksum is checked.
  Result<std::string> read(const std::string& name);

 private:
  std::unique_ptr<void, int (*)(void*)> archive_;
};

}  // namespace rubble::importing
