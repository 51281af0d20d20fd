#include <algorithm>
#include <cmath>
#include <rubble/playback.hpp>
#include <rubble/player.hpp>
#include <string>
#include <utility>

#include "core/limits.hpp"
#include "moment.hpp"
#include "stand_ins.hpp"

namespace rubble {
namespace {

using Way = playing::StandIns::Way;

Result<void> validate_speed(double speed) {
  if (!std::isfinite(speed)) return Error{"the speed must be finite"};
  return {};
}

Result<void> validate(const PlaybackOptions& options) {
  if (!in_range(options.pose.position) || !is_rotation(options.pose.rotation))
    return Error{"the pose must be finite and under 1e9, and its rotation not zero"};
  if (!(options.start_after >= 0)) return Error{"start_after must be zero or more"};
  if (!(options.start_on_hit >= 0)) return Error{"start_on_hit must be zero or more"};
  if (auto valid = validate_speed(options.speed); !valid) return valid;
  return validate(options.material);
}

Error no_such(const std::string& what, uint32_t index, size_t count) {
  return {"no " + what + " " + std::to_string(index) + ": the cache has " + std::to_string(count)};
}

Error not_there(const std::string& name) {
  return {'"' + name + "\" is not in the playback at this time, or has been handed over"};
}

}  // namespace

struct Playback::State {
  State(World& world, Cache cache, Player player, const PlaybackOptions& options)
      : world(world), cache(std::move(cache)), player(std::move(player)), options(options) {}

  World& world;
  Cache cache;
  Player player;
  PlaybackOptions options;
  playing::StandIns stand_ins{world,
                              cache.contents(),
                              {.motion = Motion::Kinematic,
                               .material = options.material,
                               .filter = options.filter,
                               .contact_events = options.start_on_hit < kNever}};
  double wait = options.start_after;  ///< s that are left; zero once it has started.
  CacheFrame frame{};
  std::vector<CacheEvent> events{};

  uint32_t first_body() const {
    return uint32_t(cache.contents().track_count() - cache.contents().bodies.size());
  }

  bool was_hit() const {
    return std::ranges::any_of(world.events().contacts, [&](const ContactEvent& contact) {
      return contact.speed >= options.start_on_hit &&
             (stand_ins.track_of(contact.a.body) || stand_ins.track_of(contact.b.body));
    });
  }

  Result<void> show(Way way) {
    frame = player.frame();
    for (Transform& transform : frame.transforms) transform = options.pose * transform;
    Result<void> followed = stand_ins.follow(frame, way);
    for (uint32_t track = 0; track < frame.scales.size(); ++track)
      if (stand_ins.is_dismissed(track)) frame.scales[track] = 0;
    return followed;
  }

  void take_events() {
    for (CacheEvent event : player.events()) {
      if (event.track != CacheEvent::kNone && stand_ins.is_dismissed(event.track)) continue;
      event.position = options.pose * event.position;
      event.velocity = options.pose.rotation * event.velocity;
      event.normal = options.pose.rotation * event.normal;
      events.push_back(event);
    }
  }

  Result<playing::Moment> moment() const {
    const auto nearest = uint32_t(std::round(player.time() * cache.contents().fps));
    return playing::Moment::read(cache, nearest, options.pose);
  }

  bool is_gone(uint32_t track) const {
    return stand_ins.is_dismissed(track) || stand_ins.is_killed(track);
  }

