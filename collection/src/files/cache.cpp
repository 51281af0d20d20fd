#include <algorithm>
#include <cmath>
#include <optional>
#include <rubble/cache.hpp>
#include <utility>

#include "checker.hpp"
#include "files/births.hpp"
#include "files/cache_contents.hpp"
#include "files/collection_file.hpp"
#include "files/exact_motion.hpp"

namespace rubble {
namespace {

const char* const kMotionEncoding = "motion.encoding";

Result<void> check_frame(const CacheFrame& frame, uint32_t index, size_t track_count,
                         const files::TrackOrder& order) {
  checks::Checker check;
  check.require_count(frame.transforms.size(), "transforms", track_count, "tracks");
  check.require_count(frame.scales.size(), "scales", track_count, "tracks");
  check.require_each(frame.transforms, "track", "has a position that is not finite",
                     [](const Transform& t) { return is_finite(t.position); });
  check.require_each(
      frame.transforms, "track", "has a rotation that is not a unit quaternion",
      [](const Transform& t) { return std::abs(dot(t.rotation, t.rotation) - 1) <= 1e-2f; });
  check.require_each(frame.scales, "track", "has a scale that is not from 0 to 1",
                     [](float scale) { return scale >= 0 && scale <= 1; });
  const Result<void> valid = check.ok() ? order.check_parents(frame, index) : check.result();
  if (valid) return {};
  return Error{"frame " + std::to_string(index) + ": " + valid.error().message};
}

Error in_file(const std::filesystem::path& path, const std::string& message) {
  return {path.string() + ": " + message};
}

}  // namespace

size_t CacheContents::track_count() const {
  size_t count = bodies.size();
  for (const Destructible& destructible : destructibles)
    count += destructible.collection.pieces().size();
  return count;
}

struct Cache::File {
  std::filesystem::path path;
  ContainerReader reader;
  CacheContents contents;
  files::TrackOrder order;
  std::unique_ptr<files::ExactMotionReader> motion;
};

const CacheContents& Cache::contents() const { return file_->contents; }

uint32_t Cache::frame_count() const { return file_->motion->frame_count(); }

Result<CacheFrame> Cache::frame(uint32_t index) const {
  if (index >= frame_count())
    return in_file(file_->path, "there is no frame " + std::to_string(index) + ": it has " +
                                    std::to_string(frame_count()) + " frames");
  auto frame = files::within_memory(file_->path, [&]() -> Result<CacheFrame> {
    const auto stored = file_->motion->frame(index);
    if (!stored) return stored.error();
    return file_->order.from_stored(*stored, index);
  });
  if (!frame) return frame;
  if (const auto valid = check_frame(*frame, index, contents().track_count(), file_->order); !valid)
    return file_->reader.invalid(valid.error().message);
  return frame;
}

Result<Cache> load_cache(const std::filesystem::path& path) {
  return files::within_memory(path, [&]() -> Result<Cache> {
    const auto reader = ContainerReader::open(path, FileKind::Cache);
    if (!reader) return reader.error();
    const auto letters = reader->read<char>(kMotionEncoding);
    if (!letters) return letters.error();
    if (const std::string encoding(letters->begin(), letters->end());
        encoding != files::kExactMotion)
      return in_file(path,
                     "written by a newer rubble: this one cannot read the motion encoding \"" +
                         encoding + "\"");
    auto contents = files::read_contents(*reader);
    if (!contents) return contents.error();
    auto motion = files::ExactMotionReader::open(*reader, contents->track_count());
    if (!motion) return motion.error();
    for (const CacheContents::Destructible& destructible : contents->destructibles)
      if (const auto valid = files::check_births(destructible, (*motion)->frame_count()); !valid)
        return reader->invalid(valid.error().message);
    files::TrackOrder order(*contents);
    return Cache(std::make_shared<Cache::File>(
        Cache::File{path, *reader, std::move(*contents), std::move(order), std::move(*motion)}));
  });
}

struct CacheWriter::File {
  std::filesystem::path path;
  ContainerWriter writer;
  CacheContents contents;                    ///< Written last, as it may grow.
  std::vector<size_t> piece_counts{};        ///< For each destructible: those that have tracks.
  std::optional<files::TrackOrder> order{};  ///< None from a cut until the next frame.
  files::ExactMotionWriter motion{};
  uint32_t frame_count = 0;
  Result<void> status{};  ///< An error once nothing more can be written.

