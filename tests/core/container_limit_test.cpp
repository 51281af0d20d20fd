#include "container/format.hpp"
#include "support/catch.hpp"

namespace rubble::test::container_limit_test {
namespace {

TEST_CASE("a small file that would unpack to over 4 GiB is neither written nor read") {
  const std::vector<uint8_t> zeros(container::kMaxChunkSize);
  std::vector<uint8_t> bytes;
  ContainerWriter writer = ContainerWriter::create(bytes, FileKind::Collection);
  for (int chunk = 0; chunk <= 4096; ++chunk) writer.append("zeros", view_of(zeros));
  check_error(writer.finish(), "limit of 4 GiB");

  container::Table table;
  container::Entry& entry = table.insert({"zeros", ValueType::U8, Packing::Plain, 1});
  const size_t stored = (bytes.size() - container::kHeaderSize) / 4097;
  for (size_t chunk = 0; chunk <= 4096; ++chunk)
    entry.chunks.push_back({.offset = container::kHeaderSize + chunk * stored,
                            .stored_size = uint32_t(stored),
                            .size = uint32_t(zeros.size())});
  const std::string ending = container::ending_of(table, FileKind::Collection);
  bytes.insert(bytes.end(), ending.begin(), ending.end());
  check_error(ContainerReader::open(bytes, "bomb", FileKind::Collection), "limit of 4 GiB");
}

}  // namespace
}  // namespace rubble::test::container_limit_test
