#include "clusters/asset.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "core/parallel.hpp"

namespace rubble::clusters {
namespace {

using collision::Geometry;
using collision::operator+;

void link_pieces(Asset& asset) {
  const std::span<const Bond> bonds = asset.collection.bonds();
  asset.link_ranges.resize(asset.collection.pieces().size());
  for (const Bond& bond : bonds)
    for (const uint32_t piece : bond.pieces) ++asset.link_ranges[piece].count;
  uint32_t total = 0;
  for (Range& range : asset.link_ranges) {
    range.first = total;
    total += std::exchange(range.count, 0);
  }
  asset.links.resize(total);
  for (uint32_t bond = 0; bond < bonds.size(); ++bond) {
    for (const int end : {0, 1}) {
      Range& range = asset.link_ranges[bonds[bond].pieces[end]];
      asset.links[range.first + range.count++] = {bond, bonds[bond].pieces[1 - end]};
    }
  }
}

}  // namespace

Result<std::shared_ptr<const Asset>> Asset::of(const Collection& collection,
                                               const dynamics::StepContext& context,
                                               const Asset* earlier) {
  const CollectionData& data = collection.data();
  std::vector<Geometry> hulls(data.hulls.size());
  parallel_for(context.executor, hulls.size(), 64, [&](size_t begin, size_t end, int) {
    for (size_t i = begin; i < end; ++i)
      if (earlier && i < earlier->hulls.size())
        hulls[i] = earlier->hulls[i];
      else if (auto hull = Geometry::around(data.hulls[i].points.of(data.hull_points)))
        hulls[i] = std::move(*hull);
  });

  std::vector<Bounds> boxes(hulls.size(), Bounds{{}, {}});
  std::vector<uint8_t> on_surface;
  std::vector<Bounds> bounds;
  for (const Piece& piece : data.pieces) {
    bounds.emplace_back();
    for (uint32_t i = piece.hulls.first; i < piece.hulls.end(); ++i) {
      if (hulls[i].kind != Geometry::Kind::Hull)
        return Error{"hull " + std::to_string(i) + " of the collection is flat"};
      boxes[i] = bounds_of(hulls[i], Mat3::identity(), *context.hull_kernels) +
                 (piece.center + hulls[i].center);
      bounds.back().add(boxes[i]);
    }
    const auto interior = piece.triangles.of(data.triangle_is_interior);
    on_surface.push_back(std::find(interior.begin(), interior.end(), 0) != interior.end());
  }

  Asset asset{collection, collision::AabbTree(context.simd, boxes), std::move(hulls),
              std::move(on_surface), std::move(bounds)};
  link_pieces(asset);
  return std::make_shared<const Asset>(std::move(asset));
}

}  // namespace rubble::clusters
