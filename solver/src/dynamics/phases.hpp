// Runs many short phases, each in parallel and each after the last, in one call to the executor.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <rubble/collection.hpp>
#include <thread>
#include <vector>

#include "core/parallel.hpp"

namespace rubble::dynamics {

/// Each worker takes the same share of every phase, so its data stays in its core's cache, and then
/// takes any share that is still untouched, so that one worker can finish alone.
template <class Job>
class Phases {
 public:
  void clear() { phases_.clear(); }
  /// No worker is given fewer than `grain` of the items.
  void add(Job job, Range items, uint32_t grain) {
    if (items.count > 0) phases_.push_back({job, items, std::max(items.count / grain, 1u)});
  }

  /// Calls work(job, items).
  template <class Work>
  void run(Executor* executor, const Work& work) {
    uint32_t workers = 1;
    for (const Phase& phase : phases_) workers = std::max(workers, phase.most_shares);
    workers = std::min(workers, uint32_t(worker_count(executor)));
    if (workers == 1) {
      for (const Phase& phase : phases_) work(phase.job, phase.items);
      return;
    }
    if (claims_.size() < workers) claims_ = std::vector<Counter>(workers);
    for (Counter& claim : claims_) claim.value.store(0, std::memory_order_relaxed);
    Counter finished;
    const auto task = [&](int worker) { take_part(uint32_t(worker), workers, finished, work); };
    executor->run(int(workers), std::cref(task));
  }

 private:
  struct Phase {
    Job job;
    Range items;
    uint32_t most_shares;
  };
  struct alignas(64) Counter {
    std::atomic<uint32_t> value = 0;
  };

  template <class Work>
  void take_part(uint32_t worker, uint32_t workers, Counter& finished, const Work& work) {
    uint32_t due = 0;
    for (uint32_t index = 0; index < phases_.size(); ++index) {
      const Phase& phase = phases_[index];
      const uint32_t shares = std::min(phase.most_shares, workers);
      for (uint32_t i = 0; i < shares; ++i) {
        const uint32_t share = (worker + i) % shares;
        if (!claim(share, index)) continue;
        const auto edge = [&](uint64_t k) { return uint32_t(phase.items.count * k / shares); };
        work(phase.job, Range{phase.items.first + edge(share), edge(share + 1) - edge(share)});
        finished.value.fetch_add(1, std::memory_order_release);
      }
      due += shares;
      for (int spins = 0; finished.value.load(std::memory_order_acquire) < due; ++spins)
        if (spins > kSpinsBeforeYield) std::this_thread::yield();
    }
  }

  bool claim(uint32_t share, uint32_t phase) {
    uint32_t next_phase = claims_[share].value.load(std::memory_order_relaxed);
    return next_phase <= phase && claims_[share].value.compare_exchange_strong(
                                      next_phase, phase + 1, std::memory_order_relaxed);
  }

  static constexpr int kSpinsBeforeYield = 4000;
  std::vector<Phase> phases_;
  std::vector<Counter> claims_;  // For each share, the first phase in which nobody has taken it.
};

}  // namespace rubble::dynamics
