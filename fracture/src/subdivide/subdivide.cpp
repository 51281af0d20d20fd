#include "subdivide/subdivide.hpp"

#include "collection/geometry.hpp"
#include "finish/interior.hpp"
#include "piece_by_piece.hpp"
#include "subdivide/divide_bonds.hpp"
#include "subdivide/fragments.hpp"

namespace rubble::cutting {
namespace {

struct Fragments {
  CollectionData data;
  FractureReport report;
  Origins origins;
  std::vector<uint32_t> ids;  ///< In the new collection.
};

/// UV units to the metre on the faces that have a material, or 0 if none does.
double uv_scale_of(const Mesh& mesh, uint32_t material) {
  if (mesh.uv_sets.empty()) return 0;
  double area = 0, uv_area = 0;
  const auto uv = [&](uint32_t v) { return Vec3d{mesh.uv_sets[0][v].x, mesh.uv_sets[0][v].y, 0}; };
  const auto at = [&](uint32_t v) { return Vec3d(mesh.positions[v]); };
  for (size_t t = 0; t < mesh.triangle_materials.size(); ++t) {
    if (mesh.triangle_materials[t] != material) continue;
    const auto [a, b, c] = mesh.triangles[t];
    area += length(cross(at(b) - at(a), at(c) - at(a)));
    uv_area += length(cross(uv(b) - uv(a), uv(c) - uv(a)));
  }
  return area > 0 ? std::sqrt(uv_area / area) : 0;
}

/// The cutter's material is the last of its mesh's.
CutMaterial choose_material(const Mesh& old, const Mesh& cut, const Interior& interior,
                            Mesh& mesh) {
  const auto own = uint32_t(cut.materials.size() - 1);
  if (!interior.color && interior.texture.bytes.empty()) {
    for (auto i = uint32_t(old.materials.size()); i-- > 0;) {
      if (old.materials[i].name != cut.materials[own].name) continue;
      const double wanted = uv_scale_of(old, i), given = uv_scale_of(cut, own);
      return {i, wanted > 0 && given > 0 ? float(wanted / given) : 1};
    }
  }
  return {add_interior(mesh, interior)};
}

void append_range(Range rows, std::vector<uint32_t>& to) {
  for (uint32_t row = rows.first; row < rows.end(); ++row) to.push_back(row);
}

class Splicer {
 public:
  explicit Splicer(const CollectionData& old)
      : old_(old),
        data_{.mesh = {.materials = old.mesh.materials,
                       .textures = old.mesh.textures,
                       .parts = old.mesh.parts}} {}

  /// `cut` has an entry for each old piece, which is null if the piece stays whole.
  Subdivided run(std::span<Fragments* const> cut, const Interior& interior, const Job& job) && {
    std::optional<CutMaterial> material;
    for (uint32_t piece = 0; piece < cut.size(); ++piece) {
      if (!cut[piece]) {
        keep(piece);
        continue;
      }
      Fragments& own = *cut[piece];
      if (!material) material = choose_material(old_.mesh, own.data.mesh, interior, data_.mesh);
      own.origins = adopt(own.data, old_, piece, *material);
      own.ids.assign(own.data.pieces.size(), kNone);
      const auto largest =
          std::max_element(own.data.pieces.begin(), own.data.pieces.end(),
                           [](const Piece& a, const Piece& b) { return a.volume < b.volume; });
      add(own, uint32_t(largest - own.data.pieces.begin()), piece);
    }
    for (uint32_t piece = 0; piece < cut.size(); ++piece)
      for (uint32_t i = 0; cut[piece] && i < cut[piece]->ids.size(); ++i)
        if (cut[piece]->ids[i] == kNone) add(*cut[piece], i, piece);

    add_bonds(cut, job);
    for (const std::vector<uint32_t>& chunks : old_.piece_chunks) {
      std::vector<uint32_t>& inherited = data_.piece_chunks.emplace_back(origins_.pieces);
      for (uint32_t& entry : inherited) entry = chunks[entry];
    }
    data_.extras = inherit_extras(old_.extras, origins_);
    return {std::move(data_), std::move(origins_.pieces)};
  }

 private:
  void keep(uint32_t piece) {
    append_piece(old_, piece, data_);
    origins_.pieces.push_back(piece);
    append_range(old_.pieces[piece].vertices, origins_.vertices);
    append_range(old_.pieces[piece].triangles, origins_.triangles);
    append_range(old_.pieces[piece].hulls, origins_.hulls);
  }

  void add(Fragments& from, uint32_t fragment, uint32_t parent) {
    from.ids[fragment] = uint32_t(data_.pieces.size());
    append_piece(from.data, fragment, data_);
    origins_.pieces.push_back(parent);
    const Piece& piece = from.data.pieces[fragment];
    for (const uint32_t row : piece.vertices.of(from.origins.vertices))
      origins_.vertices.push_back(row);
    for (const uint32_t row : piece.triangles.of(from.origins.triangles))
      origins_.triangles.push_back(row);
    origins_.hulls.resize(data_.hulls.size(), kNone);
  }

  void add_bonds(std::span<Fragments* const> cut, const Job& job) {
    std::vector<std::pair<Bond, uint32_t>> bonds;  // Each with its origin.
    const std::vector<std::vector<Bond>> divided = divide_bonds(old_, data_, origins_, job);
    for (uint32_t i = 0; i < divided.size(); ++i)
      for (const Bond& bond : divided[i]) bonds.emplace_back(bond, i);
    for (const Fragments* own : cut) {
      if (!own) continue;
      for (const Bond& bond : own->data.bonds)
        bonds.emplace_back(between(own->ids[bond.pieces[0]], own->ids[bond.pieces[1]], bond),
                           kNone);
    }
    std::stable_sort(bonds.begin(), bonds.end(),
                     [](const auto& a, const auto& b) { return a.first.pieces < b.first.pieces; });
    for (const auto& [bond, origin] : bonds) {
      data_.bonds.push_back(bond);
      origins_.bonds.push_back(origin);
    }
  }

  const CollectionData& old_;
  CollectionData data_;
  Origins origins_;
};

}  // namespace

Result<Subdivided> subdivide(const CollectionData& data, std::span<const uint32_t> chosen,
                             const PieceCutter& cutter, const Interior& interior, const Job& job,
                             FractureReport& report) {
  const auto about = [&](uint32_t piece, const std::string& text) {
    return "in piece " + std::to_string(piece) + ", measured from its centre at " +
           to_text(Vec3d(data.pieces[piece].center)) + ": " + text;
  };
  std::vector<Fragments> all(chosen.size());
  const auto done =
      work_on_each(all.size(), "cut", job, [&](uint32_t i, const Job& own) -> Result<void> {
        auto cut = cutter(traceable_mesh(data, chosen[i]), chosen[i], own, all[i].report);
        if (!cut) return Error{about(chosen[i], cut.error().message)};
        all[i].data = *std::move(cut);
        return {};
      });
  if (!done) return done.error();

  std::vector<Fragments*> cut(data.pieces.size());
  for (size_t i = 0; i < all.size(); ++i) {
    if (all[i].data.pieces.size() < 2) continue;
    cut[chosen[i]] = &all[i];
    report.merged_slivers += all[i].report.merged_slivers;
    for (const std::string& warning : all[i].report.warnings)
      report.warnings.push_back(about(chosen[i], warning));
  }
  return Splicer(data).run(cut, interior, job);
}

}  // namespace rubble::cutting
