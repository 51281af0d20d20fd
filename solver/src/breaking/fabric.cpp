#include "breaking/fabric.hpp"

#include <algorithm>

namespace rubble::breaking {

Fabric::Fabric(const Collection& collection, const DestructibleOptions& options,
               std::span<const uint32_t>)
    : materials{options.material},
      piece_materials(collection.pieces().size()),
      physical(options.damage_thresholds.empty()) {
  const CollectionData& data = collection.data();
  std::vector<float> radii(data.pieces.size());
  for (size_t piece = 0; piece < radii.size(); ++piece)
    for (const Hull& hull : data.pieces[piece].hulls.of(data.hulls))
      for (const Vec3 point : hull.points.of(data.hull_points))
        radii[piece] = std::max(radii[piece], length(point));
  for (const Bond& bond : data.bonds) {
    const auto [a, b] = bond.pieces;
    // Concave pieces may have their centres level with each other, or even in one place.
    const float span = std::max(dot(data.pieces[b].center - data.pieces[a].center, bond.normal),
                                0.25f * std::min(radii[a], radii[b]));
    const Material& material = options.material;
    seams.push_back({material.young_modulus * bond.area / span, material.tension, material.shear,
                     material.compression});
  }
}

}  // namespace rubble::breaking