  Result<void> check_piece_counts() const {
    for (size_t i = 0; i < piece_counts.size(); ++i)
      if (contents.destructibles[i].collection.pieces().size() != piece_counts[i])
        return in_file(path, "destructible \"" + contents.destructibles[i].name + "\": piece " +
                                 std::to_string(piece_counts[i]) + " has not been added");
    return {};
  }

  template <class Job>
  Result<void> write(const Job& job) {
    if (status) status = files::within_memory(path, job);
    return status;
  }
};

CacheWriter::CacheWriter(std::unique_ptr<File> file) : file_(std::move(file)) {}
CacheWriter::CacheWriter(CacheWriter&&) noexcept = default;
CacheWriter& CacheWriter::operator=(CacheWriter&&) noexcept = default;
CacheWriter::~CacheWriter() = default;

Result<CacheWriter> CacheWriter::create(const std::filesystem::path& path,
                                        const CacheContents& contents) {
  return files::within_memory(path, [&]() -> Result<CacheWriter> {
    if (const auto valid = files::check_contents(contents); !valid)
      return in_file(path, valid.error().message);
    auto writer = ContainerWriter::create(path, FileKind::Cache);
    if (!writer) return writer.error();
    writer->append(kMotionEncoding, view_of(files::kExactMotion));
    if (!writer->status()) return writer->status().error();
    auto file = std::make_unique<File>(File{path, std::move(*writer), contents});
    for (const CacheContents::Destructible& destructible : contents.destructibles)
      file->piece_counts.push_back(destructible.collection.pieces().size());
    return CacheWriter(std::move(file));
  });
}

Result<void> CacheWriter::add_pieces(uint32_t destructible, const Collection& grown,
                                     uint32_t parent, uint32_t count) {
  if (destructible >= file_->piece_counts.size())
    return in_file(file_->path, "there is no destructible " + std::to_string(destructible));
  CacheContents::Destructible& owner = file_->contents.destructibles[destructible];
  size_t& pieces = file_->piece_counts[destructible];
  const std::span<const Piece> before = owner.collection.pieces().first(pieces);
  checks::Checker check;
  check.require(parent < pieces, "piece", parent, "does not exist");
  check.require(count > 0, "piece", parent, "is cut into no pieces");
  check.require(std::none_of(owner.births.begin(), owner.births.end(),
                             [&](CacheContents::Birth birth) { return birth.parent == parent; }),
                "piece", parent, "is cut twice");
  if (grown.pieces().size() < pieces + count)
    check.fail("the grown collection has fewer than " + std::to_string(pieces + count) + " pieces");
  else if (!std::equal(before.begin(), before.end(), grown.pieces().begin()))
    check.fail("the grown collection does not start with the pieces that there are");
  if (!check.ok())
    return in_file(file_->path,
                   "destructible \"" + owner.name + "\": " + check.result().error().message);
  return file_->write([&] {
    owner.births.insert(owner.births.end(), count, {parent, file_->frame_count});
    owner.collection = grown;
    pieces += count;
    file_->order.reset();
    return Result<void>();
  });
}

Result<void> CacheWriter::add_frame(const CacheFrame& frame) {
  if (auto whole = file_->check_piece_counts(); !whole) return whole;
  if (!file_->order) file_->order.emplace(file_->contents);
  const files::TrackOrder& order = *file_->order;
  if (const auto valid =
          check_frame(frame, file_->frame_count, file_->contents.track_count(), order);
      !valid)
    return in_file(file_->path, valid.error().message);
  return file_->write([&] {
    file_->motion.add(order.to_stored(frame), file_->writer);
    ++file_->frame_count;
    return file_->writer.status();
  });
}

Result<void> CacheWriter::finish() {
  if (auto whole = file_->check_piece_counts(); !whole) return whole;
  auto finished = file_->write([&] {
    file_->motion.flush(file_->writer);
    files::write_contents(file_->writer, file_->contents);
    return file_->writer.finish();
  });
  if (finished) file_->status = in_file(file_->path, "cannot write: it is already finished");
  return finished;
}

}  // namespace rubble
