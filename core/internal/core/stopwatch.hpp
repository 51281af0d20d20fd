#pragma once

#include <chrono>

namespace rubble {

class Stopwatch {
 public:
  double elapsed_ms() const { return Milliseconds(Clock::now() - start_).count(); }

  /// The time since the last lap, or the start.
  double lap_ms() {
    const Clock::time_point previous = start_;
    start_ = Clock::now();
    return Milliseconds(start_ - previous).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  Clock::time_point start_ = Clock::now();
};

}  // namespace rubble
