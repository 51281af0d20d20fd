// Caches, and what records and plays them.
#include <rubble/playback.hpp>
#include <rubble/player.hpp>
#include <rubble/recorder.hpp>

#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

struct rubble_cache {
  Cache it;
};
struct rubble_player {
  Player it;
};
struct rubble_recorder : InWorld<Recorder> {};
struct rubble_playback : InWorld<Playback> {};

namespace {

constexpr auto kRecorder = MEMBERS(m.fps, m.error, m.ground);
constexpr auto kPlayback =
    MEMBERS(m.pose, m.time, m.speed, m.start_after, m.start_on_hit, m.filter, m.bodies);

template <class Playing>
rubble_frame c_frame(const Playing& playing, bool has_started) {
  const CacheFrame& frame = playing.frame();
  return {.time = playing.time(),
          .duration = playing.duration(),
          .track_count = frame.transforms.size(),
          .transforms = c(frame.transforms.data()),
          .scales = frame.scales.data(),
          .event_count = playing.events().size(),
          .has_started = has_started};
}

uint32_t c_kind(CacheEvent::Kind kind) {
  switch (kind) {
    case CacheEvent::Kind::Break: break;
    case CacheEvent::Kind::Collision: return RUBBLE_EVENT_COLLISION;
    case CacheEvent::Kind::Sleep: return RUBBLE_EVENT_SLEEP;
    case CacheEvent::Kind::Removal: return RUBBLE_EVENT_REMOVAL;
    case CacheEvent::Kind::Cut: return RUBBLE_EVENT_CUT;
    case CacheEvent::Kind::JointBreak: return RUBBLE_EVENT_JOINT_BREAK;
  }
  return RUBBLE_EVENT_BREAK;
}

rubble_cache_event c_event(std::span<const CacheEvent> events, size_t index) {
  const CacheEvent& event = row(events, index, "the event");
  auto all = convert<rubble_cache_event>(event, MEMBERS(m.frame, m.track, m.bond, m.tag, m.position,
                                                        m.normal, m.velocity, m.area, m.size));
  all.kind = c_kind(event.kind);
  all.cause = uint32_t(event.cause);
  return all;
}

}  // namespace

DEFAULTS(rubble_recorder_options) {
  return convert<rubble_recorder_options>(RecorderOptions{}, kRecorder);
}
DEFAULTS(rubble_playback_options) {
  return convert<rubble_playback_options>(PlaybackOptions{}, kPlayback);
}

rubble_error* rubble_cache_load(const char* path, rubble_cache** cache) {
  return create(cache, [&] { return must(load_cache(path_of(path))); });
}

void rubble_cache_free(rubble_cache* cache) { delete cache; }

rubble_error* rubble_cache_describe(const rubble_cache* cache, rubble_cache_info* info) {
  return guard([&] {
    const CacheContents& contents = NEED(cache).it.contents();
    WRITE(info, {.fps = contents.fps,
                 .frame_count = cache->it.frame_count(),
                 .destructible_count = uint32_t(contents.destructibles.size()),
                 .body_count = uint32_t(contents.bodies.size()),
                 .track_count = uint32_t(contents.track_count())});
  });
}

rubble_error* rubble_cache_destructible(const rubble_cache* cache, uint32_t index,
                                        const char** name, rubble_collection** collection) {
  return create(collection, [&] {
    const auto& found = row(NEED(cache).it.contents().destructibles, index, "the destructible");
    offer(name, found.name.c_str());
    return found.collection;
  });
}

rubble_error* rubble_cache_body(const rubble_cache* cache, uint32_t index, const char** name,
                                rubble_shape** shape) {
  return create(shape, [&] {
    const auto& found = row(NEED(cache).it.contents().bodies, index, "the body");
    offer(name, found.name.c_str());
    return found.shape;
  });
}

rubble_error* rubble_recorder_create(const char* path, const rubble_world* world,
                                     const rubble_recorder_options* options,
                                     rubble_recorder** recorder) {
  return create(recorder, [&]() -> InWorld<Recorder> {
    const auto wanted = convert<RecorderOptions>(READ(options), kRecorder);
    return {direct(world), must(Recorder::create(path_of(path), *world->it, wanted))};
  });
}

void rubble_recorder_free(rubble_recorder* recorder) { delete recorder; }

