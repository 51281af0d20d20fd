// What a cache's writer asks of its caller, and its reader of the file.
#pragma once

#include <filesystem>
#include <rubble/cache.hpp>
#include <span>
#include <string>

#include "files/births.hpp"

namespace rubble::files {

inline Error in_file(const std::filesystem::path& path, const std::string& message) {
  return {path.string() + ": " + message};
}

Result<void> check_frame(const CacheFrame& frame, uint32_t index, const TrackOrder& order);
Result<void> check_events(std::span<const CacheEvent> events, const CacheContents& contents);
Result<void> check_bonds(const CacheBonds& bonds, size_t count);

}  // namespace rubble::files
