#include "dust_log.hpp"

#include <algorithm>

#include "runtime/dust.hpp"

namespace rubble::baking {
namespace {

constexpr double kTrailPause = 0.099;  // s; short of a tenth, so that rounding skips no step.

/// In the order in which they came.
template <class Event>
std::vector<const Event*> largest(const std::vector<Event>& events, size_t most) {
  std::vector<const Event*> chosen(events.size());
  for (size_t i = 0; i < events.size(); ++i) chosen[i] = &events[i];
  std::stable_sort(chosen.begin(), chosen.end(),
                   [](const Event* a, const Event* b) { return a->size > b->size; });
  chosen.resize(std::min(most, chosen.size()));
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace

void DustLog::add(const World& world, double time, size_t most) {
  const Events& events = world.events();
  const size_t counts[kTypes] = {events.breaks.size(),   events.collisions.size(),
                                 events.trails.size(),   events.sleeps.size(),
                                 events.removals.size(), events.cuts.size()};
  for (size_t type = 0; type < kTypes; ++type) counts_[type] += counts[type];

  const auto add_all = [&](Type type, const std::vector<DebrisEvent>& list) {
    for (const DebrisEvent* event : largest(list, most)) entries_.push_back({type, time, *event});
  };
  for (const BreakEvent* event : largest(events.breaks, most))
    entries_.push_back({Type::Break, time, recording::dust_of(world, *event), *event});
  add_all(Type::Collision, events.collisions);
  if (time >= next_trails_ && !events.trails.empty()) {
    add_all(Type::Trail, events.trails);
    next_trails_ = time + kTrailPause;
  }
  add_all(Type::Sleep, events.sleeps);
  for (const RemovalEvent* event : largest(events.removals, most))
    entries_.push_back({Type::Removal, time, recording::dust_of(*event)});
  for (const CutEvent& cut : events.cuts)
    entries_.push_back(
        {Type::Cut, time, recording::dust_of(world, cut), {}, {cut.first, cut.count}});
}

}  // namespace rubble::baking
