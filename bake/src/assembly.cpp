#include "assembly.hpp"

#include <algorithm>
#include <numeric>
#include <rubble/join.hpp>
#include <set>

#include "collection/pieces.hpp"
#include "collection/place.hpp"
#include "job.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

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

}  // namespace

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

}  // namespace rubble::baking
