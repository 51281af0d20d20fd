#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <rubble/executor.hpp>

namespace rubble {

/// How many sets of scratch memory parallel_for needs. A null executor is the calling thread.
inline int worker_count(const Executor* executor) {
  return executor ? executor->thread_count() : 1;
}

/// Calls body(begin, end, worker) for each run of `grain` indices below `count`. The runs are the
/// same for any executor, so `begin / grain` can index results that are merged in a fixed order.
/// No two calls at the same time have the same `worker`. The body must not throw.
template <class Body>
void parallel_for(Executor* executor, size_t count, size_t grain, const Body& body) {
  const size_t runs = (count + grain - 1) / grain;
  const int workers = int(std::min<size_t>(worker_count(executor), runs));
  std::atomic<size_t> next = 0;
  const auto work = [&](int worker) {
    for (size_t run; (run = next.fetch_add(1, std::memory_order_relaxed)) < runs;)
      body(run * grain, std::min(count, (run + 1) * grain), worker);
  };
  if (workers > 1)
    executor->run(workers, std::cref(work));
  else
    work(0);
}

}  // namespace rubble
