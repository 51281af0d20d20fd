#include "touch/find_bonds.hpp"

#include "touch/sunk.hpp"

namespace rubble::cutting {
namespace {

/// A joint must be this many times wider than its gap, or it is a meeting of edges.
constexpr double kLeastAspect = 3;

struct Found {
  std::vector<Bond> bonds;
  std::vector<std::pair<uint32_t, float>> covers;  ///< A triangle, and a share of it in a bond.
};

std::vector<Faces> faces_of_pieces(const CollectionData& data, const Job& job) {
  std::vector<Faces> all(data.pieces.size());
  job.for_each(all.size(), 16, [&](uint32_t piece, int) {
    std::vector<Face> faces;
    faces.reserve(data.pieces[piece].triangles.count);
    add_faces(data, piece, faces);
    all[piece] = Faces(std::move(faces));
  });
  return all;
}

BoxTree tree_over(const std::vector<Faces>& pieces) {
  std::vector<Extent> extents;
  extents.reserve(pieces.size());
  for (const Faces& faces : pieces) extents.push_back(faces.extent());
  return BoxTree(extents);
}

Joint sum_of(std::span<const Patch> patches) {
  Joint joint;
  for (const Patch& patch : patches) joint.add(patch);
  return joint;
}

class Finder {
 public:
  Finder(const CollectionData& data, std::optional<float> gap, const Job& job)
      : data_(data), gap_(gap), pieces_(faces_of_pieces(data, job)), tree_(tree_over(pieces_)) {}

  /// Adds the bonds between a piece's faces and those of later pieces.
  void add_facing(uint32_t a, Found& found) const {
    const double reach = gap_.value_or(thickness(a)) + thickness(a) + pieces_[a].tolerance();
    tree_.for_each_in(pieces_[a].extent().grown(reach), [&](uint32_t b) {
      if (b <= a) return;
      const std::vector<Patch> patches = patches_between(a, b);
      if (patches.empty()) return;
      found.bonds.push_back(sum_of(patches).bond(a, b));
      for (const Patch& patch : patches)
        for (const Face* face : patch.faces)
          found.covers.emplace_back(face->triangle, float(patch.area / face->area));
    });
  }

  /// Adds the bonds to later pieces, of other groups, that overlap it deeply.
  void add_sunk(uint32_t a, const Partition& groups, Found& found) const {
    tree_.for_each_in(pieces_[a].extent(), [&](uint32_t b) {
      if (b <= a || groups.set_of[a] == groups.set_of[b]) return;
      if (const Joint joint = sunk_joint(pieces_[a], pieces_[b]); joint.width() > tolerance(a, b))
        found.bonds.push_back(joint.bond(a, b));
    });
  }

 private:
  /// Half of a plate's, a sixth of a cube's, and 17 mm for a house brick.
  double thickness(uint32_t piece) const {
    return data_.pieces[piece].volume / pieces_[piece].area();
  }
  double tolerance(uint32_t a, uint32_t b) const {
    return std::max(pieces_[a].tolerance(), pieces_[b].tolerance());
  }

  /// Whether a third piece lies in most of a gap.
  bool is_blocked(std::span<const Patch> patches, uint32_t a, uint32_t b) const {
    double balance = 0;
    for (const Patch& patch : patches) {
      const auto holds = [&](const Extent& box) { return box.contains(patch.center); };
      const auto blocks = [&](uint32_t c) {
        return c != a && c != b && pieces_[c].encloses(patch.center);
      };
      balance += tree_.any(holds, blocks) ? patch.area : -patch.area;
    }
    return balance > 0;
  }

  /// Of faces that do not quite touch.
  bool is_joint(const Joint& joint, std::span<const Patch> patches, uint32_t a, uint32_t b) const {
    const bool is_wide = joint.width() > kLeastAspect * std::abs(joint.gap());
    return joint.gap() < 0 ? is_wide : (is_wide || gap_) && !is_blocked(patches, a, b);
  }

  std::vector<Patch> patches_between(uint32_t a, uint32_t b) const {
    const double slack = tolerance(a, b), thinner = std::min(thickness(a), thickness(b));
    std::vector<Patch> patches =
        facing_patches(pieces_[a], pieces_[b], (gap_ ? *gap_ : thinner) + slack, thinner + slack);
    const Joint all = sum_of(patches);
    const auto is_apart = [&](const Patch& patch) { return std::abs(patch.gap) > slack; };
    double apart = 0;
    for (const Patch& patch : patches) apart += is_apart(patch) ? patch.area : 0;
    // Where pieces mostly touch, the rest is a fringe at which they curve away from each other.
    const bool stand_off = apart > all.area() / 2 && is_joint(all, patches, a, b);
    if (!stand_off) std::erase_if(patches, is_apart);
    if (sum_of(patches).width() <= slack) patches.clear();
    return patches;
  }

  const CollectionData& data_;
  std::optional<double> gap_;
  std::vector<Faces> pieces_;
  BoxTree tree_;
};

}  // namespace

void find_bonds(CollectionData& data, std::optional<float> gap, const Job& job) {
  const Finder finder(data, gap, job);
  const size_t count = data.pieces.size();
  const auto facing = job.collect<Found>(
      count, 8, [&](uint32_t piece, Found& found, int) { finder.add_facing(piece, found); });
  data.bonds = joined(facing, &Found::bonds);

  std::vector<float> covered(data.mesh.triangles.size());
  for (const Found& found : facing)
    for (const auto& [triangle, share] : found.covers) covered[triangle] += share;
  for (size_t t = 0; t < covered.size(); ++t) data.triangle_is_interior[t] = covered[t] > 0.6f;

  DisjointSets sets(count);
  for (const Bond& bond : data.bonds) sets.join(bond.pieces[0], bond.pieces[1]);
  const Partition groups = sets.partition();
  const auto sunk = job.collect<Found>(
      count, 8, [&](uint32_t piece, Found& found, int) { finder.add_sunk(piece, groups, found); });
  for (const Bond& bond : joined(sunk, &Found::bonds)) data.bonds.push_back(bond);
  std::sort(data.bonds.begin(), data.bonds.end(),
            [](const Bond& a, const Bond& b) { return a.pieces < b.pieces; });
}

}  // namespace rubble::cutting
