#include "values.hpp"

#include <cctype>
#include <charconv>

namespace rubble::cli {
namespace {

// Each takes something off the front of `text`, after any spaces, if it is there.

void take_spaces(std::string_view& text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
}

bool take(std::string_view& text, char lower_case) {
  take_spaces(text);
  if (text.empty() || std::tolower(static_cast<unsigned char>(text[0])) != lower_case) return false;
  text.remove_prefix(1);
  return true;
}

template <class T>
bool take_number(std::string_view& text, T& number) {
  take_spaces(text);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

}  // namespace

std::optional<float> parse_number(std::string_view text) {
  float number = 0;
  return take_number(text, number) && text.empty() ? std::optional(number) : std::nullopt;
}

std::optional<std::vector<baking::PieceRange>> parse_ranges(std::string_view text) {
  std::vector<baking::PieceRange> ranges;
  do {
    uint32_t first = 0;
    if (!take_number(text, first)) return std::nullopt;
    uint32_t last = first;
    if (take(text, '-') && (!take_number(text, last) || last < first)) return std::nullopt;
    ranges.push_back({first, last});
  } while (take(text, ','));
  return text.empty() ? std::optional(ranges) : std::nullopt;
}

std::optional<uint64_t> parse_bytes(std::string_view text) {
  double number = 0, unit = 1;
  if (!take_number(text, number)) return std::nullopt;
  for (const char prefix : {'k', 'm', 'g', 't'}) {
    unit *= 1024;
    if (!take(text, prefix)) continue;
    number *= unit;
    take(text, 'i');
    break;
  }
  take(text, 'b');
  if (!text.empty() || !(number >= 0 && number < 0x1p63)) return std::nullopt;
  return uint64_t(number);
}

}  // namespace rubble::cli
