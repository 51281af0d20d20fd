// One planner for each pattern.
#pragma once

#include "core/random.hpp"
#include "patterns/cells.hpp"

namespace rubble::cutting {

constexpr double kMostCells = 2'000'000;  // The cutter names a cell in 21 bits.

struct Request {
  const Solid& solid;
  double count;
  Random& random;
  const Job& job;

  uint32_t whole_count() const { return uint32_t(std::max(1.0, std::round(count))); }
};

Result<Cells> plan(const patterns::Uniform&, const Request& request);
Result<Cells> plan(const patterns::Clustered& pattern, const Request& request);
Result<Cells> plan(const patterns::Impact& pattern, const Request& request);
Result<Cells> plan(const patterns::Splinter& pattern, const Request& request);
Result<Cells> plan(const patterns::Radial& pattern, const Request& request);
Result<Cells> plan(const patterns::Brick& pattern, const Request& request);
Result<Cells> plan(const patterns::Slice& pattern, const Request& request);

/// An error if a pattern's centre is further from the solid's bounds than they are across.
Result<void> check_center(const std::optional<Vec3>& center, const Solid& solid);

}  // namespace rubble::cutting
