// Whole numbers that change from frame to frame. viewer/src/series.js reads them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "output.hpp"

namespace rubble::exporting {

constexpr uint32_t kFramesPerBlock = 32;

/// Writes how far each number is from a guess, as a zigzag varint. A zero is followed by how many
/// more zeros there are.
class Series {
 public:
  enum class Guess : uint8_t { SameValue, SameChange };

  Series(Output& output, std::string name, size_t size, Guess guess)
      : output_(output), name_(std::move(name)), guess_(guess), values_(size), changes_(size) {}

  void add_frame(std::span<const int32_t> values);
  /// Writes the frames that are waiting, after the last one.
  void flush();

 private:
  void put(uint32_t number);

  Output& output_;
  std::string name_;
  Guess guess_;
  std::vector<uint32_t> values_, changes_;  // Unsigned, to wrap as the reader's do.
  std::string block_;
  uint32_t waiting_ = 0;
};

}  // namespace rubble::exporting
