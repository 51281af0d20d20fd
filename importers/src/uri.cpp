#include "uri.hpp"

#include <charconv>
#include <cstdint>

#include "draft.hpp"

namespace rubble::importing {
namespace {

uint32_t base64_digit(char c) {
  if (c >= 'A' && c <= 'Z') return c - 'A';
  if (c >= 'a' && c <= 'z') return c - 'a' + 26;
  if (c >= '0' && c <= '9') return c - '0' + 52;
  if (c == '+' || c == '-') return 62;
  if (c == '/' || c == '_') return 63;
  throw BadFile("a data URI is not valid base64");
}

}  // namespace

std::string percent_decoded(std::string_view uri) {
  std::string text;
  for (size_t i = 0; i < uri.size(); ++i) {
    uint8_t byte = 0;
    const char* at = &uri[i];
    const bool escape =
        *at == '%' && i + 2 < uri.size() && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3;
    text += escape ? char(byte) : *at;
    if (escape) i += 2;
  }
  return text;
}

std::string base64_decoded(std::string_view text) {
  std::string bytes;
  uint32_t bits = 0, count = 0;
  for (const char c : text.substr(0, text.find('='))) {
    if (c == '\n' || c == '\r' || c == ' ') continue;
    bits = bits << 6 | base64_digit(c);
    count += 6;
    if (count >= 8) bytes += char(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace rubble::importing
