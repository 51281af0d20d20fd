// A client's copy of one of the server's destructibles.
#pragma once

#include "replication/layout.hpp"
#include "replication/packet.hpp"
#include "replication/steering.hpp"

namespace rubble::replication {

class Replica {
 public:
  Replica(Collection collection, DestructibleOptions options);

  /// Whether all that the entry names is in the collection.
  bool admits(const Entry& entry) const;
  /// The entry must be admitted. The world does not change until advance().
  void take(const Entry& entry, uint32_t sequence, double time);
  /// Fails if the world refuses the options.
  Result<void> advance(World& world, const Stride& stride);

  /// Names nothing until it has entered the world.
  DestructibleId id() const { return id_; }

 private:
  struct Anchoring {
    bool anchored = false;  ///< On the server.
    uint32_t sequence = 0;
  };

  void take_marks(const Marks& marks, bool live, uint32_t sequence);
  void apply_marks(World& world);
  /// For each cluster, the newest sighting that is about it, or null.
  std::vector<Sighting*> match_sightings();
  void set_anchors(World& world, std::span<Sighting* const> sightings);
  void assign(World& world);

  Collection collection_;
  DestructibleOptions options_;
  DestructibleState baseline_;  // Until it enters the world.
  bool live_ = false, has_news_ = false;
  DestructibleId id_;

  std::array<std::vector<uint32_t>, kMarkCount> pending_;  // Bonds and pieces, by their marks.
  std::vector<Anchoring> anchorings_;                      // For each piece.
  std::vector<Sighting> sightings_;                        // For each piece.
  Layout layout_;
  std::vector<std::pair<uint32_t, Build>> steered_;  // Pieces whose clusters are on their way.
};

}  // namespace rubble::replication
