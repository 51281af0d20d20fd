// Events and queries.
#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

rubble_event c_api::c_event(const BreakEvent& event) {
  auto all = convert<rubble_event>(
      event, MEMBERS(m.bond, m.position, m.normal, m.area, m.cause, m.size, m.velocity, m.tag));
  all.what.destructible = c(event.destructible);
  return all;
}

namespace {

rubble_event c_event(const RemovalEvent& event) {
  auto all = convert<rubble_event>(event, MEMBERS(m.what, m.size, m.velocity, m.tag));
  all.position = c(event.pose.position);
  all.rotation = c(event.pose.rotation);
  return all;
}

rubble_event c_event(const ContactEvent& event) {
  auto all = convert<rubble_event>(event, MEMBERS(m.position, m.normal, m.impulse, m.speed));
  all.what = c(event.a);
  all.other = c(event.b);
  return all;
}

rubble_event c_event(const OverlapEvent& event) {
  return {.what = c(event.what), .other = {.body = c(event.sensor)}, .began = event.began};
}

rubble_event c_event(const JointBreakEvent& event) {
  return {.joint = c(event.joint), .position = c(event.position)};
}

rubble_event c_event(const DebrisEvent& event) {
  return convert<rubble_event>(event, MEMBERS(m.what, m.position, m.size, m.velocity, m.tag));
}

rubble_event c_event(const CutEvent& event) {
  return {.what = {.destructible = c(event.destructible), .piece = event.piece},
          .tag = event.tag,
          .pieces = {event.first, event.count}};
}

template <class Visit>
auto with_list(const Events& events, uint32_t kind, const Visit& visit) {
  switch (kind) {
    case RUBBLE_EVENT_BREAK: return visit(events.breaks);
    case RUBBLE_EVENT_REMOVAL: return visit(events.removals);
    case RUBBLE_EVENT_CONTACT: return visit(events.contacts);
    case RUBBLE_EVENT_OVERLAP: return visit(events.overlaps);
    case RUBBLE_EVENT_JOINT_BREAK: return visit(events.joint_breaks);
    case RUBBLE_EVENT_COLLISION: return visit(events.collisions);
    case RUBBLE_EVENT_TRAIL: return visit(events.trails);
    case RUBBLE_EVENT_SLEEP: return visit(events.sleeps);
    case RUBBLE_EVENT_CUT: return visit(events.cuts);
    default: refuse("the kind of event", "is unknown");
  }
}

constexpr auto kFilter = MEMBERS(m.layers, m.ignore, m.sensors);

}  // namespace

DEFAULTS(rubble_query_filter) { return convert<rubble_query_filter>(QueryFilter{}, kFilter); }

namespace {

QueryFilter filter_of(const rubble_query_filter* filter) {
  return convert<QueryFilter>(READ(filter), kFilter);
}

Ray ray_of(const rubble_ray& ray, uint32_t max_hits) {
  return {cpp(ray.origin), cpp(ray.direction), ray.distance, max_hits};
}

template <class T, class C>
void fill(const std::vector<T>& found, C* results, size_t capacity, size_t* count) {
  if (capacity > 0) need(results, "the place for the results");
  NEED(count) = found.size();
  for (size_t i = 0; i < std::min(found.size(), capacity); ++i) results[i] = c(found[i]);
}

}  // namespace

rubble_error* rubble_world_event_count(const rubble_world* world, uint32_t kind, size_t* count) {
  return guard([&] {
    NEED(count) = with_list(ASK(events()), kind, [](auto& list) { return list.size(); });
  });
}

rubble_error* rubble_world_event(const rubble_world* world, uint32_t kind, size_t index,
                                 rubble_event* event) {
  return guard([&] {
    const auto pick = [&](auto& list) { return c_event(row(list, index, "the event")); };
    WRITE(event, with_list(ASK(events()), kind, pick));
  });
}

rubble_error* rubble_world_cast_ray(const rubble_world* world, rubble_ray ray,
                                    const rubble_query_filter* filter, rubble_hit* hits,
                                    uint32_t capacity, size_t* count) {
  return guard([&] {
    fill(must(ASK(cast_ray(ray_of(ray, capacity), filter_of(filter)))), hits, capacity, count);
  });
}

rubble_error* rubble_world_sweep(const rubble_world* world, const rubble_shape* shape,
                                 rubble_quat rotation, rubble_ray ray,
                                 const rubble_query_filter* filter, rubble_hit* hits,
                                 uint32_t capacity, size_t* count) {
  return guard([&] {
    fill(must(ASK(sweep(NEED(shape).it, cpp(rotation), ray_of(ray, capacity), filter_of(filter)))),
         hits, capacity, count);
  });
}

rubble_error* rubble_world_overlap(const rubble_world* world, const rubble_shape* shape,
                                   rubble_transform pose, const rubble_query_filter* filter,
                                   rubble_body_or_piece* found, size_t capacity, size_t* count) {
  return guard([&] {
    fill(must(ASK(overlap(NEED(shape).it, cpp(pose), filter_of(filter)))), found, capacity, count);
  });
}
