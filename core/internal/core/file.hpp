// Files, with errors that name the path and the cause.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <rubble/result.hpp>
#include <string>
#include <string_view>

namespace rubble {

/// One of more than `most` bytes is an error.
Result<std::string> read_file(const std::filesystem::path& path, uint64_t most = uint64_t(8) << 30);

/// Writes to a temporary name and renames it, so `path` is never half written.
Result<void> write_file(const std::filesystem::path& path, std::string_view content);

/// A file written bit by bit under a temporary name of its own. It appears at finish(); without
/// that, nothing is left behind. After one error, every later call returns that error.
class OutputFile {
 public:
  static Result<std::unique_ptr<OutputFile>> create(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile() { discard(); }

  Result<void> write(std::string_view bytes);
  Result<void> finish();

 private:
  OutputFile() = default;
  Result<void> fail(const std::string& cause);
  void discard();

  std::filesystem::path path_, target_, temporary_;  // `target_` is `path_` with links followed.
  std::FILE* stream_ = nullptr;
  Result<void> status_;
};

}  // namespace rubble
