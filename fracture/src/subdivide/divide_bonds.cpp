#include "subdivide/divide_bonds.hpp"

#include "collection/divide_bond.hpp"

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
    return divide_bond(bond, side(bond.pieces[0]), side(bond.pieces[1]), after_.pieces);
  }

 private:
  bool is_divided(const Bond& bond) const {
    return fragments_[bond.pieces[0]].size() > 1 || fragments_[bond.pieces[1]].size() > 1;
  }

  BondSide side(uint32_t piece) const {
    return {old_faces_[piece], before_.pieces[piece].volume, fragments_[piece]};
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
