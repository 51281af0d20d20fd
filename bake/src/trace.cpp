#include "trace.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr size_t kCaller = 1;

/// To an eighth of a microsecond, which is exact in binary and in nanoseconds, so that slices which
/// meet still do so after a reader's arithmetic.
double snapped(double time) { return std::floor(time * 8) / 8; }

std::string member(std::string_view key, const std::string& value) {
  return std::string(",").append(in_quotes(key)).append(":").append(value);
}

std::string argument(std::string_view key, const std::string& value) {
  return member("args", std::string("{").append(in_quotes(key)).append(":").append(value) + "}");
}

}  // namespace

Trace::Trace(std::unique_ptr<OutputFile> file, std::shared_ptr<Executor> inner)
    : file_(std::move(file)),
      inner_(std::move(inner)),
      unwritten_(R"({"displayTimeUnit":"ms","traceEvents":[)"
                 "\n"
                 R"({"name":"process_name","ph":"M","pid":1,"tid":1,"args":{"name":"rubble"}})") {
  number_of(std::this_thread::get_id());
}

int Trace::thread_count() const { return worker_count(inner_.get()); }

void Trace::run(int count, const std::function<void(int)>& task) {
  const auto timed = [&](int index) {
    const double begin = now();
    task(index);
    const Task done{{begin, now()}, std::this_thread::get_id()};
    const std::lock_guard lock(mutex_);
    tasks_.push_back(done);
  };
  if (inner_) return inner_->run(count, std::cref(timed));
  for (int index = 0; index < count; ++index) timed(index);
}

void Trace::begin_step() {
  tasks_.clear();
  step_begin_ = now();
}

Result<void> Trace::end_step(const StepStats& stats) {
  const Span step{step_begin_, now()};
  add_slice("step", "step", kCaller, step, argument("step", std::to_string(++steps_)));

  // The world gives only the stages' lengths, so they are laid end to end from the step's start.
  // A task is in the stage that holds its middle, and is trimmed to that.
  const auto middle = [](const Task& task) { return (task.span.begin + task.span.end) / 2; };
  std::sort(tasks_.begin(), tasks_.end(),
            [&](const Task& a, const Task& b) { return middle(a) < middle(b); });
  auto task = tasks_.begin();
  Span span{step.begin, step.begin};
  for (const StepStats::Stage& stage : stats.stages) {
    span = {span.end, std::min(span.end + 1000 * stage.ms, step.end)};
    add_slice(stage.name, "stage", kCaller, span);
    for (; task != tasks_.end() && middle(*task) < span.end; ++task)
      add_slice(stage.name, "task", number_of(task->thread),
                {std::max(task->span.begin, span.begin), std::min(task->span.end, span.end)});
  }

  const std::pair<const char*, uint32_t> counters[] = {
      {"awake_bodies", stats.awake_bodies}, {"pairs", stats.pairs}, {"contacts", stats.contacts}};
  for (const auto& [name, count] : counters)
    add_event(
        name, 'C', kCaller,
        member("ts", to_text(snapped(step.begin))) + argument("count", std::to_string(count)));
  return file_->write(std::exchange(unwritten_, {}));
}

Result<std::unique_ptr<OutputFile>> Trace::end() {
  if (auto written = file_->write(unwritten_ + "\n]}\n"); !written) return written.error();
  return std::move(file_);
}

double Trace::now() const {
  return std::chrono::duration<double, std::micro>(Clock::now() - start_).count();
}

/// From kCaller up. A thread is named when it is first seen.
size_t Trace::number_of(std::thread::id thread) {
  const size_t index = std::find(threads_.begin(), threads_.end(), thread) - threads_.begin();
  if (index == threads_.size()) {
    threads_.push_back(thread);
    const std::string name = index == 0 ? "main" : "worker " + std::to_string(index);
    add_event("thread_name", 'M', kCaller + index, argument("name", in_quotes(name)));
  }
  return kCaller + index;
}

void Trace::add_event(std::string_view name, char phase, size_t thread, const std::string& rest) {
  unwritten_.append(",\n{\"name\":").append(in_quotes(name));
  unwritten_ += member("ph", in_quotes({&phase, 1})) + member("pid", "1") +
                member("tid", std::to_string(thread)) + rest + "}";
}

void Trace::add_slice(std::string_view name, const char* category, size_t thread, Span span,
                      const std::string& rest) {
  const double begin = snapped(span.begin), end = snapped(span.end);
  add_event(name, 'X', thread,
            member("cat", in_quotes(category)) + member("ts", to_text(begin)) +
                member("dur", to_text(end - begin)) + rest);
}

}  // namespace rubble::baking
