// What every format's writer is given.
#pragma once

#include <cstdint>
#include <rubble/cache.hpp>
#include <rubble/progress.hpp>
#include <stdexcept>

namespace rubble::exporting {

/// Thrown by writers with the cause. The public functions add the file's name and return it.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Job {
  const CacheContents& contents;
  const Cache* cache = nullptr;  ///< Without one, pieces stand where their collection has them.
  Progress progress;

  /// Throws if the user wants to stop.
  void report(double fraction) const {
    if (progress && !progress("export", float(fraction))) throw Failure("stopped");
  }
};

}  // namespace rubble::exporting
