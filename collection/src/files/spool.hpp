#pragma once

#include <vector>

#include "collection/packing.hpp"

namespace rubble::files {

/// An array that is written row by row, in chunks of a good size.
template <class Row>
class Spool {
 public:
  explicit Spool(const char* name) : name_(name) {}

  void add(const Row& row, ContainerWriter& writer) {
    rows_.push_back(row);
    if (rows_.size() * sizeof(Row) >= kChunkBytes) flush(writer);
  }

  /// Call it last, even if there were no rows.
  void flush(ContainerWriter& writer) {
    writer.append(name_, view_of(rows_), Packing::Planes);
    rows_.clear();
  }

 private:
  static constexpr size_t kChunkBytes = 1 << 17;

  const char* name_;
  std::vector<Row> rows_;
};

}  // namespace rubble::files
