#include "collection/divide_bond.hpp"

#include <map>

namespace rubble::cutting {
namespace {

/// A bond does not say how wide a gap it spans, so this widens one until it finds the whole area.
std::vector<Patch> patches_of(const Bond& bond, const BondSide& first, const BondSide& second,
                              double slack) {
  const double widest =
      std::min(length(first.faces.extent().size()), length(second.faces.extent().size()));
  const double deepest =
      slack + std::min(first.volume / first.faces.area(), second.volume / second.faces.area());
  std::vector<Patch> patches;
  double gap = slack, area = 0;
  while (area < 0.99 * bond.area && gap < widest) {
    patches = facing_patches(first.faces, second.faces, gap, std::min(gap, deepest));
    area = 0;
    for (const Patch& patch : patches) area += patch.area;
    gap *= 3;
  }
  return patches;
}

/// A bond whose faces cannot be found goes whole to the nearest fragments.
Bond handed_on(const Bond& bond, const BondSide& first, const BondSide& second,
               std::span<const Piece> pieces) {
  const auto distance = [&](uint32_t piece) {
    return length_squared(pieces[piece].center - bond.center);
  };
  const auto nearest = [&](const BondSide& side) {
    return *std::min_element(side.fragments.begin(), side.fragments.end(),
                             [&](uint32_t a, uint32_t b) { return distance(a) < distance(b); });
  };
  return between(nearest(first), nearest(second), bond);
}

}  // namespace

std::vector<Bond> divide_bond(const Bond& bond, const BondSide& first, const BondSide& second,
                              std::span<const Piece> pieces) {
  if (first.faces.all().empty() || second.faces.all().empty())
    return {handed_on(bond, first, second, pieces)};
  const double slack = std::max(first.faces.tolerance(), second.faces.tolerance());
  std::map<std::pair<uint32_t, uint32_t>, Joint> joints;
  for (const Patch& patch : patches_of(bond, first, second, slack))
    joints[{patch.faces[0]->piece, patch.faces[1]->piece}].add(patch);
  std::erase_if(joints, [&](const auto& entry) { return entry.second.width() <= slack; });
  double area = 0;
  for (const auto& [pair, joint] : joints) area += joint.area();
  if (area < bond.area / 2) return {handed_on(bond, first, second, pieces)};

  std::vector<Bond> bonds;
  for (const auto& [pair, joint] : joints) {
    bonds.push_back(joint.bond(pair.first, pair.second));
    bonds.back().area = float(bond.area * joint.area() / area);
  }
  return bonds;
}

}  // namespace rubble::cutting
