// Standard error and signals.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/stopwatch.hpp"

namespace rubble::cli {

/// Shows a job's warnings as they come, and its progress if standard error is a terminal.
class Display {
 public:
  Display();

  std::vector<std::string>* warnings() { return &warnings_; }
  void update(std::string_view stage, float fraction);
  /// Erases the bar and prints the warnings that are still waiting.
  void flush();

 private:
  bool terminal_;
  std::string stage_;  ///< Of the bar that is showing; empty for none.
  Stopwatch since_drawn_;
  std::vector<std::string> warnings_;
};

/// Makes Ctrl-C and its like a request to stop, so that a job can remove its temporary files. A
/// second Ctrl-C ends the program at once.
void catch_interrupts();
bool interrupted();
/// Ends the program by the signal that it caught, which a calling shell needs to see.
[[noreturn]] void exit_interrupted();

}  // namespace rubble::cli
