#include "runtime/roster.hpp"

#include <algorithm>

#include "collection/pieces.hpp"
#include "collection/place.hpp"

namespace rubble::recording {
namespace {

/// `pieces` has the ids in the assembly of all the member's pieces, old and new, ascending.
Result<Collection> grown_member(const Collection& member, const Transform& pose,
                                const Collection& assembly, std::span<const uint32_t> pieces) {
  const CollectionData& whole = assembly.data();
  CollectionData data;
  data.mesh.materials = whole.mesh.materials;
  data.mesh.textures = whole.mesh.textures;
  data.mesh.parts = whole.mesh.parts;
  for (const uint32_t piece : pieces) cutting::append_piece(whole, piece, data);

  const auto own_id = [&](uint32_t piece) {
    const auto found = std::lower_bound(pieces.begin(), pieces.end(), piece);
    return uint32_t((found != pieces.end() && *found == piece ? found : pieces.end()) -
                    pieces.begin());
  };
  for (Bond bond : whole.bonds) {
    bond.pieces = {own_id(bond.pieces[0]), own_id(bond.pieces[1])};
    if (std::max(bond.pieces[0], bond.pieces[1]) < pieces.size()) data.bonds.push_back(bond);
  }
  for (uint32_t level = 1; level < member.level_count(); ++level) {
    std::vector<uint32_t>& chunks = data.piece_chunks.emplace_back();
    const uint32_t offset = assembly.chunk_of(pieces[0], level) - member.chunk_of(0, level);
    for (const uint32_t piece : pieces) chunks.push_back(assembly.chunk_of(piece, level) - offset);
  }
  place(data, inverse(pose));
  // As they were, without the rounding of the way there and back.
  std::copy(member.pieces().begin(), member.pieces().end(), data.pieces.begin());
  return Collection::create(std::move(data));
}

}  // namespace

std::optional<uint32_t> Roster::Entry::own_bond(uint32_t bond) const {
  const auto found = std::lower_bound(bonds.begin(), bonds.end(), bond);
  if (found == bonds.end() || *found != bond) return std::nullopt;
  return uint32_t(found - bonds.begin());
}

void Roster::add(DestructibleId id, const Collection& whole, std::span<const Member> members) {
  for (const Member& member : members) {
    const Entry entry{id, member.collection, {}, member.pose, members.size() > 1};
    if (member.entry >= entries_.size()) entries_.resize(member.entry + 1, entry);
    entries_[member.entry] = entry;
    add_pieces(member.entry,
               {uint32_t(places_[id].size()), uint32_t(member.collection.pieces().size())});
  }
  add_bonds(id, whole);
}

void Roster::add_pieces(uint32_t entry, Range pieces) {
  std::vector<uint32_t>& own = entries_[entry].pieces;
  std::vector<Place>& places = places_[entries_[entry].id];
  for (uint32_t piece = pieces.first; piece < pieces.end(); ++piece) {
    places.push_back({entry, uint32_t(own.size())});
    own.push_back(piece);
  }
}

void Roster::add_bonds(DestructibleId id, const Collection& collection) {
  const std::vector<Place>& places = places_[id];
  for (uint32_t& bond = bond_counts_[id]; bond < collection.bonds().size(); ++bond) {
    const auto [a, b] = collection.bonds()[bond].pieces;
    if (places[a].entry == places[b].entry) entries_[places[a].entry].bonds.push_back(bond);
  }
}

std::vector<CutEvent> Roster::follow_cuts(const World& world) {
  std::vector<CutEvent> cuts;
  for (const CutEvent& cut : world.events().cuts) {
    const auto known = places_.find(cut.destructible);
    if (known == places_.end() || known->second.size() != cut.first ||
        !world.collection(cut.destructible))
      continue;
    add_pieces(known->second[cut.piece].entry, {cut.first, cut.count});
    cuts.push_back(cut);
  }
  for (const CutEvent& cut : cuts)
    if (const Collection whole = *world.collection(cut.destructible);
        whole.pieces().size() == places_[cut.destructible].size())
      add_bonds(cut.destructible, whole);
  return cuts;
}

Result<Collection> Roster::grown(uint32_t entry, const World& world) const {
  const Entry& member = entries_[entry];
  Result<Collection> whole = world.collection(member.id);
  if (!whole || !member.bonded) return whole;
  return grown_member(member.collection, member.pose, *whole, member.pieces);
}

}  // namespace rubble::recording
