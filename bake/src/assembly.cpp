#include "assembly.hpp"

#include <algorithm>
#include <numeric>
#include <rubble/join.hpp>
#include <set>

#include "job.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

/// A group, as the one destructible that the world gets.
struct Assembly {
  struct Member {
    Range pieces;
    Transform pose;  ///< In the assembly's frame, which is that of the first member.
  };
  Collection collection;
  DestructibleOptions options;
  std::vector<Member> members;
};

/// Adds a member's material and zones, kept to its own pieces and moved to its place.
Result<void> add_zones(const DestructibleOptions& own, const Assembly::Member& member,
                       std::vector<Zone>& zones) {
  std::vector<Zone> added = own.zones;
  added.insert(added.begin(), Zone{.material = own.material});
  for (Zone& zone : added) {
    if (zone.pieces.empty()) {
      zone.pieces.resize(member.pieces.count);
      std::iota(zone.pieces.begin(), zone.pieces.end(), 0u);
    }
    for (uint32_t& piece : zone.pieces) {
      if (piece >= member.pieces.count)
        return Error{"a zone has piece " + std::to_string(piece) + ", but the pieces are 0 to " +
                     std::to_string(member.pieces.count - 1)};
      piece += member.pieces.first;
    }
    zone.region.pose = member.pose * zone.region.pose;
    if (zone.material) {
      Vec3& grain = zone.material->grain.direction;
      grain = member.pose.rotation * grain;
    }
    zones.push_back(std::move(zone));
  }
  return {};
}

Result<void> check_seams(const SceneFile::Group& group, const SceneFile& scene,
                         const Collection& whole) {
  const auto member_of = [&](uint32_t piece) {
    return group.members[whole.chunk_of(piece, whole.level_count() - 1)];
  };
  std::set<std::pair<size_t, size_t>> touching;
  for (const Bond& bond : whole.bonds())
    touching.emplace(member_of(bond.pieces[0]), member_of(bond.pieces[1]));
  for (const size_t member : group.members)
    for (const size_t other : scene.destructibles[member].bonded_to)
      if (!touching.contains(std::minmax(member, other)))
        return at(scene.destructibles[member].place,
                  {"it is bonded to " + in_quotes(scene.destructibles[other].name) +
                   ", but no face of it lies within " + to_text(group.seam_gap) +
                   R"( m of one of theirs; move it, or widen "seam_gap")"});
  return {};
}

Result<Assembly> assemble(const SceneFile::Group& group, const SceneFile& scene,
                          std::span<const Collection> assets) {
  const SceneFile::Destructible& first = scene.destructibles[group.members[0]];
  if (const Collection& alone = assets[group.members[0]]; group.members.size() == 1)
    return Assembly{alone, first.options, {{{0, uint32_t(alone.pieces().size())}, {}}}};

  const Quat back = inverse(first.options.rotation);
  std::vector<JoinSource> sources{{assets[group.members[0]]}};
  for (size_t i = 1; i < group.members.size(); ++i) {
    const DestructibleOptions& own = scene.destructibles[group.members[i]].options;
    sources.push_back({assets[group.members[i]], back * (own.position - first.options.position),
                       normalized(back * own.rotation)});
  }
  const Result<Joined> joined = join(sources, group.seam_gap);
  if (!joined) return at(first.place, joined.error());
  if (auto touch = check_seams(group, scene, joined->collection); !touch) return touch.error();

  Assembly assembly{joined->collection, first.options, {}};
  std::vector<float>& strengths = assembly.options.level_strengths;
  const uint32_t levels = joined->collection.level_count() - 1;
  if (strengths.size() > levels)
    return at(first.place, {R"("level_strengths" has more entries than there are levels: )" +
                            std::to_string(levels)});
  strengths.resize(levels, 1);
  strengths.push_back(group.seam_strength);
  assembly.options.zones.clear();
  for (size_t i = 0; i < sources.size(); ++i) {
    const SceneFile::Destructible& entry = scene.destructibles[group.members[i]];
    assembly.members.push_back({joined->pieces[i], {sources[i].position, sources[i].rotation}});
    if (auto added = add_zones(entry.options, assembly.members[i], assembly.options.zones); !added)
      return at(entry.place, added.error());
  }
  return assembly;
}

}  // namespace

Result<recording::Roster> add_destructibles(const SceneFile& scene,
                                            std::span<const Collection> assets, World& world) {
  recording::Roster roster;
  for (const SceneFile::Group& group : scene.groups) {
    const Result<Assembly> assembly = assemble(group, scene, assets);
    if (!assembly) return assembly.error();
    const auto id = world.add_destructible(assembly->collection, assembly->options);
    if (!id) return at(scene.destructibles[group.members[0]].place, id.error());
    std::vector<recording::Roster::Member> members;
    members.reserve(group.members.size());
    for (size_t i = 0; i < group.members.size(); ++i)
      members.push_back(
          {uint32_t(group.members[i]), assets[group.members[i]], assembly->members[i].pose});
    roster.add(*id, assembly->collection, members);
  }
  return roster;
}

}  // namespace rubble::baking
