// Destructibles, and the clusters that are their rigid bodies.
#pragma once

#include <memory>
#include <rubble/destructible.hpp>
#include <span>
#include <vector>

#include "breaking/lattice.hpp"
#include "clusters/asset.hpp"
#include "clusters/library.hpp"
#include "clusters/parts.hpp"
#include "collection/cut_piece.hpp"
#include "dynamics/dynamics.hpp"
#include "slots.hpp"
#include "snapshot/forward.hpp"

namespace rubble::clusters {

using dynamics::kNone;

struct Destructible {
  using Member = breaking::Seat;

  std::shared_ptr<const Asset> asset;
  std::shared_ptr<const breaking::Fabric> fabric;
  std::shared_ptr<const breaking::Network> network;
  Library::Kit authored;  ///< The same three, before any piece was cut.
  DestructibleOptions options;
  dynamics::Traits traits;
  Range colliders;      ///< One for each of the collection's hulls; more after a cut.
  uint64_t serial = 0;  ///< Higher for those added later.
  std::vector<Member> pieces;
  std::vector<Transform> transforms;  ///< For each piece.
  std::vector<uint32_t> anchors;      ///< For each piece, how many holds there are on it.
  std::vector<uint8_t> broken;        ///< For each bond.
  std::vector<float> scales;          ///< For each piece: see World::piece_scales().
  // For each bond; empty until they are needed.
  std::vector<float> damage;       ///< The share of its strength that it has lost.
  std::vector<BreakCause> causes;  ///< Of those that are broken.
  /// For each piece, the authored one that it is or was cut from; empty until one is cut.
  std::vector<uint32_t> origins;
  bool resumed = false;  ///< It was added with a state.

  float damage_of(uint32_t bond) const { return damage.empty() ? 0 : damage[bond]; }
  float mass_of(uint32_t piece) const {
    return asset->collection.pieces()[piece].volume * fabric->material_of(piece).density;
  }

  void transfer(auto& archive) {
    Library::Kit kit{asset, fabric, network};
    archive.share(authored, kit, options);
    std::tie(asset, fabric, network) = std::tie(kit.asset, kit.fabric, kit.network);
    archive(traits, colliders, serial, pieces, transforms, anchors, broken, scales, damage, causes,
            origins, resumed);
  }
};

struct Harm {
  uint32_t bond;
  float amount;  ///< Added to its damage.
};

/// Its body's frame is the collection's. It is static while any of its pieces is anchored.
struct Cluster {
  uint32_t destructible = kNone;  ///< kNone for an ordinary body.
  std::vector<uint32_t> pieces;
  float volume = 0;    ///< m³
  Bounds bounds;       ///< In its body's frame.
  bool loose = false;  ///< It is the result of a split, or has lost pieces.
  /// New whenever its pieces, bonds, damage or anchors change, and shared with no other cluster.
  uint64_t revision = 0;
};

inline uint32_t smaller_piece(const Bond& bond, std::span<const Piece> pieces) {
  return bond.pieces[pieces[bond.pieces[1]].volume < pieces[bond.pieces[0]].volume];
}

struct Mass {
  double mass = 0;    ///< kg
  double volume = 0;  ///< m³
  Vec3d center;
  Mat3d gyration;  ///< The inertia tensor about `center`, divided by the mass; m².
};

/// Of one or more pieces together, each in its own material, in the collection's frame.
Mass mass_of(std::span<const uint32_t> ids, const Destructible& owner);

class Destructibles {
 public:
  Destructibles(dynamics::Dynamics& dynamics, Events& events)
      : dynamics_(dynamics), events_(events) {}

  /// The options must be valid, and so must the state, unless it is null.
  Result<DestructibleId> add(const Collection& collection, const DestructibleOptions& options,
                             const DestructibleState* state = nullptr);
  void remove(DestructibleId id);

  const Slots<DestructibleId, Destructible>& all() const { return all_; }
  uint64_t last_serial() const { return last_serial_; }
  bool any_have_thresholds() const { return threshold_count_ > 0; }
  /// Null unless the body is a cluster.
  const Cluster* cluster_of(uint32_t body) const {
    return body < clusters_.size() && clusters_[body].destructible != kNone ? &clusters_[body]
                                                                            : nullptr;
  }

  /// Breaks some of a cluster's bonds, with an event for each, and splits off what is no longer
  /// bonded. Returns the bodies that it has become, itself first, valid until the next change. Each
  /// moves as it did while it was part of the whole.
  std::span<const uint32_t> break_bonds(uint32_t body, std::span<const uint32_t> bonds,
                                        BreakCause cause);
  /// The same for those whose damage reaches 1. It passes over broken and unbreakable bonds.
  std::span<const uint32_t> harm_bonds(uint32_t body, std::span<const Harm> harms,
                                       BreakCause cause);
  /// Takes some of a cluster's pieces out of the world, with an event for each.
  void remove_pieces(uint32_t body, std::span<const uint32_t> pieces);
  /// Adds one hold to each of the pieces, or takes one away.
  void anchor(DestructibleId id, std::span<const uint32_t> pieces, bool hold);
  void shift_origin(Vec3 origin);
  void set_scale(uint32_t body, float scale);
  /// Swaps a piece for those that `grown` has after all of the destructible's present ones, in the
  /// same cluster, with an event. The same goes for its bonds. Colliders may be renumbered.
  Result<void> replace_piece(uint32_t destructible, uint32_t piece, const GrownCollection& grown);

  /// Takes the bodies that are or were clusters, and whose pieces, bonds, damage or anchors have
  /// changed since the last call, in rising order.
  void take_changed(std::vector<uint32_t>& bodies);

  PieceState state_of(const Destructible& owner, uint32_t piece) const;
  /// All but its stresses.
  static BondState bond_state(const Destructible& owner, uint32_t bond);
  /// Brings the transforms of a body's pieces up to date, if it is a cluster.
  void publish(uint32_t body);

  void transfer(auto& archive) {
    archive.share(library_);
    archive(all_, clusters_, threshold_count_, last_serial_, last_revision_, changed_);
    if (archive.is_loading()) point_to_assets();
  }
  void list(snapshot::Inventory& inventory) const;
  Result<void> resume(const snapshot::Inventory& inventory);

 private:
  DestructibleId add(const Library::Kit& kit, const DestructibleOptions& options,
                     const DestructibleState* state);
  void point_to_assets();
  /// Makes a new destructible's cluster of these pieces.
  void assemble(uint32_t destructible, std::span<const uint32_t> pieces,
                const DestructibleState* state);
  uint32_t add_cluster(uint32_t destructible);
  void remove_cluster(uint32_t body);
  void join(uint32_t piece, uint32_t body);
  void leave(Destructible& owner, uint32_t piece);
  /// Gives a piece its colliders, which it does not need while it is buried.
  void expose(Destructible& owner, uint32_t piece);
  void split(uint32_t body);
  void note_change(uint32_t body);
  /// Makes the body match its pieces.
  void rebuild(uint32_t body);

  dynamics::Dynamics& dynamics_;
  Events& events_;
  Slots<DestructibleId, Destructible> all_;
  std::vector<Cluster> clusters_;  // For each body.
  Library library_;
  uint32_t threshold_count_ = 0;
  uint64_t last_serial_ = 0, last_revision_ = 0;
  PartFinder finder_;
  std::vector<uint32_t> seeds_, parts_, failing_, changed_;
};

}  // namespace rubble::clusters
