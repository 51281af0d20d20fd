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
  void clear() {
    tasks_.clear();
    phases_.clear();
  }
  /// No worker is given fewer than `grain` of the items.
  void add(Job job, Range items, uint32_t grain) { add({job, items}, items.count / grain, false); }
  /// Jobs that are added like this in a row, for the same items, are one phase: an item has them
  /// all done while it is in the cache.
  void add_for_each(Job job, Range items) { add({job, items}, items.count, true); }

  /// Calls work(job, items).
  template <class Work>
  void run(Executor* executor, const Work& work) {
    uint32_t workers = 1;
    for (const Phase& phase : phases_) workers = std::max(workers, phase.most_shares);
    workers = std::min(workers, uint32_t(worker_count(executor)));
    if (workers == 1) {
      for (const Phase& phase : phases_) do_share(phase, 0, 1, work);
      return;
    }
    if (claims_.size() < workers) claims_ = std::vector<Counter>(workers);
    for (Counter& claim : claims_) claim.value.store(0, std::memory_order_relaxed);
    Counter finished;
    const auto task = [&](int worker) { take_part(uint32_t(worker), workers, finished, work); };
    executor->run(int(workers), std::cref(task));
  }

 private:
  struct Task {
    Job job;
    Range items;
  };
  struct Phase {
    Range tasks;
    uint32_t most_shares;
    bool by_item;
  };
  struct alignas(64) Counter {
    std::atomic<uint32_t> value = 0;
  };

  void add(Task task, uint32_t most_shares, bool by_item) {
    if (task.items.count == 0) return;
    most_shares = std::max(most_shares, 1u);
    by_item &= most_shares > 1;
    // Nor need anyone wait between jobs that are too small to share.
    if (!phases_.empty() && phases_.back().by_item == by_item &&
        (by_item ? tasks_.back().items == task.items
                 : phases_.back().most_shares + most_shares == 2))
      ++phases_.back().tasks.count;
    else
      phases_.push_back({{uint32_t(tasks_.size()), 1}, most_shares, by_item});
    tasks_.push_back(task);
  }

  template <class Work>
  void do_share(const Phase& phase, uint32_t share, uint32_t shares, const Work& work) const {
    const std::span<const Task> tasks = phase.tasks.of(tasks_);
    const auto part_of = [&](Range items) {
      const auto edge = [&](uint64_t k) { return uint32_t(items.count * k / shares); };
      return Range{items.first + edge(share), edge(share + 1) - edge(share)};
    };
    if (!phase.by_item) {
      for (const Task& task : tasks) work(task.job, part_of(task.items));
      return;
    }
    const Range items = part_of(tasks[0].items);
    for (uint32_t item = items.first; item < items.end(); ++item)
      for (const Task& task : tasks) work(task.job, Range{item, 1});
  }

  template <class Work>
  void take_part(uint32_t worker, uint32_t workers, Counter& finished, const Work& work) {
    uint32_t due = 0;
    for (uint32_t index = 0; index < phases_.size(); ++index) {
      const Phase& phase = phases_[index];
      const uint32_t shares = std::min(phase.most_shares, workers);
      for (uint32_t i = 0; i < shares; ++i) {
        const uint32_t share = (worker + i) % shares;
        if (!claim(share, index)) continue;
        do_share(phase, share, shares, work);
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
  std::vector<Task> tasks_;
  std::vector<Phase> phases_;
  std::vector<Counter> claims_;  // For each share, the first phase in which nobody has taken it.
};

}  // namespace rubble::dynamics
