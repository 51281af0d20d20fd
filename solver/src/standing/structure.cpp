#include "standing/structure.hpp"

#include <algorithm>

namespace rubble::standing {
namespace {

/// A support's stiffness sideways, as a share. Friction is among the loads, so this only steadies.
constexpr double kSideways = 1e-4;
/// A free cluster's loads balance, so the spring that keeps it from drifting can be this feeble.
constexpr double kTether = 1e-8;
/// A face with no width still resists turning as if it had this spread for each m² of its area.
constexpr double kLeastSpread = 1e-4;

}  // namespace

Structure::Structure(const clusters::Destructible& owner, uint32_t body,
                     const clusters::Cluster& cluster, const Loading& loading,
                     std::span<const uint32_t> opened, Vec3d origin)
    : asset(owner.asset),
      fabric(owner.fabric),
      origin(origin),
      free(loading.anchors.empty()),
      nodes_by_slot(cluster.pieces.size(), kNoNode) {
  list_links(owner, body, cluster.pieces[0], opened);
  apply(owner, loading);
}

void Structure::list_links(const clusters::Destructible& owner, uint32_t body, uint32_t first_piece,
                           std::span<const uint32_t> opened) {
  pieces.assign(1, first_piece);
  nodes_by_slot[owner.pieces[first_piece].slot] = 0;
  for (uint32_t node = 0; node < pieces.size(); ++node) {
    const uint32_t piece = pieces[node];
    anchored.push_back(owner.anchors[piece] > 0);
    for (const auto [bond, neighbour] : asset->links_of(piece)) {
      if (owner.pieces[neighbour].body != body) continue;
      uint32_t& other = nodes_by_slot[owner.pieces[neighbour].slot];
      if (other == kNoNode) {
        other = uint32_t(pieces.size());
        pieces.push_back(neighbour);
      }
      if (other > node || (anchored[node] && anchored[other])) continue;
      const bool cracked = owner.broken[bond];
      // What a load has torn or crushed is taken to stay open.
      if (cracked && owner.causes[bond] == BreakCause::Load) continue;
      links.push_back({bond, piece < neighbour ? std::array{node, other} : std::array{other, node},
                       cracked, cracked && std::ranges::binary_search(opened, bond)});
    }
  }
}

void Structure::apply(const clusters::Destructible& owner, const Loading& loading) {
  const std::vector<breaking::Node>& bodies = owner.network->nodes;
  loads.resize(pieces.size());
  Screw pushed;
  for (const Push& push : loading.pushes) {
    const uint32_t node = nodes_by_slot[owner.pieces[push.piece].slot];
    const Vec3d point = Vec3d(push.point) - origin, normal(push.normal);
    Screw load = Screw::force_at(point, Vec3d(push.force));
    load.angular += Vec3d(push.torque);
    pushed += load;
    loads[node] += load - Screw::force_at(point, normal * dot(normal, load.linear));
    if (push.is_support())
      supports.push_back({node, point, normal,
                          double(fabric->material_of(push.piece).young_modulus) *
                              edge_of_cube(asset->collection.pieces()[push.piece].volume) *
                              push.share});
  }

  const auto inertia_of = [&](uint32_t node) {
    const uint32_t piece = pieces[node];
    return Stiffness::at(center_of(node), bodies[piece].mass,
                         Mat3d(asset->collection.pieces()[piece].gyration));
  };
  // Gravity, less the cluster's own acceleration.
  Screw felt{Vec3d(loading.gravity), {}};
  if (free) {
    Stiffness inertia;
    for (uint32_t node = 0; node < pieces.size(); ++node) inertia += inertia_of(node);
    felt = inverse(Block::of(inertia)) * pushed * -1.0;
  }
  for (uint32_t node = 0; node < pieces.size(); ++node)
    loads[node] = anchored[node] ? Screw{} : loads[node] + inertia_of(node) * felt;
}

Stiffness Structure::stiffness_of(const Link& link) const {
  const Bond& bond = bond_of(link);
  const Mat3d spread(bond.spread);
  return Stiffness::at(Vec3d(bond.center) - origin, fabric->seams[link.bond].stiffness,
                       Mat3d::identity() * (trace(spread) + kLeastSpread * bond.area) - spread);
}

Stress Structure::stress_of(const Link& link, const Screw& motion) const {
  const Bond& bond = bond_of(link);
  return standing::stress_of(bond, fabric->seams[link.bond].stiffness,
                             Vec3(motion.shift_at(Vec3d(bond.center) - origin)),
                             Vec3(motion.angular));
}

Grid Structure::grid() const {
  // An anchored node is left with no stiffness and no load, and so stays where it is.
  Grid grid;
  grid.starts.reserve(pieces.size() + 1);
  grid.edges.reserve(links.size());
  std::vector<uint32_t> places(pieces.size(), kNoNode);
  const auto stand = [&](uint32_t node, const Block& stiffness) {
    if (places[node] == kNoNode) {
      places[node] = uint32_t(grid.footings.size());
      grid.footings.push_back({node, {}});
    }
    grid.footings[places[node]].stiffness += stiffness;
  };

  auto link = links.begin();
  for (uint32_t node = 0; node < pieces.size(); ++node) {
    for (; link != links.end() && std::max(link->nodes[0], link->nodes[1]) == node; ++link) {
      if (link->open) continue;
      const uint32_t lower = std::min(link->nodes[0], link->nodes[1]);
      if (anchored[node] || anchored[lower])
        stand(anchored[node] ? lower : node, Block::of(stiffness_of(*link)));
      else
        grid.edges.push_back({lower, stiffness_of(*link)});
    }
    grid.starts.push_back(uint32_t(grid.edges.size()));
  }

  uint32_t tethered = 0;
  for (const Support& support : supports) {
    if (support.lifted) continue;
    tethered = support.node;
    stand(support.node,
          Block::along(Screw::force_at(support.point, support.normal), support.stiffness));
    stand(support.node, Block::of(Stiffness::at(support.point, kSideways * support.stiffness, {})));
  }
  if (free) {
    const double size = edge_of_cube(asset->collection.pieces()[pieces[tethered]].volume);
    const double stiffness = kTether * fabric->material_of(pieces[tethered]).young_modulus * size;
    stand(tethered, Block::of(Stiffness::at(center_of(tethered), stiffness,
                                            Mat3d::identity() * (size * size))));
  }
  return grid;
}

}  // namespace rubble::standing
