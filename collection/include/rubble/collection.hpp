// The fractured asset.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <rubble/array.hpp>
#include <rubble/math.hpp>
#include <rubble/mesh.hpp>
#include <rubble/result.hpp>
#include <span>
#include <vector>

namespace rubble {

/// Consecutive rows of an array.
struct Range {
  uint32_t first = 0, count = 0;

  uint32_t end() const { return first + count; }
  template <class T>
  std::span<const T> of(const std::vector<T>& rows) const {
    return {rows.data() + first, count};
  }
  friend bool operator==(const Range&, const Range&) = default;
};

/// One closed fragment. Its id is its index. Its own frame is the collection's, moved to `center`.
struct Piece {
  Vec3 center;       ///< Of mass, in the collection's frame.
  float volume = 0;  ///< m³
  Mat3 gyration;     ///< The inertia tensor about `center`, divided by the mass; m².
  Range vertices, triangles, hulls;
  friend bool operator==(const Piece&, const Piece&) = default;
};

/// The face that two pieces share, in the collection's frame.
struct Bond {
  std::array<uint32_t, 2> pieces{};  ///< The lower id first.
  float area = 0;                    ///< m²
  Vec3 center;
  Vec3 normal;  ///< From the first piece into the second.
  Mat3 spread;  ///< The face's second moment about `center`, divided by its area; m².
  friend bool operator==(const Bond&, const Bond&) = default;
};

/// A convex collision shape: the hull of its points, which are in its piece's frame.
struct Hull {
  Range points;
  friend bool operator==(const Hull&, const Hull&) = default;
};

struct CollectionData {
  /// Every piece's surface, one after another, each in its piece's frame. Triangles index the
  /// whole mesh.
  Mesh mesh;
  std::vector<uint8_t> triangle_is_interior;  ///< For each triangle: 1 on a cut face.
  std::vector<Piece> pieces;
  std::vector<Bond> bonds;
  std::vector<Hull> hulls;  ///< At least one for each piece.
  std::vector<Vec3> hull_points;

  /// Your own arrays, and any from a file that this version does not know. One whose name starts
  /// with "vertex.", "triangle.", "piece.", "bond." or "hull." has a row for each of those.
  std::vector<Array> extras;

  /// For each level above the pieces, finest first: each piece's chunk. A level's chunks are
  /// numbered from 0, and each lies wholly in one chunk of the next level.
  std::vector<std::vector<uint32_t>> piece_chunks;

  friend bool operator==(const CollectionData&, const CollectionData&) = default;
};

/// A cheap handle to shared, immutable, valid data.
class Collection {
 public:
  /// Checks every length, index and number.
  static Result<Collection> create(CollectionData data);

  const CollectionData& data() const { return *data_; }
  std::span<const Piece> pieces() const { return data_->pieces; }
  std::span<const Bond> bonds() const { return data_->bonds; }

  /// Level 0 is the pieces, each a chunk of its own. Each further level groups the last one's.
  uint32_t level_count() const { return uint32_t(data_->piece_chunks.size()) + 1; }
  uint32_t chunk_count(uint32_t level) const;
  uint32_t chunk_of(uint32_t piece, uint32_t level) const {
    return level == 0 ? piece : data_->piece_chunks[level - 1][piece];
  }

  double volume() const;  ///< m³
  Bounds bounds() const;

 private:
  explicit Collection(std::shared_ptr<const CollectionData> data) : data_(std::move(data)) {}
  std::shared_ptr<const CollectionData> data_;
};

/// Reads or writes a .rgc file.
Result<Collection> load_collection(const std::filesystem::path& path);
Result<void> save_collection(const Collection& collection, const std::filesystem::path& path);

}  // namespace rubble
