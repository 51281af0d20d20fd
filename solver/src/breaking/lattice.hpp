// The part of one body that a wave has reached, as it vibrates and cracks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "breaking/kernels.hpp"
#include "breaking/network.hpp"

namespace rubble::breaking {

/// A velocity, or a small displacement, of a centre of mass.
struct Twist {
  Vec3 linear, angular;

  Vec3 at(Vec3 arm) const { return linear + cross(angular, arm); }
  Twist operator*(float scale) const { return {linear * scale, angular * scale}; }
  friend bool operator==(const Twist&, const Twist&) = default;
};

/// Where a piece is.
struct Seat {
  uint32_t body = ~0u;  ///< As here once it is removed.
  uint32_t slot = 0;    ///< Its place in its cluster's list.
};

/// Pieces of one destructible that move as one.
struct Cluster {
  const Network* network = nullptr;
  std::span<const uint32_t> pieces;
  float volume = 0;                    ///< Of those pieces; m³.
  std::span<const uint8_t> broken;     ///< For each bond of the collection.
  std::span<const uint32_t> anchored;  ///< For each piece of the collection; empty if none is.
  std::span<const float> damage{};     ///< For each bond of the collection; empty if none has any.
  std::span<const Seat> seats{};       ///< For each piece of the collection; may be left out.

  float soundness(uint32_t bond) const { return damage.empty() ? 1 : 1 - damage[bond]; }
  /// Of the weakest bonds that still hold, as damaged as they are.
  Limits find_limits() const;
  /// The edge of a cube as big as the mean piece.
  float piece_size() const { return edge_of_cube(volume / float(pieces.size())); }
  bool is_anchored(uint32_t piece) const { return !anchored.empty() && anchored[piece]; }
};

/// A bond that came near to breaking.
struct Wear {
  uint32_t bond;
  float damage;  ///< That it gains.
};

/// Limits follow damage only down to this share, or a bond that hangs by a thread would start a
/// wave at every jitter.
inline constexpr float kLeastSoundness = 0.1f;

/// Motion is in the body's frame, over and above its rigid motion, so what the wave has not
/// reached is at rest and costs nothing. A piece becomes a node when it is touched or a neighbour
/// stirs; its springs join when it stirs itself. Memory is kept from one wave to the next.
class Lattice {
 public:
  static constexpr uint32_t kNoNode = ~0u;

  explicit Lattice(Simd simd) : kernels_(simd) {}

  /// Starts at rest. Rounding grows with the distance from `origin`.
  void reset(const Cluster& cluster, Vec3 origin);
  /// Until the next reset, pieces that are wholly outside this ball are held still.
  void confine(Vec3 center, float radius) { confines_ = {center, radius}; }
  /// Starts at rest as one node, at `center`, which stands for every piece that the cluster has.
  void reset(const Cluster& cluster, Vec3 center, float inverse_mass, const Mat3& inverse_inertia);

  /// Points to the cluster's arrays again, which may have moved since the reset.
  void rebind(std::span<const uint8_t> broken, std::span<const uint32_t> anchored,
              std::span<const float> damage) {
    cluster_.broken = broken;
    cluster_.anchored = anchored;
    cluster_.damage = damage;
  }

  /// The piece's node, which is made if need be.
  uint32_t touch(uint32_t piece);
  /// kNoNode if the wave has not reached the piece.
  uint32_t node_of(uint32_t piece) const {
    if (rigid_) return 0;
    return node_of_[piece] < kOutside ? node_of_[piece] : kNoNode;
  }
  /// From the centre of the piece's node to its own.
  Vec3 offset_of(uint32_t piece) const {
    return rigid_ && cluster_.network ? cluster_.network->nodes[piece].center - origin_ : Vec3{};
  }
  Twist velocity_of(uint32_t piece) const { return of_piece(piece, &Lattice::velocity); }
  Twist displacement_of(uint32_t piece) const { return of_piece(piece, &Lattice::displacement); }

  /// The first half of a step: the springs pull, and some break. Returns whether all are calm.
  bool kick(float dt);
  /// The second half: the nodes move, and the wave spreads.
  void drift(float dt);

  Twist velocity(uint32_t node) const {
    return {block(node).velocity.get(node % kMaxLanes), block(node).spin.get(node % kMaxLanes)};
  }
  Twist displacement(uint32_t node) const {
    return {block(node).shift.get(node % kMaxLanes), block(node).turn.get(node % kMaxLanes)};
  }
  void add_velocity(uint32_t node, const Twist& change) {
    const Twist old = velocity(node);
    nodes_[node / kMaxLanes].velocity.set(node % kMaxLanes, old.linear + change.linear);
    nodes_[node / kMaxLanes].spin.set(node % kMaxLanes, old.angular + change.angular);
  }
  /// The change of velocity from a unit impulse along `direction`, at `arm` from the centre.
  Twist response(uint32_t node, Vec3 arm, Vec3 direction) const;

  /// Bonds, in the order in which they broke.
  std::span<const uint32_t> breaks() const { return breaks_; }
  /// Lists the bonds that held, but were loaded past the fatigue limit.
  void list_wear(std::vector<Wear>& wear) const;
  size_t spring_count() const { return bonds_.size(); }

  /// It must then be rebound.
  void transfer(auto& archive, const Network* network) {
    if (archive.is_loading()) cluster_.network = network;
    archive(origin_, confines_, rigid_, members_, node_of_, pieces_, stirred_, nodes_, twists_,
            wrenches_, bonds_, spring_of_, springs_, breaks_);
  }

 private:
  static constexpr uint32_t kOutside = kNoNode - 1;  ///< In another cluster.

  const NodeBlock& block(uint32_t node) const { return nodes_[node / kMaxLanes]; }
  Twist of_piece(uint32_t piece, Twist (Lattice::*of_node)(uint32_t) const) const {
    const uint32_t node = node_of(piece);
    if (node == kNoNode) return {};
    const Twist motion = (this->*of_node)(node);
    return {rigid_ ? motion.at(offset_of(piece)) : motion.linear, motion.angular};
  }
  void clear();
  uint32_t add_node(uint32_t piece, float inverse_mass, const Mat3& inverse_inertia);
  void add_spring(uint32_t bond);
  void set_strength(uint32_t spring, float notched);
  void notch(uint32_t bond);
  void notch_around(uint32_t crack);
  void stir(uint32_t node);

  Kernels kernels_;
  Cluster cluster_;
  Vec3 origin_;
  std::pair<Vec3, float> confines_;
  bool rigid_ = false;
  std::vector<uint32_t> members_;  ///< The pieces whose node_of_ is not kOutside.
  std::vector<uint32_t> node_of_;  ///< For each piece of the collection.

  std::vector<uint32_t> pieces_;  ///< For each node.
  std::vector<uint8_t> stirred_;  ///< For each node.
  std::vector<NodeBlock> nodes_;
  std::vector<Screw> twists_, wrenches_;

  std::vector<uint32_t> bonds_;      ///< For each spring.
  std::vector<uint32_t> spring_of_;  ///< For each bond of the collection that has one.
  std::vector<SpringBlock> springs_;
  std::vector<uint32_t> breaks_;
  std::vector<uint32_t> listed_;  ///< What a kernel reports.
};

}  // namespace rubble::breaking
