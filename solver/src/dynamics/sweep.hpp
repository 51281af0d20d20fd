// Parallel loops over the arrays that every step goes through.
#pragma once

#include <array>
#include <span>

#include "core/memory.hpp"
#include "core/parallel.hpp"

namespace rubble::dynamics {

/// Like parallel_for, but each worker begins with a stretch of its own, and only then helps the
/// others. So it finds in its core's cache what it wrote in the last sweep.
template <class Body>
void sweep(Executor* executor, size_t count, size_t grain, const Body& body) {
  constexpr size_t kMostWorkers = 64;
  const size_t runs = (count + grain - 1) / grain;
  const size_t workers = std::min({size_t(worker_count(executor)), runs, kMostWorkers});
  if (!executor || workers <= 1) {
    for (size_t begin = 0; begin < count; begin += grain)
      body(begin, std::min(count, begin + grain), 0);
    return;
  }

  struct alignas(kCacheLine) Stretch {
    std::atomic<size_t> next;
    size_t end;
  };
  std::array<Stretch, kMostWorkers> stretches;
  for (size_t i = 0; i < workers; ++i) {
    stretches[i].next.store(runs * i / workers, std::memory_order_relaxed);
    stretches[i].end = runs * (i + 1) / workers;
  }
  const auto work = [&](int worker) {
    for (size_t i = 0; i < workers; ++i) {
      Stretch& stretch = stretches[(size_t(worker) + i) % workers];
      for (size_t run; (run = stretch.next.fetch_add(1, std::memory_order_relaxed)) < stretch.end;)
        body(run * grain, std::min(count, (run + 1) * grain), worker);
    }
  };
  executor->run(int(workers), std::cref(work));
}

/// A sweep that finds at most one thing for each index.
template <class T>
class Sieve {
 public:
  /// `find(begin, end, T* out)` writes what it finds, and returns the end of that. Returns all of
  /// it in order, until the next call.
  template <class Find>
  std::span<T> sift(Executor* executor, size_t count, size_t grain, const Find& find) {
    renew(found_, count);
    ends_.resize((count + grain - 1) / grain);
    sweep(executor, count, grain, [&](size_t begin, size_t end, int) {
      ends_[begin / grain] = find(begin, end, found_.data() + begin);
    });
    T* last = ends_.empty() ? found_.data() : ends_[0];
    for (size_t run = 1; run < ends_.size(); ++run) {
      T* first = found_.data() + run * grain;
      last = first == last ? ends_[run] : std::copy(first, ends_[run], last);
    }
    return {found_.data(), last};
  }

  void provide_for(size_t count) { provide(found_, count); }

  /// The items that pass a test.
  template <class Test>
  std::span<T> keep(Executor* executor, std::span<const T> items, size_t grain, const Test& test) {
    return sift(executor, items.size(), grain, [&](size_t begin, size_t end, T* out) {
      return std::copy_if(items.begin() + begin, items.begin() + end, out, test);
    });
  }

 private:
  Block<T> found_;        // Each run fills the start of its own stretch.
  std::vector<T*> ends_;  // For each run.
};

}  // namespace rubble::dynamics
