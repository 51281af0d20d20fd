// Sorts a step's contacts into colours, within which no two share a body that can move, so that a
// colour is solved across SIMD lanes and threads with one result.
#pragma once

#include <span>
#include <vector>

#include "dynamics/pairs.hpp"
#include "dynamics/ties.hpp"
#include "simd.hpp"

namespace rubble::dynamics {

/// Contacts that are solved side by side. Unused lanes join solver body 0 to itself.
struct Batch {
  uint32_t pairs[kMaxLanes];
  uint32_t a[kMaxLanes], b[kMaxLanes];  ///< Solver bodies.
  uint32_t size;
  uint32_t point_count;  ///< The most in any lane.
};

/// A body with too many contacts to colour, such as a slab on gravel, is shared among several
/// solver bodies with a part of its mass each, whose velocities are averaged after every pass
/// (mass splitting: Tonge, Benevolenski and Voroshilov, 2012). So nothing is solved serially.
class ContactGraph {
 public:
  void build(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties);

  /// For a body that is awake and not flying.
  Range slots_of(uint32_t body, const Bodies& bodies) const;
  bool has_contacts(uint32_t body, const Bodies& bodies) const;

  struct SolverSlot {
    uint32_t body;    ///< kNone in slot 0, which stands for everything that does not move.
    uint32_t shares;  ///< How many consecutive slots the body has.
    bool jointed = false;
  };
  std::vector<SolverSlot> slots;
  uint32_t first_dynamic = 0;    ///< Slots before it are never written.
  std::vector<Range> shared;     ///< The slots of each body that has several.
  std::vector<uint32_t> flying;  ///< Awake bodies with no contacts or joints, which need no slot.

  std::vector<Batch> batches;
  std::vector<Range> colors;    ///< Of batches, in the order in which to solve them.
  std::vector<Range> landings;  ///< Each colour's batches that hold a contact of a landing body.

 private:
  struct Node {
    uint32_t first_slot = 0, shares = 1;
    uint32_t contacts = 0;
    bool landing = false, jointed = false;
  };
  struct Edge {
    uint32_t pair, a, b;
    uint16_t bucket, point_count;
  };
  void assign_slots(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties);

  std::vector<Node> nodes_;     // For each awake body, after one for all the others.
  std::vector<uint64_t> used_;  // For each slot, a bit for each of its colours.
  std::vector<Edge> edges_;
};

}  // namespace rubble::dynamics
