#include "utf8.hpp"

#include <bit>
#include <cstdint>

namespace rubble::exporting {
namespace {

/// Of the character that starts the text; 0 if it is not well formed.
size_t character_size(std::string_view text) {
  const size_t size = std::countl_one(uint8_t(text[0]));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  uint32_t code = uint8_t(text[0]) & 0x7f >> size;
  for (const char c : text.substr(1, size - 1)) {
    if ((c & 0xc0) != 0x80) return 0;
    code = code << 6 | (c & 0x3f);
  }
  constexpr uint32_t kLeast[] = {0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return code >= kLeast[size - 2] && code <= 0x10ffff && !surrogate ? size : 0;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const size_t size = character_size(text);
    valid += size ? text.substr(0, size) : "\xef\xbf\xbd";
    text.remove_prefix(size ? size : 1);
  }
  return valid;
}

}  // namespace rubble::exporting
