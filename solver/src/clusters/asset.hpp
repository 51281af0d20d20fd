// What the solver works out from a collection once, for all of its instances.
#pragma once

#include <memory>
#include <rubble/collection.hpp>
#include <span>
#include <vector>

#include "collision/aabb_tree.hpp"
#include "collision/geometry.hpp"
#include "dynamics/step_context.hpp"

namespace rubble::clusters {

struct Asset {
  struct Link {
    uint32_t bond, piece;
  };

  /// Fails if a hull is flat. If `collection` grew from that of `earlier`, its hulls are reused.
  static Result<std::shared_ptr<const Asset>> of(const Collection& collection,
                                                 const dynamics::StepContext& context,
                                                 const Asset* earlier = nullptr);

  /// A piece's bonds, and the piece at the other end of each.
  std::span<const Link> links_of(uint32_t piece) const { return link_ranges[piece].of(links); }

  Collection collection;
  collision::AabbTree hierarchy;           ///< Of the hulls, in the collection's frame.
  std::vector<collision::Geometry> hulls;  ///< Each described in its piece's frame.
  std::vector<uint8_t> on_surface;         ///< For each piece.
  std::vector<Bounds> bounds;              ///< Of each piece, in the collection's frame.
  std::vector<Link> links;
  std::vector<Range> link_ranges;
};

}  // namespace rubble::clusters
