#include <algorithm>
#include <cmath>
#include <optional>
#include <rubble/player.hpp>
#include <utility>

#include "motion/blend.hpp"

namespace rubble {
namespace {

/// Of a frame. Time is a sum of rounded steps, and one that is this near to a frame is at it.
constexpr double kSlack = 1e-4;

/// A body counts for nothing beside a piece.
std::vector<float> weights_of(const CacheContents& contents) {
  std::vector<float> weights;
  for (const CacheContents::Destructible& destructible : contents.destructibles)
    for (const Piece& piece : destructible.collection.pieces()) weights.push_back(piece.volume);
  weights.resize(contents.track_count(), std::numeric_limits<float>::min());
  return weights;
}

}  // namespace

struct Player::State {
  Cache cache;
  std::vector<float> weights = weights_of(cache.contents());
  double time = 0;
  CacheFrame frame{};
  std::vector<CacheEvent> events{};
  std::optional<motion::Blend> blend{};
  uint32_t blend_start = 0;

  double duration() const { return (cache.frame_count() - 1) / cache.contents().fps; }

  double in_frames(double seconds) const {
    const double exact = seconds * cache.contents().fps, nearest = std::round(exact);
    return std::abs(exact - nearest) <= kSlack ? nearest : exact;
  }

  /// How many frames have had their events by then. The first has its own as play begins.
  uint32_t frames_passed(double seconds) const {
    return seconds > 0 ? uint32_t(in_frames(seconds)) + 1 : 0;
  }

  Result<CacheFrame> read(uint32_t index) const {
    if (blend && index == blend_start) return blend->from();
    if (blend && index == blend_start + 1) return blend->to();
    return cache.frame(index);
  }

  Result<void> show(double frames) {
    const auto index = uint32_t(frames);
    if (frames == index) {
      Result<CacheFrame> whole = read(index);
      if (!whole) return whole.error();
      frame = std::move(*whole);
      return {};
    }
    if (!blend || blend_start != index) {
      Result<CacheFrame> from = read(index), to = read(index + 1);
      if (!from || !to) return (from ? to : from).error();
      blend.emplace(std::move(*from), std::move(*to), weights);
      blend_start = index;
    }
    blend->at(float(frames - index), frame);
    return {};
  }

  Result<void> move_to(double target, bool fires) {
    if (std::isnan(target)) return Error{"the time is not a number"};
    target = std::clamp(target, 0.0, duration());
    const uint32_t before = frames_passed(time), after = frames_passed(target);
    Result<std::vector<CacheEvent>> passed = std::vector<CacheEvent>();
    if (const uint32_t first = std::min(before, after); fires && before != after)
      passed = cache.events({first, std::max(before, after) - first});
    if (!passed) return passed.error();
    if (auto shown = show(in_frames(target)); !shown) return shown;
    events = std::move(*passed);
    if (after < before) std::reverse(events.begin(), events.end());
    time = target;
    return {};
  }
};

Player::Player(std::unique_ptr<State> state) : state_(std::move(state)) {}
Player::Player(Player&&) noexcept = default;
Player& Player::operator=(Player&&) noexcept = default;
Player::~Player() = default;

Result<Player> Player::create(const Cache& cache) {
  auto state = std::make_unique<State>(State{cache});
  if (const auto shown = state->show(0); !shown) return shown.error();
  return Player(std::move(state));
}

double Player::time() const { return state_->time; }

double Player::duration() const { return state_->duration(); }

Result<void> Player::advance(double seconds) { return state_->move_to(time() + seconds, true); }

Result<void> Player::seek(double time) { return state_->move_to(time, false); }

const CacheFrame& Player::frame() const { return state_->frame; }

std::span<const CacheEvent> Player::events() const { return state_->events; }

}  // namespace rubble
