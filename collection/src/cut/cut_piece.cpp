#include "collection/cut_piece.hpp"

#include "collection/divide_bond.hpp"
#include "cut/inner_bonds.hpp"
#include "cut/painter.hpp"
#include "cut/sites.hpp"

namespace rubble {
namespace cutting {
namespace {

/// How far the volume inside a piece's surface may be from the one that it claims, as a share.
constexpr double kVolumeSlack = 0.01;

/// A copy with room for the fragments, so that no array is copied again as they are added.
CollectionData copy_with_room(const CollectionData& data, std::span<const Fragment> fragments) {
  size_t room = 0;
  for (const Fragment& fragment : fragments) room += 3 * fragment.triangles.size();
  CollectionData copy;
  const auto reserve = [&](auto& to, const auto& from) {
    if (!from.empty()) to.reserve(from.size() + room);
  };
  Mesh& mesh = copy.mesh;
  reserve(mesh.positions, data.mesh.positions);
  reserve(mesh.normals, data.mesh.normals);
  reserve(mesh.colors, data.mesh.colors);
  mesh.uv_sets.resize(data.mesh.uv_sets.size());
  for (std::vector<Vec2>& set : mesh.uv_sets) reserve(set, data.mesh.positions);
  reserve(mesh.triangles, data.mesh.triangles);
  reserve(mesh.triangle_materials, data.mesh.triangle_materials);
  reserve(mesh.triangle_parts, data.mesh.triangle_parts);
  reserve(copy.hull_points, data.hull_points);
  copy = data;
  return copy;
}

/// Adds the fragments' rows to a copy of a collection, and notes the origins of the new ones.
class Grower {
 public:
  Grower(const Parent& parent, std::span<const Cell> cells, std::span<const Fragment> fragments)
      : parent_(parent),
        cells_(cells),
        fragments_(fragments),
        grown_(copy_with_room(parent.data, fragments)) {}

  /// False if one is too thin to have a hull.
  bool add_pieces(double volume_factor) {
    Painter painter(parent_, cells_, grown_, origins_);
    const auto since = [](size_t first, size_t end) {
      return Range{uint32_t(first), uint32_t(end - first)};
    };
    for (const Fragment& fragment : fragments_) {
      const Vec3 center(Vec3d(parent_.piece.center) + fragment.mass.center);
      // What the centre loses to rounding is made up in the vertices, so no surface moves.
      const Vec3d origin = Vec3d(center) - Vec3d(parent_.piece.center);
      const size_t vertices = grown_.mesh.positions.size(),
                   triangles = grown_.mesh.triangles.size(), hulls = grown_.hulls.size();
      painter.add(fragment, origin);
      for (const auto& points : hulls_of(parent_, cells_[fragment.cell], fragment, origin)) {
        grown_.hulls.push_back({{uint32_t(grown_.hull_points.size()), uint32_t(points.size())}});
        grown_.hull_points.insert(grown_.hull_points.end(), points.begin(), points.end());
        origins_.hulls.push_back(kNone);
      }
      if (grown_.hulls.size() == hulls) return false;
      grown_.pieces.push_back(
          {center, float(fragment.mass.volume * volume_factor),
           rounded_gyration(fragment.mass.gyration), since(vertices, grown_.mesh.positions.size()),
           since(triangles, grown_.mesh.triangles.size()), since(hulls, grown_.hulls.size())});
      origins_.pieces.push_back(parent_.id);
      for (std::vector<uint32_t>& chunks : grown_.piece_chunks)
        chunks.push_back(chunks[parent_.id]);
    }
    return true;
  }

  void add_bonds(std::span<const Bond> bonds, uint32_t origin) {
    grown_.bonds.insert(grown_.bonds.end(), bonds.begin(), bonds.end());
    origins_.bonds.insert(origins_.bonds.end(), bonds.size(), origin);
  }

  void divide(std::span<const uint32_t> bonds) {
    if (bonds.empty()) return;
    const CollectionData& old = parent_.data;
    std::vector<uint32_t> ids;
    std::vector<Face> faces;
    for (auto id = uint32_t(old.pieces.size()); id < grown_.pieces.size(); ++id)
      add_faces(grown_, ids.emplace_back(id), faces);
    std::erase_if(faces, [&](const Face& face) {
      return origins_.triangles[face.triangle - old.mesh.triangles.size()] == kNone;
    });
    const Faces outer(std::move(faces));
    const BondSide own{outer, parent_.piece.volume, ids};
    for (const uint32_t index : bonds) {
      const Bond& bond = old.bonds[index];
      const bool is_first = bond.pieces[0] == parent_.id;
      const uint32_t neighbour = bond.pieces[is_first];
      std::vector<Face> whole;
      add_faces(old, neighbour, whole);
      const Faces facing(std::move(whole));
      const BondSide other{facing, old.pieces[neighbour].volume, {&neighbour, 1}};
      add_bonds(divide_bond(bond, is_first ? own : other, is_first ? other : own, grown_.pieces),
                index);
    }
  }

  std::optional<GrownCollection> finish() {
    if (!grown_.extras.empty()) grown_.extras = inherit_extras(grown_.extras, all_origins());
    auto collection = Collection::create(std::move(grown_));
    if (!collection) return std::nullopt;
    return GrownCollection{*collection, std::move(origins_.bonds)};
  }

 private:
  /// Old rows are their own origins.
  Origins all_origins() const {
    const auto after = [](size_t count, const std::vector<uint32_t>& added) {
      std::vector<uint32_t> rows = indices_below(count);
      rows.insert(rows.end(), added.begin(), added.end());
      return rows;
    };
    const CollectionData& old = parent_.data;
    return {after(old.mesh.positions.size(), origins_.vertices),
            after(old.mesh.triangles.size(), origins_.triangles),
            after(old.pieces.size(), origins_.pieces), after(old.bonds.size(), origins_.bonds),
            after(old.hulls.size(), origins_.hulls)};
  }

  const Parent& parent_;
  std::span<const Cell> cells_;
  std::span<const Fragment> fragments_;
  CollectionData grown_;
  Origins origins_;  // Of the new rows.
};

}  // namespace
}  // namespace cutting

std::optional<GrownCollection> cut_piece(const Collection& collection, uint32_t piece,
                                         std::span<const uint32_t> bonds,
                                         const CutOptions& options) {
  using namespace cutting;
  if (collection.pieces()[piece].triangles.count == 0 || options.pieces < 2) return std::nullopt;
  const Parent parent(collection.data(), piece);
  const std::vector<Cell> cells = cells_of(parent, sites_around(parent, options));
  const std::vector<Fragment> fragments = fragments_of(parent, cells);
  double volume = 0;
  for (const Fragment& fragment : fragments) volume += fragment.mass.volume;
  if (fragments.size() < 2 || !(std::abs(volume / parent.piece.volume - 1) <= kVolumeSlack))
    return std::nullopt;

  Grower grower(parent, cells, fragments);
  if (!grower.add_pieces(parent.piece.volume / volume)) return std::nullopt;
  grower.add_bonds(inner_bonds(parent, cells, fragments), kNone);
  grower.divide(bonds);
  return grower.finish();
}

}  // namespace rubble
