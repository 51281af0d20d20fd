#include <algorithm>
#include <cmath>
#include <map>
#include <rubble/join.hpp>
#include <string>

#include "collection/faces.hpp"
#include "collection/pieces.hpp"
#include "collection/place.hpp"
#include "collection/scale.hpp"
#include "join/attributes.hpp"

namespace rubble {
namespace {

using cutting::Faces;

Result<CollectionData> placed(const JoinSource& source) {
  const Quat q = source.rotation;
  if (!is_finite(source.position)) return Error{"its position must be finite"};
  if (!(std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) <= 1e-3f))
    return Error{"its rotation must be of unit length"};
  const Result<Collection> sized = scaled(source.collection, source.scale);
  if (!sized) return sized.error();
  CollectionData data = sized->data();
  place(data, {source.position, normalized(q)});
  return data;
}

Faces outer_faces(const CollectionData& data, Range pieces) {
  std::vector<cutting::Face> faces;
  for (uint32_t piece = pieces.first; piece < pieces.end(); ++piece)
    cutting::add_faces(data, piece, faces);
  std::erase_if(faces, [&](const auto& face) { return data.triangle_is_interior[face.triangle]; });
  return Faces(std::move(faces));
}

void add_seam(const Faces& first, const Faces& second, double gap, std::vector<Bond>& bonds) {
  const double slack = std::max(first.tolerance(), second.tolerance());
  std::map<std::pair<uint32_t, uint32_t>, cutting::Joint> joints;
  for (const cutting::Patch& patch : facing_patches(first, second, gap + slack, gap + slack))
    joints[{patch.faces[0]->piece, patch.faces[1]->piece}].add(patch);
  for (const auto& [pieces, joint] : joints)
    if (joint.width() > slack) bonds.push_back(joint.bond(pieces.first, pieces.second));
}

std::vector<Bond> seams_of(const CollectionData& data, std::span<const Range> sources, double gap) {
  std::vector<Faces> surfaces;
  std::vector<Bond> bonds;
  for (const Range pieces : sources) {
    Faces faces = outer_faces(data, pieces);
    if (faces.all().empty()) continue;
    for (const Faces& earlier : surfaces) add_seam(earlier, faces, gap, bonds);
    surfaces.push_back(std::move(faces));
  }
  return bonds;
}

/// Above its own levels, a source is one chunk.
std::vector<std::vector<uint32_t>> levels_of(std::span<const CollectionData> sources) {
  size_t count = 0;
  for (const CollectionData& source : sources) count = std::max(count, source.piece_chunks.size());
  std::vector<std::vector<uint32_t>> levels(count + 1);
  for (size_t level = 0; level <= count; ++level) {
    uint32_t next = 0;
    for (const CollectionData& source : sources) {
      const uint32_t first = next;
      for (size_t piece = 0; piece < source.pieces.size(); ++piece) {
        const bool has_level = level < source.piece_chunks.size();
        levels[level].push_back(first + (has_level ? source.piece_chunks[level][piece] : 0));
        next = std::max(next, levels[level].back() + 1);
      }
    }
  }
  return levels;
}

}  // namespace

Result<Joined> join(std::span<const JoinSource> sources, float gap) {
  if (sources.empty()) return Error{"there is nothing to join"};
  if (!std::isfinite(gap) || gap < 0) return Error{"the gap must be finite and not negative"};
  std::vector<CollectionData> parts;
  for (const JoinSource& source : sources) {
    Result<CollectionData> part = placed(source);
    if (!part) return Error{"source " + std::to_string(parts.size()) + ": " + part.error().message};
    parts.push_back(std::move(*part));
  }

  CollectionData data;
  data.mesh = joining::share_attributes(parts);
  data.piece_chunks = levels_of(parts);
  Result<std::vector<Array>> extras = joining::joined_extras(parts);
  if (!extras) return extras.error();
  data.extras = std::move(*extras);
  std::vector<Range> ranges;
  for (CollectionData& part : parts) {
    const Range range{uint32_t(data.pieces.size()), uint32_t(part.pieces.size())};
    ranges.push_back(range);
    for (uint32_t piece = 0; piece < range.count; ++piece) cutting::append_piece(part, piece, data);
    for (Bond bond : part.bonds) {
      for (uint32_t& piece : bond.pieces) piece += range.first;
      data.bonds.push_back(bond);
    }
    part = {};  // Or a large building would be in memory twice.
  }
  const std::vector<Bond> seams = seams_of(data, ranges, gap);
  data.bonds.insert(data.bonds.end(), seams.begin(), seams.end());
  joining::pad_bond_extras(data);

  Result<Collection> collection = Collection::create(std::move(data));
  if (!collection) return collection.error();
  return Joined{std::move(*collection), std::move(ranges)};
}

}  // namespace rubble
