#include <algorithm>
#include <atomic>
#include <chrono>
#include <rubble/executor.hpp>
#include <thread>
#include <vector>

#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "support/catch.hpp"
#include "thread_pool.hpp"

using namespace rubble;

namespace {

/// Each case runs on what make_executor picks, which may be oneTBB, and on plain threads.
std::shared_ptr<Executor> each_executor() {
  const int threads = GENERATE(1, 2, 7);
  auto executor =
      GENERATE(false, true) ? threading::make_thread_pool(threads) : make_executor(threads);
  REQUIRE(executor->thread_count() == threads);
  return executor;
}

bool all_equal(const std::vector<std::atomic<int>>& counts, int expected) {
  return std::all_of(counts.begin(), counts.end(), [&](int count) { return count == expected; });
}

}  // namespace

TEST_CASE("an executor runs every task once before it returns") {
  const auto executor = each_executor();
  for (const int count : {0, 1, 2, 3, 100}) {
    std::vector<std::atomic<int>> runs(count);
    for (int round = 0; round < 100; ++round) executor->run(count, [&](int i) { ++runs[i]; });
    CHECK(all_equal(runs, 100));
  }
}

TEST_CASE("tasks may call run, and so may several threads at once") {
  const auto executor = each_executor();
  std::vector<std::atomic<int>> runs(125);
  const auto nest = [&] {
    executor->run(5, [&](int a) {
      executor->run(5,
                    [&](int b) { executor->run(5, [&](int c) { ++runs[a * 25 + b * 5 + c]; }); });
    });
  };
  std::thread other(nest);
  nest();
  other.join();
  CHECK(all_equal(runs, 2));
}

TEST_CASE("sleeping workers wake, and tasks then overlap") {
  const auto executor = each_executor();
  const int threads = executor->thread_count();
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  std::atomic<int> arrived = 0, met = 0;
  executor->run(threads, [&](int) {
    ++arrived;
    for (const Stopwatch watch; arrived < threads && watch.elapsed_ms() < 20000;)
      std::this_thread::yield();
    met += arrived == threads;
  });
  CHECK(met == threads);
}

TEST_CASE("parallel_for covers every index and never shares a worker") {
  const auto executor = each_executor();
  std::vector<std::atomic<int>> visits(1003), busy(executor->thread_count());
  std::atomic<int> clashes = 0;
  parallel_for(executor.get(), visits.size(), 10, [&](size_t begin, size_t end, int worker) {
    clashes += busy[worker]++;
    for (size_t i = begin; i < end; ++i) ++visits[i];
    --busy[worker];
  });
  CHECK(all_equal(visits, 1));
  CHECK(clashes == 0);
}

TEST_CASE("the default executor has a thread for each core at most") {
  const int threads = make_executor()->thread_count();
  CHECK(threads >= 1);
  CHECK(threads <= int(std::max(1u, std::thread::hardware_concurrency())));
}
