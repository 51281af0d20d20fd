// Threads, progress and cancellation for one call of fracture().
#pragma once

#include <atomic>
#include <new>
#include <rubble/executor.hpp>
#include <rubble/progress.hpp>
#include <vector>

#include "core/parallel.hpp"

namespace rubble::cutting {

/// Unwinds to fracture(), which returns an error.
struct Cancelled {};

struct Job {
  Executor* executor = nullptr;
  Progress progress;

  void report(std::string_view stage, float fraction) const {
    if (progress && !progress(stage, fraction)) throw Cancelled{};
  }

  /// Calls body(index, worker) for each index below `count`. A worker that runs out of memory
  /// hands that on to the caller.
  template <class Body>
  void for_each(size_t count, size_t grain, const Body& body) const {
    std::atomic<bool> starved = false;
    parallel_for(executor, count, grain, [&](size_t begin, size_t end, int worker) {
      try {
        for (size_t i = begin; i < end && !starved; ++i) body(uint32_t(i), worker);
      } catch (const std::bad_alloc&) {
        starved = true;
      }
    });
    if (starved) throw std::bad_alloc();
  }

  /// Calls body(index, run, worker), where each `grain` indices in a row share one Run.
  template <class Run, class Body>
  std::vector<Run> collect(size_t count, size_t grain, const Body& body) const {
    std::vector<Run> runs((count + grain - 1) / grain);
    for_each(count, grain, [&](uint32_t i, int worker) { body(i, runs[i / grain], worker); });
    return runs;
  }

  /// One for each worker.
  template <class Scratch, class... Arguments>
  std::vector<Scratch> scratch(const Arguments&... arguments) const {
    std::vector<Scratch> all;
    all.reserve(worker_count(executor));
    for (int i = 0; i < worker_count(executor); ++i) all.emplace_back(arguments...);
    return all;
  }
};

/// Where each run's rows start once the runs are laid end to end, and then their total.
template <class Run, class Row>
std::vector<uint32_t> offsets_of(const std::vector<Run>& runs, std::vector<Row> Run::*rows) {
  std::vector<uint32_t> offsets{0};
  for (const Run& run : runs) offsets.push_back(offsets.back() + uint32_t((run.*rows).size()));
  return offsets;
}

/// Every run's rows, end to end.
template <class Run, class Row>
std::vector<Row> joined(const std::vector<Run>& runs, std::vector<Row> Run::*rows) {
  std::vector<Row> all;
  all.reserve(offsets_of(runs, rows).back());
  for (const Run& run : runs) all.insert(all.end(), (run.*rows).begin(), (run.*rows).end());
  return all;
}

}  // namespace rubble::cutting
