#include "core/file.hpp"

#include <sys/stat.h>
#include <zstd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <atomic>
#include <cstring>
#include <map>
#include <thread>

#include "core/container.hpp"
#include "core/hash.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/full_disk.hpp"

using namespace rubble;
using namespace rubble::test;
namespace fs = std::filesystem;

namespace {

auto file_count(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator());
}

std::vector<uint32_t> noise(size_t count) {
  Random random(count);
  std::vector<uint32_t> values(count);
  for (uint32_t& value : values) value = uint32_t(random.bits());
  return values;
}

const std::vector<Array> kSmallArrays = {{"bytes", 1, std::vector<uint8_t>{1, 2, 3}},
                                         {"signed", 2, std::vector<int32_t>{-1, 5, 7, -9}},
                                         {"empty", 4, std::vector<uint32_t>{}},
                                         {"floats", 3, std::vector<float>{0.5f, -2, 1e9f}},
                                         {"doubles", 1, std::vector<double>{0.1, 1e300}}};

Result<void> save(const fs::path& path, const std::vector<Array>& arrays,
                  Packing packing = Packing::Planes) {
  auto writer = ContainerWriter::create(path, FileKind::Collection);
  if (!writer) return writer.error();
  for (const Array& array : arrays) writer->append(array.name, view_of(array), packing);
  return writer->finish();
}

Result<std::vector<Array>> load(const fs::path& path) {
  const auto reader = ContainerReader::open(path, FileKind::Collection);
  if (!reader) return reader.error();
  std::vector<Array> arrays;
  for (const std::string& name : reader->names()) {
    auto array = reader->read_array(name);
    if (!array) return array.error();
    arrays.push_back(std::move(*array));
  }
  return arrays;
}

Result<std::vector<Array>> load_bytes(const ScratchFolder& folder, const std::string& bytes) {
  fs::remove(folder / "bad");  // Some file systems flush a file that is overwritten.
  return load(folder.write("bad", bytes));
}

uint64_t number_at(const std::string& file, size_t at, size_t size) {
  uint64_t value = 0;
  for (size_t i = 0; i < size; ++i) value |= uint64_t(uint8_t(file.at(at + i))) << 8 * i;
  return value;
}

size_t table_start(const std::string& file) {
  return file.size() - 24 - number_at(file, file.size() - 24, 8);
}

uint64_t table_checksum(const std::string& file) {
  return XXH3_64bits(&file[table_start(file)], file.size() - 24 - table_start(file));
}

struct PlainArray {
  uint64_t type, width;
  std::string bytes;
};

/// Follows docs/formats.md, without the library.
std::map<std::string, PlainArray> read_as_documented(const std::string& file) {
  REQUIRE(file.substr(0, 12) == std::string("\x89RGC\r\n\x1a\n\1\0\0\0", 12));
  REQUIRE(file.ends_with(file.substr(0, 8)));
  REQUIRE(number_at(file, file.size() - 16, 8) == table_checksum(file));
  std::map<std::string, PlainArray> arrays;
  size_t at = table_start(file);
  const auto number = [&](size_t size) { return number_at(file, (at += size) - size, size); };
  while (at < file.size() - 24) {
    const size_t name_size = number(4);
    PlainArray& array = arrays[file.substr(at, name_size)];
    at += name_size;
    array.type = number(1);
    const size_t value_size = std::array{1, 4, 4, 4, 8}.at(array.type);
    const size_t planes = number(1) == 1 ? value_size : 1;
    array.width = number(4);
    for (uint64_t chunks = number(4); chunks > 0; --chunks) {
      const size_t offset = number(8), stored = number(4), size = number(4);
      REQUIRE(number(8) == XXH3_64bits(&file[offset], stored));
      std::string chunk(size, '\0');
      REQUIRE(ZSTD_decompress(chunk.data(), size, &file[offset], stored) == size);
      for (size_t i = 0; i < size; ++i)
        array.bytes += chunk[i % planes * (size / planes) + i / planes];
    }
  }
  return arrays;
}

}  // namespace

