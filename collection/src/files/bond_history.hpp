// When a cache's bonds broke, and samples of their damage and load. A sample is kept only if it
// differs from the last, and mostly as its difference from a key sample: zeros, which take no room.
#pragma once

#include <cstdint>
#include <rubble/cache.hpp>
#include <utility>
#include <vector>

#include "files/spool.hpp"

namespace rubble {
namespace files {

struct BondSample {
  uint32_t destructible = 0, frame = 0, bonds = 0;
  uint32_t is_key = 0;
};

}  // namespace files

template <>
inline constexpr ValueType kValueType<files::BondSample> = ValueType::U32;

namespace files {

class BondWriter {
 public:
  explicit BondWriter(size_t destructibles);
  void add_destructible() { histories_.emplace_back(); }
  void set(uint32_t destructible, const CacheBonds& bonds, uint32_t frame, ContainerWriter& writer);
  void finish(const CacheContents& contents, ContainerWriter& writer);

 private:
  struct History {
    std::vector<uint32_t> broken_at;
    std::vector<uint8_t> key, last;  ///< Every damage, then every load, in hundredths.
  };

  std::vector<History> histories_;
  Spool<BondSample> samples_;
  Spool<uint8_t> levels_;
};

class BondReader {
 public:
  explicit BondReader(ContainerReader reader) : reader_(std::move(reader)) {}
  Result<void> open(const CacheContents& contents);

  Result<CacheBonds> at(uint32_t destructible, uint32_t frame) const;

 private:
  struct Sample {
    uint32_t frame, bonds;
    uint64_t start, key_start;  ///< Among the levels.
  };
  struct History {
    std::vector<uint32_t> broken_at;
    std::vector<Sample> samples;
  };

  Result<std::vector<uint8_t>> read_levels(const Sample& sample) const;

  ContainerReader reader_;
  std::vector<History> histories_;
};

}  // namespace files
}  // namespace rubble
