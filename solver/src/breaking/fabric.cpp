#include "breaking/fabric.hpp"

#include <algorithm>

#include "breaking/fibres.hpp"
#include "breaking/makeup.hpp"

namespace rubble::breaking {
namespace {

/// What a material is like at one face; Pa.
struct Facing {
  float modulus, tension, shear, compression;
};

/// Hankinson's formula, for a load whose angle to the grain has this cosine.
float hankinson(float along, float across, float cosine) {
  const float squared = std::min(cosine * cosine, 1.0f);
  return along / (along / across * (1 - squared) + squared);
}

Facing grained_facing(const Material& material, float cosine, float crowding) {
  const auto blend = [&](float along, float across, float share) {
    return std::max(hankinson(along, across, cosine), along * share);
  };
  const Grain& grain = material.grain;
  // The fibres' cross-section, for each unit of the face's area.
  const float fibres = std::abs(cosine) * crowding;
  // A crowded strand is also a crooked one, which a pull bends as it would not bend real fibres.
  const float hold = fibres * crowding;
  // A pull along the fibres shears an oblique face by up to half of its stress.
  return {blend(grain.young_modulus, material.young_modulus, fibres),
          blend(grain.tension, material.tension, hold),
          std::max(material.shear, grain.tension * hold / 2),
          blend(grain.compression, material.compression, hold)};
}

/// The highest level at which two pieces are in different chunks, or else the lowest.
uint32_t level_between(const Collection& collection, uint32_t a, uint32_t b) {
  uint32_t level = collection.level_count() - 1;
  while (level > 0 && collection.chunk_of(a, level) == collection.chunk_of(b, level)) --level;
  return level;
}

/// For each piece, of a sphere about its centre that holds it.
std::vector<float> radii_of(const CollectionData& data) {
  std::vector<float> radii(data.pieces.size());
  for (size_t piece = 0; piece < radii.size(); ++piece)
    for (const Hull& hull : data.pieces[piece].hulls.of(data.hulls))
      for (const Vec3 point : hull.points.of(data.hull_points))
        radii[piece] = std::max(radii[piece], length(point));
  return radii;
}

/// Of the two halves of a bond, one after the other, where the first has `share` of its length.
float modulus_in_series(float first, float second, float share) {
  return first == second ? first : 1 / (share / first + (1 - share) / second);
}

}  // namespace

Fabric::Fabric(const Collection& collection, const DestructibleOptions& options,
               std::span<const uint32_t> origins)
    : physical(options.damage_thresholds.empty()) {
  const CollectionData& data = collection.data();
  const auto origin_of = [&](uint32_t piece) { return origins.empty() ? piece : origins[piece]; };
  const Makeup makeup(collection, options);

  uint32_t authored = 0;
  piece_materials.reserve(data.pieces.size());
  for (uint32_t piece = 0; piece < data.pieces.size(); ++piece) {
    authored += origin_of(piece) == piece;
    const Material& material = makeup.stuffs[makeup.piece_stuffs[origin_of(piece)]];
    piece_materials.push_back(
        uint32_t(std::find(materials.begin(), materials.end(), material) - materials.begin()));
    if (piece_materials.back() == materials.size()) materials.push_back(material);
  }

  const Fibres fibres(collection, makeup, authored);
  const auto facing = [&](uint32_t piece, uint32_t other, Vec3 normal) {
    const Material& material = material_of(piece);
    if (material.grain.tension == 0)
      return Facing{material.young_modulus, material.tension, material.shear, material.compression};
    return grained_facing(material, dot(normal, fibres.direction(piece)),
                          fibres.crowding(piece, other));
  };

  const std::vector<float> radii = radii_of(data);
  seams.reserve(data.bonds.size());
  for (const Bond& bond : data.bonds) {
    const auto [near, far] = bond.pieces;
    const Vec3 start = data.pieces[near].center;
    // Concave pieces may have their centres level with each other, or even in one place.
    const float span = std::max(dot(data.pieces[far].center - start, bond.normal),
                                0.25f * std::min(radii[near], radii[far]));
    const float share = std::clamp(dot(bond.center - start, bond.normal) / span, 0.05f, 0.95f);

    const uint32_t a = origin_of(near), b = origin_of(far);
    const Facing first = facing(a, b, bond.normal), second = facing(b, a, bond.normal);
    const float level = makeup.level_strengths[level_between(collection, a, b)];
    const auto weaker = [&](float of_first, float of_second) {
      return level * std::min(of_first * makeup.strengths[a], of_second * makeup.strengths[b]);
    };
    seams.push_back({modulus_in_series(first.modulus, second.modulus, share) * bond.area / span,
                     weaker(first.tension, second.tension), weaker(first.shear, second.shear),
                     weaker(first.compression, second.compression), weaker(1, 1)});
  }
}

}  // namespace rubble::breaking
