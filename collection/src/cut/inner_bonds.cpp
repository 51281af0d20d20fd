#include "cut/inner_bonds.hpp"

#include <map>

#include "collection/faces.hpp"

namespace rubble::cutting {
namespace {

Patch patch_of(const convex::Corners& corners, Vec3d normal) {
  const auto& [a, b, c] = corners;
  Patch patch{.area = length(cross(b - a, c - a)) / 2, .center = (a + b + c) / 3, .normal = normal};
  for (const Vec3d corner : corners)
    patch.spread += Mat3d::outer(corner - patch.center, corner - patch.center) * (1.0 / 12);
  return patch;
}

/// Which of some fragments has a face with this tag at a point.
uint32_t fragment_at(std::span<const Fragment> fragments, std::span<const uint32_t> among,
                     uint32_t tag, Vec3d point) {
  if (among.size() == 1) return among[0];
  uint32_t best = kNone;
  double deepest = -Extent::kFar;
  for (const uint32_t index : among) {
    for (size_t i = 0; i < fragments[index].tags.size(); ++i) {
      if (fragments[index].tags[i] != tag) continue;
      const Vec3d weights = weights_in(fragments[index].corners(i), point);
      const double depth = -largest(-weights);
      if (depth <= deepest || largest(weights) == 1) continue;
      deepest = depth;
      best = index;
    }
  }
  return best;
}

/// A piece may be made of shells that do not touch. Each is tied to the nearest of the others.
void tie_loose_ends(std::span<const Fragment> fragments, std::vector<Bond>& bonds) {
  DisjointSets sets(fragments.size());
  for (const Bond& bond : bonds) sets.join(bond.pieces[0], bond.pieces[1]);
  for (;;) {
    std::optional<std::pair<uint32_t, uint32_t>> pair;
    double least = Extent::kFar;
    for (uint32_t b = 0; b < fragments.size(); ++b) {
      for (uint32_t a = 0; a < fragments.size() && sets.root(b) != 0; ++a) {
        const double distance = length(fragments[b].mass.center - fragments[a].mass.center);
        if (sets.root(a) != 0 || distance >= least) continue;
        least = distance;
        pair = {a, b};
      }
    }
    if (!pair) return;
    const MassProperties &a = fragments[pair->first].mass, &b = fragments[pair->second].mass;
    const Vec3d normal = least > 0 ? (b.center - a.center) / least : Vec3d{0, 1, 0};
    // About the cross-section of the smaller.
    const double area = std::min(a.volume / std::sqrt(2 * trace(a.gyration)),
                                 b.volume / std::sqrt(2 * trace(b.gyration)));
    bonds.push_back(between(
        pair->first, pair->second,
        {.area = float(area),
         .center = Vec3((a.center + b.center) / 2),
         .normal = Vec3(normal),
         .spread = Mat3((Mat3d::identity() - Mat3d::outer(normal, normal)) * (area / 12))}));
    sets.join(pair->first, pair->second);
  }
}

}  // namespace

std::vector<Bond> inner_bonds(const Parent& parent, std::span<const Cell> cells,
                              std::span<const Fragment> fragments) {
  const uint32_t first_tag = parent.piece.triangles.count;
  const Lists of_cell =
      group_by(cells.size(), fragments.size(), [&](uint32_t i) { return fragments[i].cell; });
  std::map<std::pair<uint32_t, uint32_t>, Joint> joints;
  for (uint32_t own = 0; own < fragments.size(); ++own) {
    const Fragment& fragment = fragments[own];
    for (size_t i = 0; i < fragment.tags.size(); ++i) {
      if (fragment.tags[i] <= first_tag + fragment.cell) continue;
      const uint32_t cell = fragment.tags[i] - first_tag;
      const Patch patch =
          patch_of(fragment.corners(i), normalized(cells[cell].site - cells[fragment.cell].site));
      const uint32_t other =
          fragment_at(fragments, of_cell[cell], first_tag + fragment.cell, patch.center);
      if (patch.area > 0 && other != kNone) joints[{own, other}].add(patch);
    }
  }

  std::vector<Bond> bonds;
  for (const auto& [pair, joint] : joints)
    if (joint.width() > 10 * parent.tolerance())
      bonds.push_back(joint.bond(pair.first, pair.second));
  tie_loose_ends(fragments, bonds);
  for (Bond& bond : bonds) {
    bond.center += parent.piece.center;
    for (uint32_t& piece : bond.pieces) piece += uint32_t(parent.data.pieces.size());
  }
  return bonds;
}

}  // namespace rubble::cutting
