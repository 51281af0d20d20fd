// Which fields hold which pieces.
#pragma once

#include <map>
#include <vector>

#include "effects/reach.hpp"
#include "snapshot/forward.hpp"

namespace rubble::effects {

class Anchors {
 public:
  Anchors(const dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, Reach& reach)
      : dynamics_(dynamics), destructibles_(destructibles), reach_(reach) {}

  /// Takes hold of what it reaches, in the destructibles whose serials are above `last_serial`.
  /// Unless the field only now `begins`, it passes over those that were resumed.
  void hold(FieldId field, const Moment& moment, uint64_t last_serial, bool begins);
  void let_go(FieldId field);
  /// Frees what it reaches from every field.
  void release(const Moment& moment);
  /// The same for these pieces, which are in rising order.
  void release(DestructibleId id, std::span<const uint32_t> pieces);
  /// New pieces inherit their parent's holds. This keeps a field's on those that it reaches.
  void follow(const CutEvent& cut, FieldId field, const Moment& moment);

  void transfer(auto& archive) { archive(holds_); }
  void list(snapshot::Inventory& inventory) const;
  Result<void> resume(const snapshot::Inventory& inventory);

 private:
  struct Hold {
    FieldId field;
    std::vector<uint32_t> pieces;  // In rising order.
  };
  /// Tells which pieces reach into a field.
  struct Grip {
    Grip(const Moment& moment, const collision::HullKernels& kernels);
    bool takes(const clusters::Destructible& owner, uint32_t piece) const;

    const Moment& moment;
    collision::Geometry shape;
    const collision::HullKernels& kernels;
  };
  using Pieces = std::map<DestructibleId, std::vector<uint32_t>>;

  /// The pieces that reach into the region, of those that wanted(owner, piece) accepts.
  template <class Wanted>
  Pieces find(const Moment& moment, const Wanted& wanted);

  const dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  Reach& reach_;
  std::map<DestructibleId, std::vector<Hold>> holds_;
};

}  // namespace rubble::effects
