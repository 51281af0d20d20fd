#include "page/block.hpp"

#include <zlib.h>

#include <cstdint>
#include <new>

namespace rubble::exporting {
namespace {

std::string deflated(std::string_view bytes) {
  constexpr int kLevel = 4;  // Higher ones take several times as long, and gain little.
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), kLevel) != Z_OK)
    throw std::bad_alloc();
  packed.resize(size);
  return packed;
}

/// Without padding, which browsers do not need.
std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  text.reserve(bytes.size() / 3 * 4 + 3);
  uint32_t bits = 0, count = 0;
  for (const char byte : bytes) {
    bits = bits << 8 | uint8_t(byte);
    for (count += 8; count >= 6; count -= 6) text += kDigits[bits >> (count - 6) & 63];
  }
  if (count > 0) text += kDigits[bits << (6 - count) & 63];
  return text;
}

}  // namespace

void write_block(const std::string& name, std::string_view bytes, Output& output) {
  output.write(R"(<script type="application/octet-stream" data-block=")" + name + "\">");
  output.write(base64(deflated(bytes)));
  output.write("</script>\n");
}

}  // namespace rubble::exporting
