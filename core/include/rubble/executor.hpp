// Where parallel work runs. Results never depend on the executor.
#pragma once

#include <functional>
#include <memory>

namespace rubble {

/// Implement this to run rubble's work on your own job system.
class Executor {
 public:
  virtual ~Executor() = default;

  /// How many tasks can run at once, counting the caller of run(). Must not change.
  virtual int thread_count() const = 0;

  /// Calls task(0) to task(count - 1), in any order and on any threads, and returns when all have
  /// finished. The tasks need not overlap in time. A task may itself call run().
  virtual void run(int count, const std::function<void(int)>& task) = 0;
};

/// A pool of `threads` threads, counting the caller; 0 means one for each core.
std::shared_ptr<Executor> make_executor(int threads = 0);

}  // namespace rubble
