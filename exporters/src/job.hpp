// What every format's writer is given.
#pragma once

#include <cstdint>
#include <rubble/cache.hpp>
#include <rubble/export.hpp>
#include <stdexcept>
#include <utility>

namespace rubble::exporting {

/// Thrown by writers with the cause. The public functions add the file's name and return it.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class T>
T or_throw(Result<T> result) {
  if (!result) throw Failure(result.error().message);
  return *std::move(result);
}

struct Job {
  const CacheContents& contents;  ///< A collection is one destructible, named "piece".
  const Cache* cache = nullptr;   ///< Null for a collection. Otherwise it has at least one frame.
  ExportOptions options{};

  /// Throws if the user wants to stop.
  void report(double fraction) const {
    if (options.progress && !options.progress("export", float(fraction))) throw Failure("stopped");
  }
};

}  // namespace rubble::exporting
