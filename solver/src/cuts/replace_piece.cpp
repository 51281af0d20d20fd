#include <algorithm>
#include <tuple>
#include <utility>

#include "clusters/destructibles.hpp"
#include "collection/lists.hpp"

namespace rubble::clusters {
namespace {

/// Colliders get at most this much room to spare when they are moved.
constexpr uint32_t kMostSpare = 4096;

std::vector<uint32_t> bodies_of(const Destructible& owner) {
  std::vector<uint32_t> bodies;
  for (const Destructible::Member& piece : owner.pieces)
    if (piece.body != kNone && piece.slot == 0) bodies.push_back(piece.body);
  return bodies;
}

/// Moves a destructible's colliders to a longer run of slots. Their pairs are found afresh.
void move_colliders(Destructible& owner, uint32_t count, dynamics::Dynamics& dynamics) {
  const Range old = std::exchange(owner.colliders, dynamics.colliders.allocate(count));
  std::vector<dynamics::Collider>& info = dynamics.colliders.info;
  std::copy_n(info.begin() + old.first, old.count, info.begin() + owner.colliders.first);
  for (const uint32_t body : bodies_of(owner)) {
    dynamics.wake(body);
    const std::vector<uint32_t> attached = dynamics.bodies.compound[body].colliders;
    for (const uint32_t collider : attached) {
      dynamics.wake_around(collider);
      dynamics.detach(collider);
    }
    for (const uint32_t collider : attached)
      dynamics.attach(collider - old.first + owner.colliders.first, body);
    dynamics.bodies.compound[body].first_collider = owner.colliders.first;
    const auto pulls =
        std::pair(dynamics.bodies.acceleration[body], dynamics.bodies.angular_acceleration[body]);
    dynamics.commit(body);
    std::tie(dynamics.bodies.acceleration[body], dynamics.bodies.angular_acceleration[body]) =
        pulls;
  }
  dynamics.colliders.release(old);
}

/// Makes the colliders and bodies of a destructible refer to its new asset.
void refer_to_asset(Destructible& owner, uint32_t index, uint32_t first_new,
                    dynamics::Dynamics& dynamics) {
  const std::span<const Piece> pieces = owner.asset->collection.pieces();
  for (uint32_t piece = 0; piece < pieces.size(); ++piece) {
    for (uint32_t hull = pieces[piece].hulls.first; hull < pieces[piece].hulls.end(); ++hull) {
      dynamics::Collider& collider = dynamics.colliders.info[owner.colliders.first + hull];
      collider.geometry = &owner.asset->hulls[hull];
      if (piece < first_new) continue;
      collider = dynamics::Collider::of(owner.asset->hulls[hull], pieces[piece].center,
                                        owner.fabric->material_of(piece));
      collider.destructible = index;
      collider.piece = piece;
    }
  }
  for (const uint32_t body : bodies_of(owner))
    dynamics.bodies.compound[body].hierarchy = &owner.asset->hierarchy;
}

/// The parts of a bond are as broken or as damaged as it was, and it goes with its piece.
void hand_on_bonds(Destructible& owner, uint32_t piece, std::span<const uint32_t> origins) {
  owner.causes.resize(owner.broken.size());
  for (const uint32_t origin : origins) {
    const bool is_part = origin != kNone;
    owner.broken.push_back(is_part && owner.broken[origin]);
    owner.causes.push_back(is_part ? owner.causes[origin] : BreakCause{});
    if (!owner.damage.empty()) owner.damage.push_back(is_part ? owner.damage[origin] : 0);
  }
  for (const Asset::Link& link : owner.asset->links_of(piece))
    if (!std::exchange(owner.broken[link.bond], 1)) owner.causes[link.bond] = BreakCause::Removal;
}

}  // namespace

Result<void> Destructibles::replace_piece(uint32_t destructible, uint32_t piece,
                                          const GrownCollection& grown) {
  Destructible& owner = all_[destructible];
  const auto asset = Asset::of(grown.collection, dynamics_.context, owner.asset.get());
  if (!asset) return asset.error();
  const auto first = uint32_t(owner.pieces.size()),
             end = uint32_t(grown.collection.pieces().size());
  const uint32_t body = owner.pieces[piece].body;
  dynamics_.wake(body);
  // So that later cuts leave the pairs of its debris alone.
  if (const auto hulls = uint32_t((*asset)->hulls.size()); hulls > owner.colliders.count)
    move_colliders(owner, hulls + std::min(owner.options.cutting.max_pieces, kMostSpare),
                   dynamics_);

  if (owner.origins.empty()) owner.origins = cutting::indices_below(first);
  owner.origins.resize(end, uint32_t(owner.origins[piece]));
  owner.asset = *asset;
  owner.fabric =
      std::make_shared<const breaking::Fabric>(grown.collection, owner.options, owner.origins);
  owner.network = std::make_shared<const breaking::Network>(grown.collection, *owner.fabric);
  refer_to_asset(owner, destructible, first, dynamics_);
  hand_on_bonds(owner, piece, grown.bond_origins);

  owner.pieces.resize(end);
  owner.transforms.resize(end);
  owner.anchors.resize(end, std::exchange(owner.anchors[piece], 0));
  owner.scales.resize(end, std::exchange(owner.scales[piece], 0));
  for (uint32_t child = first; child < end; ++child) {
    join(child, body);
    expose(owner, child);
  }
  leave(owner, piece);
  rebuild(body);
  publish(body);
  events_.cuts.push_back(
      {all_.id_at(destructible), piece, first, end - first, owner.fabric->material_of(piece).tag});
  return {};
}

}  // namespace rubble::clusters
