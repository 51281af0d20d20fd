#include "subdivide/divide_bonds.hpp"

#include <map>

#include "piece_by_piece.hpp"
#include "touch/faces.hpp"

namespace rubble::cutting {
namespace {

class Divider {
 public:
  Divider(const CollectionData& before, const CollectionData& after, const Origins& origins,
          const Job& job)
      : before_(before),
        after_(after),
        fragments_(group_by(before.pieces.size(), after.pieces.size(),
                            [&](uint32_t piece) { return origins.pieces[piece]; })),
        old_faces_(before.pieces.size()) {
    std::vector<uint8_t> needed(before.pieces.size());
    for (const Bond& bond : before.bonds)
      if (is_divided(bond)) needed[bond.pieces[0]] = needed[bond.pieces[1]] = 1;
    job.for_each(needed.size(), 4, [&](uint32_t parent, int) {
      if (!needed[parent]) return;
      std::vector<Face> faces;
      for (const uint32_t piece : fragments_[parent]) add_faces(after, piece, faces);
      std::erase_if(faces, [&](const Face& f) { return origins.triangles[f.triangle] == kNone; });
      old_faces_[parent] = Faces(std::move(faces));
    });
  }

  std::vector<Bond> divide(const Bond& bond) const {
    if (!is_divided(bond)) return {bond};
    const Faces &first = old_faces_[bond.pieces[0]], &second = old_faces_[bond.pieces[1]];
    if (first.all().empty() || second.all().empty()) return {handed_on(bond)};
    const double slack = std::max(first.tolerance(), second.tolerance());
    std::map<std::pair<uint32_t, uint32_t>, Joint> joints;
    for (const Patch& patch : patches_of(bond, slack))
      joints[{patch.faces[0]->piece, patch.faces[1]->piece}].add(patch);
    std::erase_if(joints, [&](const auto& entry) { return entry.second.width() <= slack; });
    double area = 0;
    for (const auto& [pieces, joint] : joints) area += joint.area();
    if (area < bond.area / 2) return {handed_on(bond)};

    std::vector<Bond> bonds;
    for (const auto& [pieces, joint] : joints) {
      bonds.push_back(joint.bond(pieces.first, pieces.second));
      bonds.back().area = float(bond.area * joint.area() / area);
    }
    return bonds;
  }

 private:
  bool is_divided(const Bond& bond) const {
    return fragments_[bond.pieces[0]].size() > 1 || fragments_[bond.pieces[1]].size() > 1;
  }

  /// A bond does not say how wide a gap it spans, so this widens one until it finds the whole area.
  std::vector<Patch> patches_of(const Bond& bond, double slack) const {
    const Faces &first = old_faces_[bond.pieces[0]], &second = old_faces_[bond.pieces[1]];
    const double widest = std::min(length(first.extent().size()), length(second.extent().size()));
    const double deepest = slack + std::min(before_.pieces[bond.pieces[0]].volume / first.area(),
                                            before_.pieces[bond.pieces[1]].volume / second.area());
    std::vector<Patch> patches;
    double gap = slack, area = 0;
    while (area < 0.99 * bond.area && gap < widest) {
      patches = facing_patches(first, second, gap, std::min(gap, deepest));
      area = 0;
      for (const Patch& patch : patches) area += patch.area;
      gap *= 3;
    }
    return patches;
  }

  /// A bond whose faces cannot be found goes whole to the nearest fragments.
  Bond handed_on(Bond bond) const {
    const auto distance = [&](uint32_t piece) {
      return length_squared(after_.pieces[piece].center - bond.center);
    };
    for (uint32_t& piece : bond.pieces)
      piece = *std::min_element(fragments_[piece].begin(), fragments_[piece].end(),
                                [&](uint32_t a, uint32_t b) { return distance(a) < distance(b); });
    return between(bond.pieces[0], bond.pieces[1], bond);
  }

  const CollectionData& before_;
  const CollectionData& after_;
  Lists fragments_;               // Of each old piece.
  std::vector<Faces> old_faces_;  // Of each old piece, as its fragments now have them.
};

}  // namespace

std::vector<std::vector<Bond>> divide_bonds(const CollectionData& before,
                                            const CollectionData& after, const Origins& origins,
                                            const Job& job) {
  const Divider divider(before, after, origins, job);
  std::vector<std::vector<Bond>> bonds(before.bonds.size());
  job.for_each(bonds.size(), 16,
               [&](uint32_t i, int) { bonds[i] = divider.divide(before.bonds[i]); });
  return bonds;
}

}  // namespace rubble::cutting