rubble_error* rubble_recorder_add_destructible(rubble_recorder* recorder, const char* name,
                                               rubble_destructible_id destructible) {
  return guard([&] { must(NEED(recorder).it.add(&NEED(name), cpp(destructible))); });
}

rubble_error* rubble_recorder_add_body(rubble_recorder* recorder, const char* name,
                                       rubble_body_id body, const rubble_shape* shape) {
  return guard([&] { must(NEED(recorder).it.add(&NEED(name), cpp(body), NEED(shape).it)); });
}

rubble_error* rubble_recorder_record(rubble_recorder* recorder) {
  return guard([&] { must(NEED(recorder).it.record()); });
}

rubble_error* rubble_recorder_finish(rubble_recorder* recorder) {
  return guard([&] { must(NEED(recorder).it.finish()); });
}

rubble_error* rubble_player_create(const rubble_cache* cache, rubble_player** player) {
  return create(player, [&] { return must(Player::create(NEED(cache).it)); });
}

void rubble_player_free(rubble_player* player) { delete player; }

rubble_error* rubble_player_advance(rubble_player* player, double seconds) {
  return guard([&] { must(NEED(player).it.advance(seconds)); });
}

rubble_error* rubble_player_seek(rubble_player* player, double time) {
  return guard([&] { must(NEED(player).it.seek(time)); });
}

rubble_error* rubble_player_frame(const rubble_player* player, rubble_frame* frame) {
  return guard([&] { WRITE(frame, c_frame(NEED(player).it, true)); });
}

rubble_error* rubble_player_event(const rubble_player* player, size_t index,
                                  rubble_cache_event* event) {
  return guard([&] { WRITE(event, c_event(NEED(player).it.events(), index)); });
}

rubble_error* rubble_playback_create(rubble_world* world, const rubble_cache* cache,
                                     const rubble_playback_options* options,
                                     rubble_playback** playback) {
  return create(playback, [&]() -> InWorld<Playback> {
    const auto given = READ(options);
    auto wanted = convert<PlaybackOptions>(given, kPlayback);
    wanted.material = material_of(given.material);
    return {direct(world), must(Playback::create(*world->it, NEED(cache).it, wanted))};
  });
}

void rubble_playback_free(rubble_playback* playback) { delete playback; }

rubble_error* rubble_playback_advance(rubble_playback* playback, float dt) {
  return guard([&] { must(NEED(playback).it.advance(dt)); });
}

rubble_error* rubble_playback_seek(rubble_playback* playback, double time) {
  return guard([&] { must(NEED(playback).it.seek(time)); });
}

rubble_error* rubble_playback_set_speed(rubble_playback* playback, double speed) {
  return guard([&] { must(NEED(playback).it.set_speed(speed)); });
}

rubble_error* rubble_playback_shift_origin(rubble_playback* playback, rubble_vec3 origin) {
  return guard([&] {
    if (!is_finite(cpp(origin))) refuse("origin", "is not finite");
    NEED(playback).it.shift_origin(cpp(origin));
  });
}

rubble_error* rubble_playback_frame(const rubble_playback* playback, rubble_frame* frame) {
  return guard([&] {
    const Playback& it = NEED(playback).it;
    WRITE(frame, c_frame(it, it.has_started()));
  });
}

rubble_error* rubble_playback_event(const rubble_playback* playback, size_t index,
                                    rubble_cache_event* event) {
  return guard([&] { WRITE(event, c_event(NEED(playback).it.events(), index)); });
}

rubble_error* rubble_playback_track_of(const rubble_playback* playback, rubble_body_id body,
                                       uint32_t* track) {
  return guard([&] { NEED(track) = NEED(playback).it.track_of(cpp(body)).value_or(UINT32_MAX); });
}

rubble_error* rubble_playback_hand_over_destructible(rubble_playback* playback, uint32_t index,
                                                     const rubble_destructible_options* options,
                                                     rubble_destructible_id* destructible) {
  return guard([&] {
    offer(destructible,
          must(NEED(playback).it.hand_over_destructible(index, destructible_of(options))));
  });
}

rubble_error* rubble_playback_hand_over_body(rubble_playback* playback, uint32_t index,
                                             const rubble_body_options* options,
                                             rubble_body_id* body) {
  return guard(
      [&] { offer(body, must(NEED(playback).it.hand_over_body(index, body_of(options)))); });
}
