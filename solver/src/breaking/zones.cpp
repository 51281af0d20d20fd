#include "solver/zones.hpp"

#include <algorithm>

#include "fields/region.hpp"
#include "sorted.hpp"

namespace rubble {
namespace {

constexpr uint32_t kBuried = ~0u;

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

}  // namespace

std::vector<uint32_t> ZoneFinder::pieces_in(const Zone& zone) {
  std::vector<uint32_t> pieces = zone.pieces;
  sort_and_unique(pieces);
  if (zone.pieces.empty())
    for (uint32_t piece = 0; piece < data_.pieces.size(); ++piece) pieces.push_back(piece);

  std::erase_if(pieces, [&](uint32_t piece) {
    uint8_t inside = 0;
    contains(zone.region, {&data_.pieces[piece].center, 1}, {&inside, 1});
    return !inside || !(zone.surface.empty() || has_surface(piece, zone.surface));
  });
  return pieces;
}

bool ZoneFinder::has_surface(uint32_t piece, const std::string& name) {
  if (surfaces_.empty()) surfaces_ = main_surfaces(data_);
  return surfaces_[piece] != kBuried && data_.mesh.materials[surfaces_[piece]].name == name;
}

}  // namespace rubble
