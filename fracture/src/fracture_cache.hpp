// Remembered results: one collection file for each mesh and set of options.
#pragma once

#include <optional>
#include <rubble/fracture.hpp>

namespace rubble::cutting {

/// Raise this whenever the same input comes to give another result.
constexpr uint64_t kAlgorithmVersion = 5;

/// Entries are renamed into place whole and never changed, so processes can share a folder.
class CacheEntry {
 public:
  CacheEntry(const std::filesystem::path& folder, const Mesh& mesh, const FractureOptions& options,
             uint64_t version = kAlgorithmVersion);

  /// None if the entry is missing or damaged. Otherwise it restores the report, but for its times.
  std::optional<Collection> load(FractureReport& report) const;
  /// Then keeps the folder's entries within `limit` bytes.
  Result<void> save(const Collection& collection, const FractureReport& report,
                    uint64_t limit) const;
  /// As copy_cached().
  bool copy_to(const std::filesystem::path& output) const;

 private:
  std::string key_;
  std::filesystem::path path_;
};

}  // namespace rubble::cutting
