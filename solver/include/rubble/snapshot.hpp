// A whole world at one moment, for rollback and saved games. See docs/snapshots.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <rubble/collection.hpp>
#include <rubble/result.hpp>
#include <span>
#include <vector>

namespace rubble {

namespace snapshot {
struct Image;
}

/// A cheap handle to immutable data, from World::snapshot(). It may outlive its world, and any
/// threads may restore it at once. The default one is empty.
class Snapshot {
 public:
  Snapshot() = default;

  explicit operator bool() const { return image_ != nullptr; }
  /// Of its world; s.
  double time() const;

 private:
  friend struct snapshot::Image;
  std::shared_ptr<const snapshot::Image> image_;
};

struct SnapshotOptions {
  /// Collections that the game has anyway. Saving leaves them out, and loading then needs them.
  std::vector<Collection> assets{};
  /// Whether to save, or to load, the solver's own caches, with which the same release goes on bit
  /// for bit. They are checked for damage but not for sense, so load a stranger's file without.
  bool exact = true;
};

/// Reads or writes a .rsnap file.
Result<Snapshot> load_snapshot(const std::filesystem::path& path,
                               const SnapshotOptions& options = {});
Result<void> save_snapshot(const Snapshot& snapshot, const std::filesystem::path& path,
                           const SnapshotOptions& options = {});

/// The same, with the file's bytes in memory.
Result<Snapshot> decode_snapshot(std::span<const uint8_t> bytes,
                                 const SnapshotOptions& options = {});
Result<std::vector<uint8_t>> encode_snapshot(const Snapshot& snapshot,
                                             const SnapshotOptions& options = {});

}  // namespace rubble
