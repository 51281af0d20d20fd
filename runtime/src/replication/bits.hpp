// Streams of bits, the least significant first.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace rubble::replication {

/// The length of BitWriter::number(), in bits.
inline size_t size_of_number(uint64_t value, int order = 0) {
  return 2 * size_t(std::bit_width((value >> order) + 1)) - 1 + size_t(order);
}

class BitWriter {
 public:
  void bits(uint64_t value, int count) {
    for (int i = 0; i < count; ++i, ++size_) {
      if (size_ % 8 == 0) bytes_.push_back(0);
      bytes_.back() |= uint8_t((value >> i & 1) << size_ % 8);
    }
  }
  /// An exponential Golomb code: short for values under 2 to the power of `order`.
  void number(uint64_t value, int order = 0) {
    const uint64_t high = (value >> order) + 1;
    const int width = int(std::bit_width(high)) - 1;
    bits(uint64_t(1) << width, width + 1);
    bits(high, width);
    bits(value, order);
  }
  void signed_number(int64_t value, int order) {
    number(value < 0 ? 2 * uint64_t(-value) - 1 : 2 * uint64_t(value), order);
  }

  size_t size() const { return size_; }
  /// Goes back to an earlier size.
  void cut(size_t size) {
    size_ = size;
    bytes_.resize((size + 7) / 8);
    if (size % 8 != 0) bytes_.back() &= uint8_t((1 << size % 8) - 1);
  }
  const std::vector<uint8_t>& bytes() const { return bytes_; }

 private:
  std::vector<uint8_t> bytes_;
  size_t size_ = 0;
};

/// Once it has failed, it gives zeros.
class BitReader {
 public:
  explicit BitReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  uint64_t bits(int count) {
    require(size_t(count) <= left());
    uint64_t value = 0;
    for (int i = 0; ok_ && i < count; ++i, ++next_)
      value |= uint64_t(bytes_[next_ / 8] >> next_ % 8 & 1) << i;
    return value;
  }
  uint64_t number(int order = 0) {
    int width = 0;
    while (ok_ && bits(1) == 0) require(++width + order <= kWidest);
    if (!ok_) return 0;
    const uint64_t high = (uint64_t(1) << width | bits(width)) - 1;
    return high << order | bits(order);
  }
  int64_t signed_number(int order) {
    const uint64_t value = number(order);
    return value % 2 == 1 ? -int64_t((value + 1) / 2) : int64_t(value / 2);
  }
  /// Fails unless `value` fits.
  uint32_t narrow(uint64_t value) {
    require(value <= UINT32_MAX);
    return uint32_t(value);
  }

  void require(bool condition) { ok_ = ok_ && condition; }
  bool ok() const { return ok_; }
  size_t left() const { return 8 * bytes_.size() - next_; }
  /// Whether all went well, and only zeros are left, to fill the last byte.
  bool finish() { return left() < 8 && bits(int(left())) == 0 && ok_; }

 private:
  static constexpr int kWidest = 48;

  std::span<const uint8_t> bytes_;
  size_t next_ = 0;
  bool ok_ = true;
};

}  // namespace rubble::replication
