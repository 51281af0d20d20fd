#include "dynamics/contact_graph.hpp"

#include <array>
#include <bit>
#include <utility>

namespace rubble::dynamics {
namespace {

constexpr uint32_t kColors = 64;
/// With at most this many contacts on each end, a contact always finds a free colour.
constexpr uint32_t kMaxContactsPerSlot = 24;
static_assert(2 * kMaxContactsPerSlot <= kColors);
/// A colour's contacts go in order: those of landing bodies, then the rest by how many points they
/// have, as a batch costs its most.
constexpr uint32_t kKinds = 1 + collision::kMaxContactPoints;
constexpr uint32_t kBuckets = kColors * kKinds;

/// The index in nodes_; kNone wraps round to 0.
uint32_t node_of(uint32_t body, const Bodies& bodies) { return bodies.awake_slot[body] + 1; }

}  // namespace

Range ContactGraph::slots_of(uint32_t body, const Bodies& bodies) const {
  const Node& node = nodes_[node_of(body, bodies)];
  return {node.first_slot, node.shares};
}

bool ContactGraph::has_contacts(uint32_t body, const Bodies& bodies) const {
  const Node& node = nodes_[node_of(body, bodies)];
  return node.contacts > 0 || node.shares > 1;
}

void ContactGraph::assign_slots(const Bodies& bodies, std::span<const Contact> contacts,
                                const Ties& ties) {
  nodes_.assign(bodies.awake.size() + 1, {});
  for (const Contact& contact : contacts) {
    for (const uint32_t body : {contact.body_a, contact.body_b}) {
      Node& node = nodes_[node_of(body, bodies)];
      ++node.contacts;
      if (contact.landing && !contact.ghost && bodies.is_dynamic(body)) node.landing = true;
    }
  }
  for (const Ties::Tie& tie : ties.all)
    for (const uint32_t body : {tie.a, tie.b})
      if (body != kNone && bodies.is_dynamic(body)) nodes_[node_of(body, bodies)].jointed = true;

  slots.assign(1, {kNone, 1});
  shared.clear();
  flying.clear();
  for (const bool dynamic : {false, true}) {
    first_dynamic = uint32_t(slots.size());
    for (const uint32_t body : bodies.awake) {
      if (bodies.is_dynamic(body) != dynamic) continue;
      Node& node = nodes_[node_of(body, bodies)];
      if (node.contacts == 0 && !node.jointed) {
        flying.push_back(body);
        continue;
      }
      node.first_slot = uint32_t(slots.size());
      if (dynamic && node.contacts > kMaxContactsPerSlot) {
        node.shares = (node.contacts + kMaxContactsPerSlot - 1) / kMaxContactsPerSlot;
        shared.push_back({node.first_slot, node.shares});
      }
      for (uint32_t share = 0; share < node.shares; ++share)
        slots.push_back({body, node.shares, node.jointed});
    }
  }
}

void ContactGraph::build(const Bodies& bodies, std::span<const Contact> contacts,
                         const Ties& ties) {
  assign_slots(bodies, contacts, ties);
  const auto next_slot = [&](uint32_t body) {
    Node& node = nodes_[node_of(body, bodies)];
    return node.shares == 1 ? node.first_slot : node.first_slot + --node.contacts % node.shares;
  };

  std::array<uint32_t, kBuckets> counts{};
  used_.assign(slots.size(), 0);
  edges_.clear();
  for (const Contact& contact : contacts) {
    const uint32_t a = next_slot(contact.body_a), b = next_slot(contact.body_b);
    const bool a_moves = a >= first_dynamic, b_moves = b >= first_dynamic;
    if (contact.ghost || !(a_moves || b_moves)) continue;
    // Contacts with what cannot move come last and so have the last word: nothing is pushed into
    // the ground.
    const uint64_t used = used_[a] | used_[b];
    const int color =
        a_moves && b_moves ? std::countr_one(used) : kColors - 1 - std::countl_one(used);
    used_[a] |= uint64_t(a_moves) << color;
    used_[b] |= uint64_t(b_moves) << color;
    const bool landing = nodes_[node_of(contact.body_a, bodies)].landing ||
                         nodes_[node_of(contact.body_b, bodies)].landing;
    edges_.push_back({contact.pair, a, b,
                      uint16_t(color * kKinds + (landing ? 0 : contact.point_count)),
                      contact.point_count});
    ++counts[edges_.back().bucket];
  }

  colors.clear();
  landings.clear();
  uint32_t place = 0;
  for (uint32_t color = 0; color < kColors; ++color) {
    const uint32_t first = place;
    if (const auto count = uint32_t(padded(counts[color * kKinds])))
      landings.push_back({first / kMaxLanes, count / kMaxLanes});
    for (uint32_t kind = 0; kind < kKinds; ++kind)
      place += std::exchange(counts[color * kKinds + kind], place);
    place = uint32_t(padded(place));
    if (place > first) colors.push_back({first / kMaxLanes, (place - first) / kMaxLanes});
  }

  batches.assign(place / kMaxLanes, {});
  for (const Edge& edge : edges_) {
    const uint32_t at = counts[edge.bucket]++, lane = at % kMaxLanes;
    Batch& batch = batches[at / kMaxLanes];
    batch.pairs[lane] = edge.pair;
    batch.a[lane] = edge.a;
    batch.b[lane] = edge.b;
    ++batch.size;
    batch.point_count = std::max<uint32_t>(batch.point_count, edge.point_count);
  }
}

}  // namespace rubble::dynamics