TEST_CASE("hash_bytes is XXH3") {
  CHECK(hash_bytes(nullptr, 0) == 0x2d06800538d394c2);
  CHECK(hash_bytes("rubble", 6, 7) == XXH3_64bits_withSeed("rubble", 6, 7));
}

TEST_CASE("a file is read back as it was written") {
  const ScratchFolder folder;
  for (const std::string& content :
       {std::string("a\0\r\nb", 5), std::string(), std::string(99999, 'x')}) {
    must(write_file(folder / "file", content));
    CHECK(must(read_file(folder / "file")) == content);
  }
  CHECK(file_count(folder) == 1);
#ifndef _WIN32
  must(write_file(folder / std::string(255, 'n'), "the longest name"));

  fs::create_symlink("file", folder / "link");
  must(write_file(folder / "link", "through the link"));
  CHECK(must(read_file(folder / "file")) == "through the link");
#endif
}

#ifndef _WIN32
TEST_CASE("file errors name the path and the cause") {
  const ScratchFolder folder;
  check_error(read_file(folder / "absent"), "absent: cannot read: No such file");
  check_error(read_file(folder.path()), "directory");
  check_error(write_file(folder / "absent/file", ""), "absent/file: cannot write: No such file");
  check_error(write_file(folder.path(), ""), "it is a folder");
  check_error(load(folder / "absent"), "absent: cannot read: No such file");
  check_error(load(folder.path()), "it is a folder");
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  check_error(write_file(folder / "pipe", ""), "not an ordinary file");
  check_error(load(folder / "pipe"), "not an ordinary file");
}

TEST_CASE("a failed or abandoned write leaves the earlier file and nothing else") {
  const ScratchFolder folder;
  const fs::path path = folder.write("file", "earlier");
  // A small write fails only when it is flushed.
  const size_t size = GENERATE(200, 100000);
  Result<void> plain, container;
  {
    const FullDisk disk(100);
    plain = write_file(path, std::string(size, 'x'));
    container = save(path, {{"noise", 1, noise(size)}});
  }
  check_error(plain, "file: cannot write: File too large");
  check_error(container, "file: cannot write: File too large");
  must(ContainerWriter::create(path, FileKind::Cache)).append("noise", view_of(noise(size)));
  CHECK(must(read_file(path)) == "earlier");
  CHECK(file_count(folder) == 1);
}

TEST_CASE("writers of one path never mix their bytes") {
  const ScratchFolder folder;
  std::atomic<int> faults = 0;
  std::vector<std::thread> threads;
  for (const char letter : {'a', 'b', 'c', 'd'})
    threads.emplace_back([&, letter] {
      for (int i = 0; i < 20; ++i) {
        faults += !write_file(folder / "file", std::string(50000, letter));
        const auto seen = read_file(folder / "file");
        faults += !seen || *seen != std::string(50000, (*seen)[0]);
      }
    });
  for (std::thread& thread : threads) thread.join();
  CHECK(faults == 0);
  CHECK(file_count(folder) == 1);
}

#endif

TEST_CASE("a container holds its arrays as documented") {
  const ScratchFolder folder;
  const Packing packing = GENERATE(Packing::Plain, Packing::Planes);
  std::vector<Array> arrays = kSmallArrays;
  arrays.push_back({"several chunks", 3, noise(600000)});
  arrays.push_back({"zeros", 1, std::vector<uint8_t>(3 << 20)});
  must(save(folder / "a", arrays, packing));
  CHECK((must(load(folder / "a")) == arrays));

  const std::string file = must(read_file(folder / "a"));
  must(save(folder / "b", arrays, packing));
  CHECK((must(read_file(folder / "b")) == file));

  const auto plain = read_as_documented(file);
  CHECK(plain.size() == arrays.size());
  for (const Array& array : arrays) {
    const auto bytes = view_of(array).bytes;
    const PlainArray& found = plain.at(array.name);
    CHECK(found.type == array.values.index());
    CHECK(found.width == array.width);
    CHECK((found.bytes ==
           std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size())));
  }
}

