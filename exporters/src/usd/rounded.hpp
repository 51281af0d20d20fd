// Numbers with a fixed precision. Motion is most of a stage, and this is several times as fast as
// finding the fewest digits that read back the same.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace rubble::exporting::usd {

constexpr int kLongestNumber = 32;  // In bytes.

/// "00", "01" and so on.
inline constexpr auto kDigitPairs = [] {
  std::array<std::array<char, 2>, 100> pairs{};
  for (int i = 0; i < 100; ++i) pairs[i] = {char('0' + i / 10), char('0' + i % 10)};
  return pairs;
}();

constexpr uint64_t power_of_ten(int exponent) {
  return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1);
}

/// With leading zeros.
template <int Count>
void write_digits(char* out, uint64_t value) {
  if constexpr (Count > 0) {
    write_digits<Count - 2>(out, value / 100);
    std::memcpy(out + Count - 2, &kDigitPairs[value % 100], 2);
  }
}

/// Writes a number with at most that many decimal places, then `after`, and returns their end.
template <int Places>
char* write_rounded(char* out, double value, char after) {
  static_assert(Places % 2 == 0);
  constexpr uint64_t kOne = power_of_ten(Places);
  const double scaled = std::abs(value) * kOne + 0.5;
  if (scaled < 1e18) {
    const auto units = uint64_t(int64_t(scaled)), whole = units / kOne, fraction = units % kOne;
    *out = '-';
    out += value < 0;
    if (whole < 100) {
      std::memcpy(out, &kDigitPairs[whole < 10 ? 10 * whole : whole], 2);
      out += whole < 10 ? 1 : 2;
    } else {
      out = std::to_chars(out, out + 12, whole).ptr;
    }
    if (fraction > 0) {
      *out++ = '.';
      write_digits<Places>(out, fraction);
      for (out += Places; out[-1] == '0';) --out;
    }
  } else {
    out = std::to_chars(out, out + kLongestNumber - 1, value).ptr;
  }
  *out = after;
  return out + 1;
}

}  // namespace rubble::exporting::usd
