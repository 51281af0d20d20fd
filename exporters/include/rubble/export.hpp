#pragma once

#include <filesystem>
#include <rubble/cache.hpp>
#include <rubble/collection.hpp>
#include <rubble/progress.hpp>
#include <rubble/result.hpp>

namespace rubble {

struct ExportOptions {
  Progress progress{};
};

/// The path's extension picks the format: .glb.
Result<void> export_collection(const Collection& collection, const std::filesystem::path& path,
                               const ExportOptions& options = {});
Result<void> export_cache(const Cache& cache, const std::filesystem::path& path,
                          const ExportOptions& options = {});

}  // namespace rubble
