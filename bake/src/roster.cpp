#include "roster.hpp"

#include <algorithm>

#include "assembly.hpp"
#include "job.hpp"

namespace rubble::baking {

std::optional<uint32_t> Roster::Entry::own_bond(uint32_t bond) const {
  const auto found = std::lower_bound(bonds.begin(), bonds.end(), bond);
  if (found == bonds.end() || *found != bond) return std::nullopt;
  return uint32_t(found - bonds.begin());
}

Result<Roster> Roster::create(const SceneFile& scene, std::span<const Collection> assets,
                              World& world) {
  Roster roster;
  for (const Collection& asset : assets) roster.entries_.push_back({{}, asset, {}});
  for (const SceneFile::Group& group : scene.groups) {
    const Result<Assembly> assembly = assemble(group, scene, assets);
    if (!assembly) return assembly.error();
    const auto id = world.add_destructible(assembly->collection, assembly->options);
    if (!id) return at(scene.destructibles[group.members[0]].place, id.error());
    for (size_t i = 0; i < group.members.size(); ++i) {
      Entry& entry = roster.entries_[group.members[i]];
      entry.id = *id;
      entry.pose = assembly->members[i].pose;
      entry.bonded = group.members.size() > 1;
      roster.add_pieces(uint32_t(group.members[i]), assembly->members[i].pieces);
    }
    roster.add_bonds(*id, assembly->collection);
  }
  return roster;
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

void Roster::follow_cuts(const World& world) {
  for (const CutEvent& cut : world.events().cuts)
    add_pieces(place_of(cut.destructible, cut.piece).entry, {cut.first, cut.count});
  for (const CutEvent& cut : world.events().cuts)
    add_bonds(cut.destructible, *world.collection(cut.destructible));
}

Result<void> Roster::record_cuts(const World& world, CacheWriter& writer) const {
  for (const CutEvent& cut : world.events().cuts) {
    const Place parent = place_of(cut.destructible, cut.piece);
    const Entry& entry = entries_[parent.entry];
    Result<Collection> grown = world.collection(entry.id);
    if (grown && entry.bonded)
      grown = grown_member(entry.collection, entry.pose, *grown, entry.pieces);
    if (!grown) return grown.error();
    if (auto added = writer.add_pieces(parent.entry, *grown, parent.piece, cut.count); !added)
      return added;
  }
  return {};
}

}  // namespace rubble::baking
