#include "dynamics/contact_graph.hpp"

#include <bit>
#include <utility>

namespace rubble::dynamics {
namespace {

/// At about 220 bytes each, twice this many contacts fit in a core's cache.
constexpr size_t kFewestInRegion = 768, kContactsPerSample = 12;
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
  return {node.first_slot, node.first_slot > 0 ? node.shares : 0u};
}

bool ContactGraph::has_contacts(uint32_t body, const Bodies& bodies) const {
  const Node& node = nodes_[node_of(body, bodies)];
  return node.contacts > 0 || node.shares > 1;
}

bool ContactGraph::is_jointed(uint32_t body, const Bodies& bodies) const {
  return nodes_[node_of(body, bodies)].jointed;
}

void ContactGraph::build(const Bodies& bodies, std::span<const Contact> contacts,
                         const Ties& ties) {
  regions.divide(contacts.size(), kFewestInRegion, kContactsPerSample, [&](size_t i) {
    const Contact& contact = contacts[i];  // Of its two colliders, b is the smaller.
    return bodies.position[bodies.is_awake(contact.body_b) ? contact.body_b : contact.body_a];
  });
  groups.assign(Regions::nodes_at(regions.depth()).end(), {});
  count_contacts(bodies, contacts, ties);
  assign_slots(bodies);
  assign_colors(bodies, contacts);
  lay_out_batches();
  fill_batches();
}

void ContactGraph::count_contacts(const Bodies& bodies, std::span<const Contact> contacts,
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
}

void ContactGraph::assign_slots(const Bodies& bodies) {
  slots.assign(1, kNone);
  for (const uint32_t body : bodies.awake) {
    Node& node = nodes_[node_of(body, bodies)];
    if (node.contacts == 0 && !node.jointed) continue;
    if (bodies.is_dynamic(body)) {
      node.region = regions.region_of(bodies.position[body]);
      node.shares = (std::max(node.contacts, 1u) + kMaxContactsPerSlot - 1) / kMaxContactsPerSlot;
      groups[node.region].slots.count += node.shares;
    } else {
      node.first_slot = uint32_t(slots.size());
      slots.push_back(body);
    }
  }

  uint32_t next = first_dynamic = uint32_t(slots.size());
  for (Group& group : groups) {
    group.slots.first = next;
    next += std::exchange(group.slots.count, 0);
  }
  slots.resize(next);
  shared.clear();
  for (const uint32_t body : bodies.awake) {
    Node& node = nodes_[node_of(body, bodies)];
    if (node.region == 0) continue;
    Range& taken = groups[node.region].slots;
    node.first_slot = taken.end();
    taken.count += node.shares;
    slots[node.first_slot] = body;
    if (node.shares == 1) continue;
    std::fill_n(&slots[node.first_slot], node.shares, body);
    shared.push_back({node.first_slot, node.shares});
  }
}

void ContactGraph::assign_colors(const Bodies& bodies, std::span<const Contact> contacts) {
  const auto next_slot = [](Node& node) {
    return node.shares == 1 ? node.first_slot : node.first_slot + --node.contacts % node.shares;
  };
  buckets_.assign(groups.size() * kBuckets, 0);
  renew(used_, (regions.depth() + 2) * slots.size());
  std::ranges::fill(used_, 0);
  renew(edges_, contacts.size());
  size_t count = 0;
  for (const Contact& contact : contacts) {
    Node &first = nodes_[node_of(contact.body_a, bodies)],
         &second = nodes_[node_of(contact.body_b, bodies)];
    const uint32_t a = next_slot(first), b = next_slot(second);
    const bool a_moves = first.region > 0, b_moves = second.region > 0, both = a_moves & b_moves;
    if (contact.ghost || !(a_moves | b_moves)) continue;
    const uint32_t apart = both ? first.region ^ second.region : 0;
    const uint32_t group = first.shares + second.shares > 2
                               ? kOfSharedBodies
                               : (first.region | second.region) >> std::bit_width(apart);

    // Contacts with what cannot move come last and so have the last word: nothing is pushed into
    // the ground.
    uint64_t* used = &used_[std::bit_width(group) * slots.size()];
    const uint64_t taken = used[a] | used[b];
    const int color = both ? std::countr_one(taken) : kColors - 1 - std::countl_one(taken);
    used[a] |= uint64_t(a_moves) << color;
    used[b] |= uint64_t(b_moves) << color;
    const uint32_t kind = (first.landing | second.landing) ? 0 : contact.point_count;
    const uint32_t bucket = group * kBuckets + color * kKinds + kind;
    edges_[count++] = {contact.pair, a, b, bucket, contact.point_count};
    ++buckets_[bucket];
  }
  edges_.resize(count);
}

void ContactGraph::lay_out_batches() {
  colors.clear();
  landings.clear();
  uint32_t batch = 0, *bucket = buckets_.data();
  for (Group& group : groups) {
    group = {{batch}, {uint32_t(colors.size())}, {uint32_t(landings.size())}, group.slots};
    for (uint32_t color = 0; color < kColors; ++color, bucket += kKinds) {
      if (bucket[0] > 0) landings.push_back({batch, uint32_t(padded(bucket[0]) / kMaxLanes)});
      uint32_t size = 0;
      for (uint32_t kind = 0; kind < kKinds; ++kind)
        size += std::exchange(bucket[kind], batch * kMaxLanes + size);
      if (size == 0) continue;
      colors.push_back({batch, uint32_t(padded(size) / kMaxLanes)});
      batch = colors.back().end();
    }
    group.batches.count = batch - group.batches.first;
    group.colors.count = uint32_t(colors.size()) - group.colors.first;
    group.landings.count = uint32_t(landings.size()) - group.landings.first;
  }
  renew(batches, batch);
}

void ContactGraph::fill_batches() {
  std::ranges::fill(batches, Batch{});
  for (const Edge& edge : edges_) {
    const uint32_t at = buckets_[edge.bucket]++, lane = at % kMaxLanes;
    Batch& batch = batches[at / kMaxLanes];
    batch.pairs[lane] = edge.pair;
    batch.a[lane] = edge.a;
    batch.b[lane] = edge.b;
    ++batch.size;
    batch.landing_size += edge.bucket % kKinds == 0;
    batch.point_count = std::max<uint32_t>(batch.point_count, edge.point_count);
  }
  // Unused lanes need a patch that has been written.
  for (const Range color : colors) {
    Batch& last = batches[color.end() - 1];
    std::fill(last.pairs + last.size, last.pairs + kMaxLanes, last.pairs[0]);
  }
}

}  // namespace rubble::dynamics
