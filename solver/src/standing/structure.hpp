// A cluster under its loads, as it was at one moment.
#pragma once

#include <memory>

#include "standing/grid.hpp"
#include "standing/loading.hpp"
#include "standing/stress.hpp"

namespace rubble::standing {

/// Its nodes are the cluster's pieces, with neighbours near each other.
struct Structure {
  /// A bond, or a crack that may be pressed shut.
  struct Link {
    uint32_t bond;
    std::array<uint32_t, 2> nodes;  ///< In the order of the bond's pieces.
    bool cracked = false, open = false;
  };
  /// A spring that only pushes.
  struct Support {
    uint32_t node;
    Vec3d point, normal;
    double stiffness;  ///< N/m
    bool lifted = false;

    /// N; negative if it would have to pull.
    double push(const Screw& motion) const {
      return -stiffness * dot(normal, motion.shift_at(point));
    }
  };

  Structure() = default;
  /// `opened` lists cracks that are known to be open, in rising order.
  Structure(const clusters::Destructible& owner, uint32_t body, const clusters::Cluster& cluster,
            const Loading& loading, std::span<const uint32_t> opened, Vec3d origin);

  Grid grid() const;

  const Bond& bond_of(const Link& link) const { return asset->collection.bonds()[link.bond]; }
  Vec3d center_of(uint32_t node) const {
    return Vec3d(asset->collection.pieces()[pieces[node]].center) - origin;
  }
  Stiffness stiffness_of(const Link& link) const;
  /// `motion` is the second node's, less the first's.
  Stress stress_of(const Link& link, const Screw& motion) const;

  std::shared_ptr<const clusters::Asset> asset;
  std::shared_ptr<const breaking::Fabric> fabric;
  Vec3d origin;  ///< Of its points and screws, in the collection's frame.
  bool free = false;

  // For each node.
  std::vector<uint32_t> pieces;
  std::vector<uint8_t> anchored;
  std::vector<Screw> loads;

  std::vector<uint32_t> nodes_by_slot;
  std::vector<Link> links;  ///< In the order of their later nodes.
  std::vector<Support> supports;

  void transfer(auto& archive) {
    archive(fabric, origin, free, pieces, anchored, loads, nodes_by_slot, links, supports);
  }

 private:
  void list_links(const clusters::Destructible& owner, uint32_t body, uint32_t first_piece,
                  std::span<const uint32_t> opened);
  void apply(const clusters::Destructible& owner, const Loading& loading);
};

inline Screw motion_across(const Structure::Link& link, std::span<const Screw> motions) {
  return motions[link.nodes[1]] - motions[link.nodes[0]];
}

}  // namespace rubble::standing
