#include "syntax.hpp"

#include "utf8.hpp"

namespace rubble::exporting::usd {

std::string literal(std::string_view text) {
  std::string out = "\"";
  for (const char c : valid_utf8(text)) {
    const int code = uint8_t(c);
    if (code < 0x20 || code == 0x7f) {
      put(out, '\\', code >> 6, code >> 3 & 7, code & 7);
    } else {
      put(out, c == '"' || c == '\\' ? "\\" : "", c);
    }
  }
  return out + '"';
}

std::string PrimNames::take(std::string_view wanted) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string stem = wanted.empty() || is_digit(wanted[0]) ? "_" : "";
  for (const char c : wanted) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    stem += is_letter || is_digit(c) ? c : '_';
  }
  std::string name = stem;
  while (!uses_.try_emplace(name, 1).second) {
    name = stem;
    put(name, '_', ++uses_[stem]);
  }
  return name;
}

}  // namespace rubble::exporting::usd
