// Which of a world's pieces belong to which of the objects that a user knows.
#pragma once

#include <map>
#include <optional>
#include <rubble/world.hpp>
#include <span>
#include <vector>

namespace rubble::recording {

/// Destructibles that are bonded together are one in the world, but each keeps its own frame and
/// piece numbers.
class Roster {
 public:
  struct Entry {
    DestructibleId id;
    Collection collection;         ///< As it was at the start.
    std::vector<uint32_t> pieces;  ///< The world's id of each, with those that cutting has added.
    Transform pose{};              ///< In the frame of its group.
    bool bonded = false;
    /// The world's id of each, ascending. Seams are not among them.
    std::vector<uint32_t> bonds{};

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

  struct Member {
    uint32_t entry;  ///< Its place in entries(), which must be left with no gaps.
    Collection collection;
    Transform pose{};
  };

  /// Adds one of the world's destructibles, whose pieces are those of its members in turn.
  void add(DestructibleId id, const Collection& whole, std::span<const Member> members);

  const std::vector<Entry>& entries() const { return entries_; }
  /// For each of the world's destructibles, the place of each of its pieces.
  const std::map<DestructibleId, std::vector<Place>>& places() const { return places_; }
  Place place_of(DestructibleId id, uint32_t piece) const { return places_.at(id)[piece]; }

  /// Takes in the pieces and bonds that the last step's cuts added, and returns those cuts.
  std::vector<CutEvent> follow_cuts(const World& world);
  /// An entry's collection, with the pieces that cutting has added to it.
  Result<Collection> grown(uint32_t entry, const World& world) const;

 private:
  void add_pieces(uint32_t entry, Range pieces);
  /// Takes in the bonds that are new since the last call.
  void add_bonds(DestructibleId id, const Collection& collection);

  std::vector<Entry> entries_;
  std::map<DestructibleId, std::vector<Place>> places_;
  std::map<DestructibleId, uint32_t> bond_counts_;
};

}  // namespace rubble::recording
