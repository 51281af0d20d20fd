#include <algorithm>
#include <rubble/executor.hpp>
#include <thread>

#include "thread_pool.hpp"

#ifdef RUBBLE_HAS_TBB
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

namespace rubble {
namespace {

#ifdef RUBBLE_HAS_TBB
/// Shares oneTBB's workers with the host, through an arena of its own.
class TbbExecutor final : public Executor {
 public:
  explicit TbbExecutor(int threads) : threads_(threads), arena_(threads) {}

  int thread_count() const override { return threads_; }

  void run(int count, const std::function<void(int)>& task) override {
    arena_.execute([&] {
      // Isolated, so that a task waiting in a nested run() is not held up by one of its siblings.
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(0, count, std::cref(task), tbb::simple_partitioner()); });
    });
  }

 private:
  int threads_;
  tbb::task_arena arena_;
};
#endif

}  // namespace

std::shared_ptr<Executor> make_executor(int threads) {
#ifdef RUBBLE_HAS_TBB
  // Asked for more than this, oneTBB would print a warning and give fewer.
  const int limit =
      int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  if (threads <= 0) threads = limit;
  if (threads > 1 && threads <= limit) return std::make_shared<TbbExecutor>(threads);
#endif
  if (threads <= 0) threads = std::max(1, int(std::thread::hardware_concurrency()));
  return threading::make_thread_pool(threads);
}

}  // namespace rubble
