#include "breaking/makeup.hpp"

#include <algorithm>
#include <utility>

#include "fields/region.hpp"

namespace rubble::breaking {
namespace {

constexpr uint32_t kBuried = ~0u;
/// However many zones overlap, strengths stay far from a float's limits.
constexpr float kWeakest = 1e-9f, kStrongest = 1e9f;

/// The mesh material with the most area on the outside of the piece.
uint32_t main_surface(const CollectionData& data, const Piece& piece, std::vector<double>& areas) {
  const Mesh& mesh = data.mesh;
  areas.assign(mesh.materials.size(), 0);
  for (uint32_t i = piece.triangles.first; i < piece.triangles.end(); ++i) {
    if (data.triangle_is_interior[i]) continue;
    const auto [a, b, c] = mesh.triangles[i];
    areas[mesh.triangle_materials.empty() ? 0 : mesh.triangle_materials[i]] +=
        length(cross(Vec3d(mesh.positions[b] - mesh.positions[a]),
                     Vec3d(mesh.positions[c] - mesh.positions[a])));
  }
  const auto most = std::max_element(areas.begin(), areas.end());
  return *most > 0 ? uint32_t(most - areas.begin()) : kBuried;
}

/// For each piece. A buried one has that of the piece that is fewest bonds away.
std::vector<uint32_t> main_surfaces(const CollectionData& data) {
  std::vector<uint32_t> surfaces;
  std::vector<double> areas;
  surfaces.reserve(data.pieces.size());
  for (const Piece& piece : data.pieces) surfaces.push_back(main_surface(data, piece, areas));

  std::vector<float> widest(surfaces.size());
  for (std::vector<uint32_t> known; known != surfaces;) {
    known = surfaces;
    for (const Bond& bond : data.bonds) {
      for (const int end : {0, 1}) {
        const uint32_t from = bond.pieces[end], to = bond.pieces[1 - end];
        if (known[from] == kBuried || known[to] != kBuried || bond.area <= widest[to]) continue;
        widest[to] = bond.area;
        surfaces[to] = known[from];
      }
    }
  }
  return surfaces;
}

class ZoneFinder {
 public:
  explicit ZoneFinder(const CollectionData& data) : data_(data) {}

  /// In rising order, each once.
  std::vector<uint32_t> pieces_in(const Zone& zone) {
    std::vector<uint32_t> pieces = zone.pieces;
    std::sort(pieces.begin(), pieces.end());
    pieces.erase(std::unique(pieces.begin(), pieces.end()), pieces.end());
    if (zone.pieces.empty())
      for (uint32_t piece = 0; piece < data_.pieces.size(); ++piece) pieces.push_back(piece);

    std::erase_if(pieces, [&](uint32_t piece) {
      uint8_t inside = 0;
      contains(zone.region, {&data_.pieces[piece].center, 1}, {&inside, 1});
      return !inside || !(zone.surface.empty() || has_surface(piece, zone.surface));
    });
    return pieces;
  }

 private:
  bool has_surface(uint32_t piece, const std::string& name) {
    if (surfaces_.empty()) surfaces_ = main_surfaces(data_);
    return surfaces_[piece] != kBuried && data_.mesh.materials[surfaces_[piece]].name == name;
  }

  const CollectionData& data_;
  std::vector<uint32_t> surfaces_;
};

float product(float a, float b) {
  return std::max(a, b) == kUnbreakable ? kUnbreakable : std::clamp(a * b, kWeakest, kStrongest);
}

}  // namespace

Makeup::Makeup(const Collection& collection, const DestructibleOptions& options)
    : stuffs{options.material},
      level_strengths(options.level_strengths),
      physical(options.damage_thresholds.empty()),
      piece_stuffs(collection.pieces().size()),
      strengths(collection.pieces().size(), 1) {
  level_strengths.resize(std::max<size_t>(collection.level_count(), level_strengths.size()), 1);
  ZoneFinder finder(collection.data());
  for (const Zone& zone : options.zones) {
    if (zone.material) stuffs.push_back(*zone.material);
    for (const uint32_t piece : finder.pieces_in(zone)) {
      if (zone.material) piece_stuffs[piece] = uint32_t(stuffs.size() - 1);
      strengths[piece] = product(strengths[piece], zone.strength);
    }
  }
  for (Material& stuff : stuffs)
    stuff.grain.direction = multiply(stuff.grain.direction, options.scale);
}

}  // namespace rubble::breaking
