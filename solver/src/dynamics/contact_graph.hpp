// Sorts a step's contacts into groups that threads solve side by side, and each group into colours,
// within which no two share a body that can move, for SIMD lanes. So the result is one, however
// many threads and lanes there are.
#pragma once

#include <span>
#include <vector>

#include "dynamics/pairs.hpp"
#include "dynamics/regions.hpp"
#include "dynamics/ties.hpp"
#include "simd.hpp"

namespace rubble::dynamics {

/// Contacts that are solved side by side. Unused lanes join solver body 0 to itself.
struct Batch {
  uint32_t pairs[kMaxLanes];
  uint32_t a[kMaxLanes], b[kMaxLanes];  ///< Solver bodies.
  uint32_t size;
  uint32_t landing_size;  ///< How many, from the first, belong to landing bodies.
  uint32_t point_count;   ///< The most in any lane.
};

/// Each node of the Regions has a group: the contacts that lie within it, but not within one of its
/// halves (nested dissection). So the groups at one depth share no body, and nearly all of a body's
/// contacts are solved by one core.
///
/// A body with too many contacts to colour, such as a slab on gravel, is shared among several
/// solver bodies with a part of its mass each, whose velocities are averaged after every pass
/// (mass splitting: Tonge, Benevolenski and Voroshilov, 2012). Its contacts can be anywhere, so
/// they have a group of their own, which threads share colour by colour.
class ContactGraph {
 public:
  void build(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties);

  /// For an awake body. Empty if it flies: it has no contacts or joints.
  Range slots_of(uint32_t body, const Bodies& bodies) const;
  bool has_contacts(uint32_t body, const Bodies& bodies) const;
  bool is_jointed(uint32_t body, const Bodies& bodies) const;

  /// The body of each solver body. It is kNone in slot 0, which stands for all that do not move.
  std::vector<uint32_t> slots;
  uint32_t first_dynamic = 0;  ///< Slots before it are never written.
  std::vector<Range> shared;   ///< The slots of each body that has several.

  struct Group {
    Range batches;
    Range colors, landings;  ///< Among those below.
    Range slots;             ///< Of the dynamic bodies in a region.
  };
  static constexpr uint32_t kOfSharedBodies = 0;
  Regions regions;
  std::vector<Group> groups;  ///< That of shared bodies, then one for each node.
  Block<Batch> batches;
  std::vector<Range> colors;    ///< Of batches, in the order in which to solve them.
  std::vector<Range> landings;  ///< Each colour's batches that hold a contact of a landing body.

 private:
  struct Node {
    uint32_t first_slot = 0;
    uint32_t contacts = 0;
    uint32_t region = 0;  // None for what cannot be moved.
    uint32_t shares = 1;
    bool landing = false, jointed = false;
  };
  struct Edge {
    uint32_t pair, a, b;
    uint32_t bucket : 28, point_count : 4;
  };
  void count_contacts(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties);
  void assign_slots(const Bodies& bodies);
  void assign_colors(const Bodies& bodies, std::span<const Contact> contacts);
  void lay_out_batches();
  void fill_batches();

  std::vector<Node> nodes_;  // For each awake body, after one for all the others.
  // For shared bodies and then for each depth: for each slot, a bit for each of its colours there.
  Block<uint64_t> used_;
  Block<Edge> edges_;
  std::vector<uint32_t> buckets_;  // How many edges each has, and then where the next goes.
};

}  // namespace rubble::dynamics
