#include "replication/layout.hpp"

#include <algorithm>

#include "core/cube_root.hpp"
#include "core/hash.hpp"

namespace rubble::replication {
namespace {

template <class T>
uint64_t hash_of(const std::vector<T>& rows, uint64_t seed) {
  return hash_bytes(rows.data(), rows.size() * sizeof(T), seed);
}

}  // namespace

uint64_t fingerprint_of(const Collection& collection) {
  const CollectionData& data = collection.data();
  uint64_t hash = hash_of(data.bonds, hash_of(data.hulls, hash_of(data.hull_points, 0)));
  for (const Piece& piece : data.pieces) {
    const std::array numbers{piece.center.x, piece.center.y, piece.center.z, piece.volume};
    hash = hash_bytes(&numbers, sizeof numbers, hash);
  }
  return std::max<uint64_t>(hash, 1);
}

Layout::Layout(const World& world, DestructibleId destructible) {
  const Collection collection = *world.collection(destructible);
  const std::span<const Piece> pieces = collection.pieces();
  cluster_of.assign(pieces.size(), kRemoved);
  anchored.assign(pieces.size(), false);

  std::vector<uint32_t> by_name(pieces.size(), kRemoved);
  std::vector<std::pair<Vec3d, double>> sums;  // Moments and volumes.
  for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
    const PieceState state = *world.piece(destructible, piece);
    if (state.removed) continue;
    uint32_t& index = by_name[state.cluster];
    if (index == kRemoved) {
      index = uint32_t(clusters.size());
      clusters.push_back({piece});
      sums.emplace_back();
    }
    cluster_of[piece] = index;
    anchored[piece] = state.anchored;
    ++clusters[index].count;
    sums[index].first += Vec3d(pieces[piece].center) * pieces[piece].volume;
    sums[index].second += pieces[piece].volume;
  }

  for (size_t index = 0; index < clusters.size(); ++index) {
    clusters[index].center = Vec3(sums[index].first / sums[index].second);
    clusters[index].size = edge_of_cube(float(sums[index].second));
  }
  for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
    if (cluster_of[piece] == kRemoved) continue;
    Cluster& cluster = clusters[cluster_of[piece]];
    // A ball or a rod with this inertia reaches no further.
    const float reach = std::sqrt(1.5f * std::abs(trace(pieces[piece].gyration)));
    cluster.radius =
        std::max(cluster.radius, length(pieces[piece].center - cluster.center) + reach);
  }
}

}  // namespace rubble::replication
