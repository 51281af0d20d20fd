#include "effects/kills.hpp"

#include <algorithm>

#include "fields/region.hpp"
#include "sorted.hpp"

namespace rubble::effects {

void Kills::kill(const Moment& moment, bool moving) {
  std::vector<uint32_t>& bodies = reach_.bodies(moment, moment.fresh);
  if (!moving) std::erase_if(bodies, [&](uint32_t b) { return dynamics_.bodies.is_awake(b); });
  for (const Reach::Group& group : reach_.pieces(moment, bodies)) {
    doomed_.clear();
    for (uint32_t i = group.items.first; i < group.items.end(); ++i)
      doomed_.push_back(reach_.item(i).id);
    remove(group.body);
  }
}

void Kills::sweep(std::span<const Trap> traps) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  // The broad phase's bounds hold the whole path of a body that kept to its leash.
  movers_.clear();
  for (const Trap& trap : traps) {
    Bounds box = trap.first.bounds;
    box.add(trap.last.bounds);
    if (is_quicker_to_scan(box, bodies)) {
      movers_ = bodies.awake;
      break;
    }
    dynamics_.broad_phase().query(box, movers_);
  }
  std::erase_if(movers_, [&](uint32_t body) { return !bodies.is_awake(body); });
  dynamics_.broad_phase().find_unindexed(bodies, movers_);
  sort_and_unique(movers_);
  for (const uint32_t body : movers_)
    if (bodies.is_dynamic(body)) kill_on_path(body, traps);
}

void Kills::kill_on_path(uint32_t body, std::span<const Trap> traps) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  // Colliders are still where the step began.
  const uint32_t collider = bodies.compound[body].colliders[0];
  const dynamics::ColliderState& placed = dynamics_.colliders.state[collider];
  const Transform before{
      placed.position - placed.rotation * dynamics_.colliders.info[collider].offset,
      placed.rotation},
      after = bodies.frame(body);
  const auto is_caught = [&](Vec3 point) {
    const Vec3 from = before * point, travel = after * point - from;
    return std::ranges::any_of(traps, [&](const Trap& trap) {
      const Vec3 last = from + travel * trap.end;
      return crosses(trap.first.field.region,
                     inverse(trap.first.frame) * (from + travel * trap.start),
                     inverse(trap.last.frame) * last) &&
             allows(trap.last, last);
    });
  };

  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster) {
    if (is_caught(bodies.local_center[body])) remove(body);
    return;
  }
  const float reach = length(bodies.position[body] - before * bodies.local_center[body]) +
                      bodies.turning_radius[body];
  if (std::ranges::none_of(traps, [&](const Trap& trap) {
        const float moved =
            length(trap.last.region.pose.position - trap.first.region.pose.position);
        return may_reach(trap.last.region, bodies.position[body], reach + moved);
      }))
    return;
  const auto pieces = destructibles_.all()[cluster->destructible].asset->collection.pieces();
  doomed_.clear();
  for (const uint32_t piece : cluster->pieces)
    if (is_caught(pieces[piece].center)) doomed_.push_back(piece);
  if (!doomed_.empty()) remove(body);
}

void Kills::remove(uint32_t body) {
  if (destructibles_.cluster_of(body)) {
    destructibles_.remove_pieces(body, doomed_);
    reach_.forget();
    return;
  }
  events_.removals.push_back(ordinary_.removal_of(body));
  ordinary_.remove(body);
}

}  // namespace rubble::effects
