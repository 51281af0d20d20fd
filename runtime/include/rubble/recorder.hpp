// Records a live world as a cache.
#pragma once

#include <filesystem>
#include <memory>
#include <rubble/result.hpp>
#include <rubble/world.hpp>
#include <string>

namespace rubble {

struct RecorderOptions {
  double fps = 60;
  float error = 0.001f;  ///< m; see CacheContents.
  bool ground = false;   ///< Whether a viewer should draw a plane at y = 0.
};

/// Streams to disk. The file appears at finish(); without that, nothing is left behind.
class Recorder {
 public:
  /// The world must outlive the recorder, and not be moved.
  static Result<Recorder> create(const std::filesystem::path& path, const World& world,
                                 const RecorderOptions& options = {});
  Recorder(Recorder&&) noexcept;
  Recorder& operator=(Recorder&&) noexcept;
  ~Recorder();

  // Each is recorded from the next frame on, until it leaves the world.
  Result<void> add(std::string name, DestructibleId destructible);
  /// `shape` is what will be drawn for it, and what will collide in a Playback.
  Result<void> add(std::string name, BodyId body, const Shape& shape);

  /// Call it once for frame 0, and then after every step. Each frame shows the world at the end of
  /// the first step to come near its time, with the events since the frame before.
  Result<void> record();
  Result<void> finish();

 private:
  struct State;
  explicit Recorder(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace rubble
