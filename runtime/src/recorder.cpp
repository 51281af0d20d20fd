#include <algorithm>
#include <rubble/recorder.hpp>
#include <utility>

#include "runtime/take.hpp"

namespace rubble {

struct Recorder::State {
  const World& world;
  recording::Take take;
  double fps;
  double start = 0, last = 0;  ///< The world's times at frame 0, and at the last record().
  bool finished = false;
};

Recorder::Recorder(std::unique_ptr<State> state) : state_(std::move(state)) {}
Recorder::Recorder(Recorder&&) noexcept = default;
Recorder& Recorder::operator=(Recorder&&) noexcept = default;
Recorder::~Recorder() = default;

Result<Recorder> Recorder::create(const std::filesystem::path& path, const World& world,
                                  const RecorderOptions& options) {
  if (options.fps > 1e6) return Error{"fps must be at most a million"};
  Result<CacheWriter> writer = CacheWriter::create(
      path, {.fps = options.fps, .error = options.error, .ground = options.ground});
  if (!writer) return writer.error();
  return Recorder(std::make_unique<State>(
      State{world, recording::Take(world, std::move(*writer), options.fps), options.fps}));
}

Result<void> Recorder::add(std::string name, DestructibleId destructible) {
  return state_->take.add(std::move(name), destructible);
}

Result<void> Recorder::add(std::string name, BodyId body, const Shape& shape) {
  return state_->take.add(std::move(name), body, shape);
}

Result<void> Recorder::record() {
  if (state_->finished) return Error{"the recording is already finished"};
  recording::Take& take = state_->take;
  const double now = state_->world.time(), step = now - std::exchange(state_->last, now);
  if (take.frame_count() == 0) {
    state_->start = now;
    return take.add_frame();
  }
  if (step == 0) return {};
  if (auto followed = take.follow_step(); !followed) return followed;
  // A frame within half a step is nearer to this one's end than to the next one's. No more than
  // half a frame, so that the cache does not run on past the world.
  const double reached =
      (now - state_->start) * state_->fps + std::min(step * state_->fps, 1.0) / 2;
  while (take.frame_count() <= reached)
    if (auto added = take.add_frame(); !added) return added;
  return {};
}

Result<void> Recorder::finish() {
  if (state_->take.frame_count() == 0)
    if (auto recorded = record(); !recorded) return recorded;
  Result<void> done = state_->take.writer().finish();
  if (done) state_->finished = true;
  return done;
}

}  // namespace rubble
