// Carries one world's jobs to wherever they run, and their reports back.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <rubble/scene.hpp>
#include <thread>

#include "scene/physics.hpp"

namespace rubble::scene {

/// Jobs run in order, one at a time, and are counted from the first. The lock is only ever held to
/// pass a message. The game's thread makes all the calls.
class Lane {
 public:
  static Result<std::unique_ptr<Lane>> create(const SceneOptions& scene, const WorldOptions& world);
  /// It finishes the jobs first.
  ~Lane();

  void send(Job job);
  /// Returns once the first `count` jobs are finished.
  void wait_for(uint64_t count);
  /// The reports not yet taken of those of the first `count` jobs that are finished.
  std::vector<Report> take(uint64_t count);
  uint64_t sent() const { return sent_; }

 private:
  /// A task may hold this for longer than the lane lasts.
  struct Shared {
    std::mutex mutex;
    std::condition_variable changed;
    std::unique_ptr<Physics> physics;  // For whoever set `running`.
    std::deque<Job> jobs;
    std::deque<Report> reports;
    uint64_t finished = 0;
    bool running = false, launched = false, closing = false;

    /// Runs jobs until there are none or `count` are finished, unless another thread is at it.
    void work(std::unique_lock<std::mutex>& lock, uint64_t count = UINT64_MAX);
    void serve();
  };

  explicit Lane(const SceneOptions& options)
      : threading_(options.threading), launch_(options.launch) {}
  /// Sees to it that the jobs will run.
  void start(std::unique_lock<std::mutex> lock);

  Threading threading_;
  decltype(SceneOptions::launch) launch_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::thread thread_;
  uint64_t sent_ = 0, taken_ = 0;
};

}  // namespace rubble::scene
