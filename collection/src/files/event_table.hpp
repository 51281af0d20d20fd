// A cache's events, in order of their frames, and in pages that are read alone.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <rubble/cache.hpp>
#include <utility>
#include <vector>

#include "files/spool.hpp"

namespace rubble::files {

class EventWriter {
 public:
  EventWriter();
  void add(const CacheEvent& event, ContainerWriter& writer);
  void finish(ContainerWriter& writer);

 private:
  void write_page(ContainerWriter& writer);

  std::vector<CacheEvent> page_;
  Spool<uint32_t> last_frames_;
};

class EventReader {
 public:
  explicit EventReader(ContainerReader reader) : reader_(std::move(reader)) {}
  Result<void> open(uint32_t frame_count);

  uint64_t count() const { return count_; }
  /// From any threads.
  Result<std::vector<CacheEvent>> of(Range frames);

 private:
  Result<void> turn_to(size_t page);

  ContainerReader reader_;
  uint64_t count_ = 0;
  std::vector<uint32_t> last_frames_;  // Of each page.

  std::mutex mutex_;
  size_t page_number_ = SIZE_MAX;
  std::vector<CacheEvent> page_;
};

}  // namespace rubble::files
