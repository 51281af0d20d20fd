// Splits entries into runs that are compact in space, a little at a time.
#pragma once

#include <optional>

#include "collision/spatial/layout.hpp"

namespace rubble::collision::spatial {

class Splitter {
 public:
  /// Entries that are to become `count` runs of nearly equal length, numbered from `number`.
  struct Run {
    std::span<Entry> entries;
    uint32_t number = 0, count = 1;
  };

  void add(const Run& run) { pending_.push_back(run); }
  /// The next single run, unless there is none or the work is spent first.
  std::optional<Run> next(Work& work);
  bool finished() const { return pending_.empty() && !halving_; }

 private:
  /// A quickselect (Hoare, 1961) that can stop anywhere.
  struct Halving {
    Run run;
    int axis = 0;
    size_t middle = 0;
    size_t begin = 0, end = 0;  // The entries that may be on the wrong side of the middle.
    // The present pass. Of the entries before `read`, those before `write` are below the pivot.
    float pivot = 0;
    size_t read = 0, write = 0;
    bool takes_ties = false;

    explicit Halving(const Run& whole);
    void choose_pivot();
    bool advance(Work& work);
  };

  std::vector<Run> pending_;
  std::optional<Halving> halving_;
};

}  // namespace rubble::collision::spatial
