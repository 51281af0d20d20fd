// Breaking bonds and removing pieces.
#include <algorithm>
#include <utility>

#include "clusters/destructibles.hpp"

namespace rubble::clusters {
namespace {

/// So that a hundred harms of 0.01 break a bond, however they round.
constexpr float kFailing = 1 - 1e-5f;

}  // namespace

std::span<const uint32_t> Destructibles::break_bonds(uint32_t body, std::span<const uint32_t> bonds,
                                                     BreakCause cause) {
  const uint32_t destructible = clusters_[body].destructible;
  Destructible& owner = all_[destructible];
  const Transform frame = dynamics_.bodies.frame(body);
  const std::span<const Piece> pieces = owner.asset->collection.pieces();
  owner.causes.resize(owner.broken.size());
  note_change(body);
  seeds_.clear();
  for (const uint32_t index : bonds) {
    if (std::exchange(owner.broken[index], 1)) continue;
    const Bond& bond = owner.asset->collection.bonds()[index];
    const uint32_t smaller = smaller_piece(bond, pieces);
    owner.causes[index] = cause;
    events_.breaks.push_back({all_.id_at(destructible),
                              index,
                              frame * bond.center,
                              frame.rotation * bond.normal,
                              bond.area,
                              cause,
                              edge_of_cube(pieces[smaller].volume),
                              {},
                              owner.fabric->material_of(smaller).tag});
    seeds_.insert(seeds_.end(), bond.pieces.begin(), bond.pieces.end());
  }
  split(body);
  if (parts_.size() > 1)
    for (const uint32_t part : parts_) rebuild(part);
  return parts_;
}

std::span<const uint32_t> Destructibles::harm_bonds(uint32_t body, std::span<const Harm> harms,
                                                    BreakCause cause) {
  Destructible& owner = all_[clusters_[body].destructible];
  owner.damage.resize(owner.broken.size());
  failing_.clear();
  for (const auto [bond, amount] : harms) {
    if (owner.broken[bond] || !owner.fabric->seams[bond].is_breakable()) continue;
    owner.damage[bond] += amount;
    if (owner.damage[bond] < kFailing) continue;
    owner.damage[bond] = 1;
    failing_.push_back(bond);
  }
  return break_bonds(body, failing_, cause);
}

void Destructibles::remove_pieces(uint32_t body, std::span<const uint32_t> pieces) {
  const uint32_t destructible = clusters_[body].destructible;
  Destructible& owner = all_[destructible];
  dynamics_.wake(body);
  owner.causes.resize(owner.broken.size());
  clusters_[body].loose = true;
  for (const uint32_t piece : pieces) {
    const Transform& pose = owner.transforms[piece];
    events_.removals.push_back({{all_.id_at(destructible), piece},
                                pose,
                                edge_of_cube(owner.asset->collection.pieces()[piece].volume),
                                dynamics_.bodies.velocity_at(body, pose.position),
                                owner.fabric->material_of(piece).tag});
    leave(owner, piece);
    owner.scales[piece] = 0;
    for (const Asset::Link& link : owner.asset->links_of(piece))
      if (!std::exchange(owner.broken[link.bond], 1)) owner.causes[link.bond] = BreakCause::Removal;
  }
  if (clusters_[body].pieces.empty()) return remove_cluster(body);

  seeds_.clear();
  for (const uint32_t piece : pieces) {
    for (const Asset::Link& link : owner.asset->links_of(piece)) {
      if (owner.pieces[link.piece].body != body) continue;
      seeds_.push_back(link.piece);
      expose(owner, link.piece);
    }
  }
  split(body);
  for (const uint32_t part : parts_) rebuild(part);
}

}  // namespace rubble::clusters
