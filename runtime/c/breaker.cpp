#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

struct rubble_breaker {
  Breaker it;
  Breaker::Changes last{};
};

namespace {

constexpr auto kHostBody = MEMBERS(m.mass, m.friction, m.movement);
constexpr auto kBlow = MEMBERS(m.target, m.striking_cluster, m.within);
constexpr auto kLoad = MEMBERS(m.piece, m.point, m.force, m.torque, m.support);

}  // namespace

DEFAULTS(rubble_breaker_options) { return {.gravity = c(BreakerOptions{}.gravity)}; }
DEFAULTS(rubble_host_body) { return convert<rubble_host_body>(Breaker::Body{}, kHostBody); }
DEFAULTS(rubble_blow) { return convert<rubble_blow>(Breaker::Blow{}, kBlow); }
DEFAULTS(rubble_load) { return convert<rubble_load>(Breaker::Load{}, kLoad); }

namespace {

Breaker::Body host_body_of(const rubble_host_body& given) {
  auto body = convert<Breaker::Body>(given, kHostBody);
  body.shape = need(given.shape, "a host body's shape").it;
  return body;
}

/// Makes a change, but only if the caller can be told of it.
template <class Change>
rubble_error* change(rubble_breaker* breaker, rubble_changes* changes, const Change& make) {
  return guard([&] {
    WRITE(changes, {});
    const Breaker::Changes& last = breaker->last = must(make(NEED(breaker).it));
    const Breaker::Rebound rebound = last.rebound.value_or(Breaker::Rebound{});
    WRITE(changes, {.removed = c(last.removed.data()),
                    .removed_count = last.removed.size(),
                    .created_count = last.created.size(),
                    .break_count = last.breaks.size(),
                    .rebound = c(rebound.movement),
                    .has_rebound = last.rebound.has_value(),
                    .passes = rebound.passes});
  });
}

}  // namespace

rubble_error* rubble_breaker_create(const rubble_breaker_options* options,
                                    rubble_breaker** breaker) {
  return create(breaker, [&] { return must(Breaker::create({cpp(READ(options).gravity)})); });
}

void rubble_breaker_free(rubble_breaker* breaker) { delete breaker; }

rubble_error* rubble_breaker_add(rubble_breaker* breaker, const rubble_collection* collection,
                                 const rubble_destructible_options* options,
                                 const uint32_t* anchored, size_t count, rubble_changes* changes) {
  return change(breaker, changes, [&](Breaker& it) {
    return it.add(NEED(collection).it, destructible_of(options), SPAN(anchored, count));
  });
}

rubble_error* rubble_breaker_release(rubble_breaker* breaker, rubble_destructible_id destructible,
                                     const uint32_t* pieces, size_t count,
                                     rubble_changes* changes) {
  return change(breaker, changes,
                [&](Breaker& it) { return it.release(cpp(destructible), SPAN(pieces, count)); });
}

rubble_error* rubble_breaker_remove(rubble_breaker* breaker, rubble_cluster_id cluster) {
  return guard([&] { must(NEED(breaker).it.remove(cpp(cluster))); });
}

rubble_error* rubble_breaker_set_movement(rubble_breaker* breaker, rubble_cluster_id cluster,
                                          rubble_movement movement) {
  return guard([&] { must(NEED(breaker).it.set_movement(cpp(cluster), cpp(movement))); });
}

rubble_error* rubble_breaker_strike(rubble_breaker* breaker, const rubble_blow* blow,
                                    rubble_changes* changes) {
  return change(breaker, changes, [&](Breaker& it) {
    const auto given = READ(blow);
    auto wanted = convert<Breaker::Blow>(given, kBlow);
    if (!wanted.striking_cluster) wanted.striker = host_body_of(READ(given.striker));
    for (const rubble_host_body& support :
         read_all(given.supports, given.support_count, "supports"))
      wanted.supports.push_back(host_body_of(support));
    return it.strike(wanted);
  });
}

rubble_error* rubble_breaker_set_loads(rubble_breaker* breaker, rubble_cluster_id cluster,
                                       const rubble_load* loads, size_t count) {
  return guard([&] {
    std::vector<Breaker::Load> wanted;
    for (const rubble_load& load : read_all(loads, count, "loads"))
      wanted.push_back(convert<Breaker::Load>(load, kLoad));
    must(NEED(breaker).it.set_loads(cpp(cluster), wanted));
  });
}

rubble_error* rubble_breaker_step(rubble_breaker* breaker, float dt, rubble_changes* changes) {
  return change(breaker, changes, [&](Breaker& it) { return it.step(dt); });
}

rubble_error* rubble_breaker_bond(const rubble_breaker* breaker,
                                  rubble_destructible_id destructible, uint32_t bond,
                                  rubble_bond_state* state) {
  return guard(
      [&] { WRITE(state, c_state(must(NEED(breaker).it.bond(cpp(destructible), bond)))); });
}

rubble_error* rubble_breaker_created(const rubble_breaker* breaker, size_t index,
                                     rubble_cluster* cluster) {
  return guard([&] {
    const Breaker::Cluster& made = row(NEED(breaker).last.created, index, "the cluster");
    auto all = convert<rubble_cluster>(made, MEMBERS(m.id, m.leaving, m.destructible, m.center,
                                                     m.mass, m.inertia, m.movement, m.fixed));
    lend(made.pieces, &all.pieces, &all.piece_count);
    all.hull_count = made.hulls.size();
    WRITE(cluster, all);
  });
}

rubble_error* rubble_breaker_hull(const rubble_breaker* breaker, size_t cluster, size_t hull,
                                  uint32_t* piece, const rubble_vec3** points, size_t* count) {
  return guard([&] {
    const Breaker::Hull& found =
        row(row(NEED(breaker).last.created, cluster, "the cluster").hulls, hull, "the hull");
    offer(piece, found.piece);
    lend(found.points, points, count);
  });
}

rubble_error* rubble_breaker_break(const rubble_breaker* breaker, size_t index,
                                   rubble_event* event) {
  return guard(
      [&] { WRITE(event, c_api::c_event(row(NEED(breaker).last.breaks, index, "the break"))); });
}
