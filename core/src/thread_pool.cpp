#include "thread_pool.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "core/stopwatch.hpp"

namespace rubble::threading {
namespace {

// Waking a sleeping thread takes tens of microseconds, so a thread stays awake long enough to
// bridge the serial stretches within a step.
constexpr double kSpinMs = 0.2;

/// One call of run().
struct Job {
  const std::function<void(int)>& task;
  int count;
  std::atomic<int64_t> next = 0;
  std::atomic<int> helpers = 0;  ///< Workers that may still touch this job.

  void work() noexcept {
    for (int64_t index; (index = next++) < count;) task(int(index));
  }
};

class ThreadPool final : public Executor {
 public:
  explicit ThreadPool(int threads) {
    try {
      for (int i = 1; i < threads; ++i) workers_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      return;  // The threads that did start will do.
    }
  }

  ~ThreadPool() override {
    announce([&] { stopping_ = true; });
    for (std::thread& worker : workers_) worker.join();
  }

  int thread_count() const override { return int(workers_.size()) + 1; }

  void run(int count, const std::function<void(int)>& task) override {
    Job job{task, count};
    if (count <= 1 || workers_.empty()) return job.work();
    announce([&] { jobs_.push_back(&job); });
    job.work();
    {
      const auto lock = acquire();
      std::erase(jobs_, &job);
    }
    wait(helper_left_, [&] { return job.helpers == 0; });
  }

 private:
  /// The lock is held for nanoseconds: too briefly to sleep on.
  std::unique_lock<std::mutex> acquire() {
    std::unique_lock lock(mutex_, std::defer_lock);
    while (!lock.try_lock()) std::this_thread::yield();
    return lock;
  }

  template <class Change>
  void announce(const Change& change) {
    {
      const auto lock = acquire();
      change();
      ++announcements_;
    }
    announced_.notify_all();
  }

  template <class Ready>
  void wait(std::condition_variable& signal, const Ready& ready) {
    for (const Stopwatch spin; spin.elapsed_ms() < kSpinMs; std::this_thread::yield())
      if (ready()) return;
    auto lock = acquire();
    signal.wait(lock, ready);
  }

  Job* join_unfinished_job() {
    const auto lock = acquire();
    for (Job* job : jobs_) {
      if (job->next >= job->count) continue;
      ++job->helpers;
      return job;
    }
    return nullptr;
  }

  void leave(Job& job) {
    {
      const auto lock = acquire();
      --job.helpers;
    }
    helper_left_.notify_all();
  }

  void serve() {
    for (uint64_t seen = 0;;) {
      wait(announced_, [&] { return announcements_ != seen; });
      seen = announcements_;
      if (stopping_) return;
      while (Job* job = join_unfinished_job()) {
        job->work();
        leave(*job);
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable announced_, helper_left_;
  std::vector<Job*> jobs_;
  std::atomic<uint64_t> announcements_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace

std::shared_ptr<Executor> make_thread_pool(int threads) {
  return std::make_shared<ThreadPool>(threads);
}

}  // namespace rubble::threading
