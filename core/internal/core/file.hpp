// Whole files, with errors that name the path and the cause.
#pragma once

#include <filesystem>
#include <rubble/result.hpp>
#include <string>
#include <string_view>

namespace rubble {

Result<std::string> read_file(const std::filesystem::path& path);

/// Writes to a temporary name and renames it, so `path` is never half written.
Result<void> write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace rubble
