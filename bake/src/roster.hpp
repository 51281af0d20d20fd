// Which of the world's pieces belong to which of the scene's destructibles.
#pragma once

#include <map>
#include <optional>
#include <rubble/cache.hpp>
#include <rubble/world.hpp>
#include <span>
#include <vector>

#include "scene_file.hpp"

namespace rubble::baking {

/// Destructibles that are bonded together are one in the world, but each keeps its own name, frame
/// and piece numbers in the scene, the cache and the report.
class Roster {
 public:
  struct Entry {
    DestructibleId id;
    Collection collection;         ///< As it was at the start.
    std::vector<uint32_t> pieces;  ///< The world's id of each, with those that cutting has added.
    Transform pose{};              ///< In the frame of its group.
    bool bonded = false;
    std::vector<uint32_t>
        bonds{};  ///< The world's id of each, ascending. Seams are not among them.

    /// From the world's id.
    std::optional<uint32_t> own_bond(uint32_t bond) const;

    /// Of a piece's own frame, from that of its frame in the group.
    Quat rotation(Quat in_group) const {
      return pose.rotation == Quat{} ? in_group : in_group * pose.rotation;
    }
  };
  struct Place {
    uint32_t entry = 0, piece = 0;
  };

  /// Adds the scene's destructibles to the world. `assets` has a collection for each.
  static Result<Roster> create(const SceneFile& scene, std::span<const Collection> assets,
                               World& world);

  /// In scene order.
  const std::vector<Entry>& entries() const { return entries_; }
  /// For each of the world's destructibles, the place of each of its pieces.
  const std::map<DestructibleId, std::vector<Place>>& places() const { return places_; }
  Place place_of(DestructibleId id, uint32_t piece) const { return places_.at(id)[piece]; }

  /// Takes in the pieces and bonds that the last step's cuts added.
  void follow_cuts(const World& world);
  /// Tells a cache of them.
  Result<void> record_cuts(const World& world, CacheWriter& writer) const;

 private:
  void add_pieces(uint32_t entry, Range pieces);
  /// Takes in the bonds that are new since the last call.
  void add_bonds(DestructibleId id, const Collection& collection);

  std::vector<Entry> entries_;
  std::map<DestructibleId, std::vector<Place>> places_;
  std::map<DestructibleId, uint32_t> bond_counts_;
};

}  // namespace rubble::baking
