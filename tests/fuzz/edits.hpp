// Turns a fuzzer's bytes into a changed container whose checksums hold, or little would be reached.
#pragma once

#include <cstring>
#include <span>

#include "core/container.hpp"
#include "core/file.hpp"
#include "core/hash.hpp"

namespace rubble::fuzz {

class Input {
 public:
  Input(const uint8_t* data, size_t size) : rest_(data, size) {}

  bool empty() const { return rest_.empty(); }
  /// Fewer, at the end.
  std::span<const uint8_t> take(size_t count) {
    const std::span<const uint8_t> taken = rest_.first(std::min(count, rest_.size()));
    rest_ = rest_.subspan(taken.size());
    return taken;
  }
  size_t number(size_t bytes) {
    size_t value = 0;
    for (const uint8_t byte : take(bytes)) value = value << 8 | byte;
    return value;
  }

 private:
  std::span<const uint8_t> rest_;
};

class Sample {
 public:
  Sample(const char* name, FileKind kind) : kind_(kind) {
    const std::filesystem::path path = std::filesystem::path(RUBBLE_SAMPLES) / name;
    file_ = *read_file(path);
    const ContainerReader reader = *ContainerReader::open(path, kind);
    for (const std::string& each : reader.names()) arrays_.push_back(*reader.read_array(each));
  }

  std::string changed(Input& input) const {
    return input.number(1) % 8 == 0 ? with_table_changed(input) : with_arrays_changed(input);
  }

 private:
  std::string with_table_changed(Input& input) const {
    std::string file = file_;
    char* const footer = file.data() + file.size() - 24;
    uint64_t size = 0;
    std::memcpy(&size, footer, 8);
    while (!input.empty()) {
      const size_t place = input.number(2) % size;
      (footer - size)[place] = char(input.number(1));
    }
    const uint64_t checksum = hash_bytes(footer - size, size);
    std::memcpy(footer + 8, &checksum, 8);
    return file;
  }

  std::string with_arrays_changed(Input& input) const {
    std::vector<Array> arrays = arrays_;
    while (!input.empty()) {
      Array& array = arrays[input.number(2) % arrays.size()];
      const size_t kind = input.number(1), place = input.number(2);
      std::visit(
          [&](auto& values) {
            if (kind % 8 == 0)
              return values.resize(place % (values.size() / array.width + 3) * array.width);
            if (values.empty()) return;
            auto& value = values[place % values.size()];
            const std::span<const uint8_t> bytes = input.take(sizeof value);
            if (kind % 8 < 4 && !bytes.empty())
              value = bytes[0];
            else if (!bytes.empty())
              std::memcpy(&value, bytes.data(), bytes.size());
          },
          array.values);
    }
    std::vector<uint8_t> file;
    ContainerWriter writer = ContainerWriter::create(file, kind_);
    for (const Array& array : arrays) writer.append(array.name, view_of(array));
    writer.finish();
    return {file.begin(), file.end()};
  }

  FileKind kind_;
  std::string file_;
  std::vector<Array> arrays_;
};

}  // namespace rubble::fuzz
