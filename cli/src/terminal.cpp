#include "terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace rubble::cli {
namespace {

constexpr int kBarWidth = 30;
constexpr double kRedrawMs = 50;
constexpr const char* kEraseLine = "\r\x1b[K";

std::atomic<int> caught_signal = 0;

void on_signal(int signal) { caught_signal = signal; }

bool can_draw() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) && !(kind && std::string_view(kind) == "dumb");
}

}  // namespace

Display::Display() : terminal_(can_draw()) {}

void Display::update(std::string_view stage, float fraction) {
  if (!warnings_.empty()) flush();
  if (!terminal_ || (stage == stage_ && since_drawn_.elapsed_ms() < kRedrawMs)) return;
  stage_ = stage;
  since_drawn_ = {};
  const float done = std::clamp(fraction, 0.f, 1.f);
  const std::string bar(size_t(done * kBarWidth), '#');
  std::fputs(fmt::format("{}{:<9} [{:<{}}] {:3.0f}%", kEraseLine, stage, bar, kBarWidth, 100 * done)
                 .c_str(),
             stderr);
}

void Display::flush() {
  if (!stage_.empty()) std::fputs(kEraseLine, stderr);
  stage_.clear();
  for (const std::string& warning : warnings_)
    std::fprintf(stderr, "rubble: warning: %s\n", warning.c_str());
  warnings_.clear();
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0);
    sigaction(signal, &action, nullptr);
  }
  // A write then fails with an error, and the job cleans up after itself.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

bool interrupted() { return caught_signal != 0; }

void exit_interrupted() {
  std::signal(caught_signal, SIG_DFL);
  std::raise(caught_signal);
  std::_Exit(128 + caught_signal);
}

}  // namespace rubble::cli