  void dismiss(Range tracks) {
    for (uint32_t track = tracks.first; track < tracks.end(); ++track) {
      stand_ins.dismiss(track);
      frame.scales[track] = 0;
    }
  }
};

Playback::Playback(std::unique_ptr<State> state) : state_(std::move(state)) {}
Playback::Playback(Playback&&) noexcept = default;
Playback& Playback::operator=(Playback&&) noexcept = default;
Playback::~Playback() = default;

Result<Playback> Playback::create(World& world, const Cache& cache,
                                  const PlaybackOptions& options) {
  if (auto valid = validate(options); !valid) return valid.error();
  Result<Player> player = Player::create(cache);
  if (!player) return player.error();
  Playback playback(std::make_unique<State>(world, cache, std::move(*player), options));
  State& state = *playback.state_;
  state.options.pose.rotation = normalized(options.pose.rotation);
  for (uint32_t body = 0; !options.bodies && body < cache.contents().bodies.size(); ++body)
    state.stand_ins.dismiss(state.first_body() + body);
  if (auto shown = playback.seek(options.time); !shown) return shown.error();
  return playback;
}

Result<void> Playback::advance(float dt) {
  if (!(dt >= 0 && std::isfinite(dt))) return Error{"dt must be finite and not negative"};
  State& state = *state_;
  state.events.clear();
  if (state.wait > 0 && state.was_hit()) state.wait = 0;
  const double waited = std::min(state.wait, double(dt));
  state.wait -= waited;
  const double seconds = (dt - waited) * state.options.speed;
  if (std::clamp(time() + seconds, 0.0, duration()) == time()) return {};
  if (auto played = state.player.advance(seconds); !played) return played;
  state.take_events();
  return state.show(Way::Travel);
}

Result<void> Playback::seek(double time) {
  if (auto found = state_->player.seek(time); !found) return found;
  state_->events.clear();
  return state_->show(Way::Jump);
}

Result<void> Playback::set_speed(double speed) {
  if (auto valid = validate_speed(speed); !valid) return valid;
  state_->options.speed = speed;
  state_->wait = 0;
  return {};
}

void Playback::shift_origin(Vec3 origin) {
  if (!in_range(origin)) return;  // As the world refuses it.
  state_->options.pose.position -= origin;
  state_->stand_ins.shift_origin(origin);
  for (Transform& transform : state_->frame.transforms) transform.position -= origin;
}

double Playback::time() const { return state_->player.time(); }
double Playback::duration() const { return state_->player.duration(); }
bool Playback::has_started() const { return state_->wait == 0; }
const CacheFrame& Playback::frame() const { return state_->frame; }
std::span<const CacheEvent> Playback::events() const { return state_->events; }
std::optional<uint32_t> Playback::track_of(BodyId body) const {
  return state_->stand_ins.track_of(body);
}

Result<DestructibleId> Playback::hand_over_destructible(uint32_t index,
                                                        const DestructibleOptions& options) {
  const std::vector<CacheContents::Destructible>& all = state_->cache.contents().destructibles;
  if (index >= all.size()) return no_such("destructible", index, all.size());
  Range tracks;
  for (uint32_t i = 0; i <= index; ++i)
    tracks = {tracks.end(), uint32_t(all[i].collection.pieces().size())};

  const Result<playing::Moment> moment = state_->moment();
  if (!moment) return moment.error();
  Result<DestructibleState> state = moment->destructible(index, tracks);
  if (!state) return state.error();
  for (uint32_t piece = 0; piece < tracks.count; ++piece)
    state->pieces[piece].removed |= state_->is_gone(tracks.first + piece);
  if (std::ranges::all_of(state->pieces, &PieceState::removed)) return not_there(all[index].name);

  DestructibleOptions unscaled = options;
  unscaled.scale = {1, 1, 1};
  Result<DestructibleId> id =
      state_->world.add_destructible(all[index].collection, unscaled, *state);
  if (id) state_->dismiss(tracks);
  return id;
}

Result<BodyId> Playback::hand_over_body(uint32_t index, const BodyOptions& options) {
  const std::vector<CacheContents::Body>& all = state_->cache.contents().bodies;
  if (index >= all.size()) return no_such("body", index, all.size());
  const uint32_t track = state_->first_body() + index;
  const Result<playing::Moment> moment = state_->moment();
  if (!moment) return moment.error();
  const std::optional<BodyState> state = moment->body(track, all[index].shape);
  if (!state || state_->is_gone(track)) return not_there(all[index].name);

  BodyOptions live = options;
  live.shape = all[index].shape;
  live.position = state->position;
  live.rotation = state->rotation;
  live.velocity = state->velocity;
  live.angular_velocity = state->angular_velocity;
  Result<BodyId> id = state_->world.add_body(live);
  if (id) state_->dismiss({track, 1});
  return id;
}

}  // namespace rubble
