#include "exr.hpp"

#include <bit>
#include <string>
#include <utility>

namespace rubble::exporting {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class... Numbers>
std::string bytes_of(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof(numbers)), ...);
  return bytes;
}

std::string header(uint32_t width, uint32_t height) {
  constexpr int32_t kMagic = 20000630, kVersion = 2, kFloat = 2;
  std::string bytes = bytes_of(kMagic, kVersion);
  const auto attribute = [&](const char* name, const char* type, const std::string& value) {
    bytes.append(name).append(1, '\0').append(type).append(1, '\0');
    bytes.append(bytes_of(uint32_t(value.size()))).append(value);
  };
  std::string channels;  // They must be in the order of their names.
  for (const char name : {'A', 'B', 'G', 'R'}) channels += bytes_of(name, '\0', kFloat, 0, 1, 1);
  const std::string window = bytes_of(0, 0, width - 1, height - 1);
  attribute("channels", "chlist", channels + '\0');
  attribute("compression", "compression", bytes_of('\0'));
  attribute("dataWindow", "box2i", window);
  attribute("displayWindow", "box2i", window);
  attribute("lineOrder", "lineOrder", bytes_of('\0'));
  attribute("pixelAspectRatio", "float", bytes_of(1.0f));
  attribute("screenWindowCenter", "v2f", bytes_of(0.0f, 0.0f));
  attribute("screenWindowWidth", "float", bytes_of(1.0f));
  return bytes + '\0';
}

}  // namespace

ExrWriter::ExrWriter(Output& output, std::string name, uint32_t width, uint32_t height)
    : output_(output), name_(std::move(name)), width_(width), row_(size_t(4) * width) {
  std::string start = header(width, height);
  const uint64_t first_row = start.size() + sizeof(uint64_t) * height;
  const uint64_t row_size = 2 * sizeof(uint32_t) + row_.size() * sizeof(float);
  for (uint32_t y = 0; y < height; ++y) start += bytes_of(first_row + y * row_size);
  output_.write(name_, start);
}

void ExrWriter::add(const std::array<float, 4>& rgba) {
  for (size_t channel = 0; channel < 4; ++channel)
    row_[(3 - channel) * width_ + x_] = rgba[channel];
  if (++x_ < width_) return;
  const size_t size = row_.size() * sizeof(float);
  output_.write(
      name_,
      bytes_of(y_++, uint32_t(size)).append(reinterpret_cast<const char*>(row_.data()), size));
  x_ = 0;
}

void ExrWriter::finish() {
  while (x_ > 0) add({});
}

}  // namespace rubble::exporting
