// A bake's timers in the Trace Event Format, the JSON that Perfetto and Chrome open.
#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <rubble/executor.hpp>
#include <rubble/world.hpp>
#include <string>
#include <thread>
#include <vector>

#include "core/file.hpp"

namespace rubble::baking {

/// As an executor, it hands tasks on to another and times them. The rest is for the thread that
/// made it.
class Trace final : public Executor {
 public:
  /// `inner` is null for the calling thread alone.
  Trace(std::unique_ptr<OutputFile> file, std::shared_ptr<Executor> inner);

  int thread_count() const override;
  void run(int count, const std::function<void(int)>& task) override;

  // Call these right before and after each step of the world.
  void begin_step();
  Result<void> end_step(const StepStats& stats);

  /// Writes the rest, and gives the file back to be finished.
  Result<std::unique_ptr<OutputFile>> end();

 private:
  using Clock = std::chrono::steady_clock;
  /// In microseconds since the trace began.
  struct Span {
    double begin = 0, end = 0;
  };
  struct Task {
    Span span;
    std::thread::id thread;
  };

  double now() const;
  size_t number_of(std::thread::id thread);
  void add_event(std::string_view name, char phase, size_t thread, const std::string& rest);
  void add_slice(std::string_view name, const char* category, size_t thread, Span span,
                 const std::string& rest = {});

  std::unique_ptr<OutputFile> file_;
  std::shared_ptr<Executor> inner_;
  Clock::time_point start_ = Clock::now();
  double step_begin_ = 0;
  uint64_t steps_ = 0;
  std::vector<std::thread::id> threads_;
  std::string unwritten_;
  std::mutex mutex_;
  std::vector<Task> tasks_;  ///< Of this step, under `mutex_`.
};

}  // namespace rubble::baking
