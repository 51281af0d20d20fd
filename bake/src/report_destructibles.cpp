#include <algorithm>
#include <map>

#include "report_parts.hpp"

namespace rubble::baking {
namespace {

/// Of some bonds.
struct Tally {
  uint64_t bonds = 0, broken = 0;
  double area = 0;
  std::array<uint64_t, kCauseNames.size()> causes{};

  void add(const Bond& bond, const BondState& state) {
    ++bonds;
    area += bond.area;
    if (!state.broken_by) return;
    ++broken;
    ++causes[size_t(*state.broken_by)];
  }
  void add_to(Json& json) const {
    json["bonds"] = bonds;
    json["broken_bonds"] = broken;
    for (size_t i = 0; i < causes.size(); ++i) json["broken_by"][kCauseNames[i]] = causes[i];
  }
};

/// For each pair of the scene's destructibles, the earlier first, and for each with itself.
std::map<std::pair<uint32_t, uint32_t>, Tally> tally_bonds(const Simulation& simulation) {
  std::map<std::pair<uint32_t, uint32_t>, Tally> tallies;
  for (const auto& [id, places] : simulation.roster().places()) {
    const Collection collection = *simulation.world().collection(id);
    for (uint32_t i = 0; i < collection.bonds().size(); ++i) {
      const Bond& bond = collection.bonds()[i];
      tallies[std::minmax(places[bond.pieces[0]].entry, places[bond.pieces[1]].entry)].add(
          bond, *simulation.world().bond(id, i));
    }
  }
  return tallies;
}

Json piece_json(const PieceState& piece) {
  return {{"mass", piece.mass},
          {"center", json_of(piece.center)},
          {"rotation", json_of(piece.rotation)},
          {"velocity", json_of(piece.velocity)},
          {"angular_velocity", json_of(piece.angular_velocity)},
          {"cluster", piece.cluster},
          {"fixed", piece.fixed},
          {"sleeping", piece.sleeping},
          {"removed", piece.removed}};
}

}  // namespace

void add_destructibles(const Simulation& simulation, Json& report) {
  const std::vector<SceneFile::Destructible>& named = simulation.scene().destructibles;
  auto tallies = tally_bonds(simulation);
  for (uint32_t i = 0; i < named.size(); ++i) {
    Json json = {{"name", named[i].name}};
    tallies[{i, i}].add_to(json);
    json["peak_load"] = simulation.peak_loads()[i];
    Json& pieces = json["pieces"] = Json::array();
    const Roster::Entry& entry = simulation.roster().entries()[i];
    for (const uint32_t piece : entry.pieces) {
      PieceState state = *simulation.world().piece(entry.id, piece);
      state.rotation = entry.rotation(state.rotation);
      pieces.push_back(piece_json(state));
    }
    report["destructibles"].push_back(std::move(json));
  }
  for (const auto& [pair, tally] : tallies) {
    if (pair.first == pair.second) continue;
    Json json = {
        {"a", named[pair.first].name}, {"b", named[pair.second].name}, {"area", tally.area}};
    tally.add_to(json);
    report["seams"].push_back(std::move(json));
  }
}

}  // namespace rubble::baking