TEST_CASE("any rows of a streamed array can be read alone") {
  const ScratchFolder folder;
  const std::vector<uint32_t> values = noise(700000);
  auto writer = must(ContainerWriter::create(folder / "file", FileKind::Cache));
  std::span<const uint32_t> rest = values;
  for (const size_t count : {5, 0, 600000, 1, 99994}) {
    writer.append("values", view_of(rest.first(count)), Packing::Planes);
    writer.append("between", view_of(std::vector<float>{1}));
    rest = rest.subspan(count);
  }
  must(writer.finish());
  check_error(writer.finish(), "already finished");

  const auto reader = must(ContainerReader::open(folder / "file", FileKind::Cache));
  for (const auto& range : {std::pair{0, 5}, {3, 4}, {4, 699996}, {300000, 1}, {700000, 0}})
    CHECK((must(reader.read<uint32_t>("values", range.first, range.second)) ==
           std::vector(values.begin() + range.first, values.begin() + range.first + range.second)));
  check_error(reader.read<uint32_t>("values", 699999, 2), "\"values\" is too short");
  check_error(reader.read<uint32_t>("values", 2, ~uint64_t(0)), "too short");
  check_error(reader.read<float>("values"), "wrong type or width");
  check_error(reader.read<Vec3>("between"), "wrong type or width");
  check_error(reader.read<float>("absent"), "\"absent\" is missing");

  fs::resize_file(folder / "file", 1000);
  check_error(reader.read<uint32_t>("values"), "cut short");
}

TEST_CASE("a container says what kind of file it is, and what is wrong with it") {
  const ScratchFolder folder;
  must(save(folder / "good", kSmallArrays));
  must(must(ContainerWriter::create(folder / "cache", FileKind::Cache)).finish());
  folder.write("text", "v 0 0 0");
  folder.write("empty", "");

  check_error(load(folder / "cache"), "cache: this is a cache (.rcache), not a collection (.rgc)");
  check_error(load(folder / "text"), "text: not a rubble collection");
  check_error(load(folder / "empty"), "empty: the file is empty");
  std::string file = must(read_file(folder / "good"));
  file[14] ^= 1;
  check_error(load(folder.write("bad", file)), "damaged: the array \"bytes\" fails its checksum");
  file[8] = 2;
  check_error(load(folder.write("new", file)), "newer rubble: its format version is 2");
}

TEST_CASE("every truncation and every damaged byte of a container is noticed") {
  const ScratchFolder folder;
  must(save(folder / "good", kSmallArrays));
  const std::string file = must(read_file(folder / "good"));
  for (size_t at = 0; at < file.size(); ++at) {
    CAPTURE(at);
    if (at > 0) check_error(load_bytes(folder, file.substr(0, at)), "cut short");
    for (const int flip : {0x01, 0x80, 0xff}) {
      std::string bad = file;
      bad[at] = char(bad[at] ^ flip);
      CHECK_FALSE(load_bytes(folder, bad).ok());
    }
  }
}

TEST_CASE("a wrong table with a right checksum cannot change how much is read") {
  const ScratchFolder folder;
  must(save(folder / "good", kSmallArrays));
  const std::string file = must(read_file(folder / "good"));
  for (size_t at = table_start(file); at < file.size() - 24; ++at) {
    for (const int flip : {0x01, 0x04, 0xff}) {
      CAPTURE(at, flip);
      std::string bad = file;
      bad[at] = char(bad[at] ^ flip);
      const uint64_t checksum = table_checksum(bad);
      std::memcpy(&bad[bad.size() - 16], &checksum, 8);
      // A changed name, type or width may well be another valid file.
      const auto arrays = load_bytes(folder, bad);
      if (!arrays) continue;
      REQUIRE(arrays->size() == kSmallArrays.size());
      for (size_t i = 0; i < arrays->size(); ++i)
        CHECK(view_of((*arrays)[i]).bytes.size() == view_of(kSmallArrays[i]).bytes.size());
    }
  }
}
