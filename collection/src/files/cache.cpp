#include <cmath>
#include <rubble/cache.hpp>
#include <utility>

#include "checker.hpp"
#include "files/cache_contents.hpp"
#include "files/collection_file.hpp"
#include "files/exact_motion.hpp"

namespace rubble {
namespace {

const char* const kMotionEncoding = "motion.encoding";

Result<void> check_frame(const CacheFrame& frame, uint32_t index, size_t track_count) {
  checks::Checker check;
  check.require_count(frame.transforms.size(), "transforms", track_count, "tracks");
  check.require_count(frame.removed.size(), "removed flags", track_count, "tracks");
  check.require_each(frame.transforms, "track", "has a position that is not finite",
                     [](const Transform& t) { return is_finite(t.position); });
  check.require_each(
      frame.transforms, "track", "has a rotation that is not a unit quaternion",
      [](const Transform& t) { return std::abs(dot(t.rotation, t.rotation) - 1) <= 1e-2f; });
  check.require_each(frame.removed, "track", "has a removed flag above 1",
                     [](uint8_t flag) { return flag <= 1; });
  if (check.ok()) return {};
  return Error{"frame " + std::to_string(index) + ": " + check.result().error().message};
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
  std::unique_ptr<files::ExactMotionReader> motion;
};

const CacheContents& Cache::contents() const { return file_->contents; }

uint32_t Cache::frame_count() const { return file_->motion->frame_count(); }

Result<CacheFrame> Cache::frame(uint32_t index) const {
  if (index >= frame_count())
    return in_file(file_->path, "there is no frame " + std::to_string(index) + ": it has " +
                                    std::to_string(frame_count()) + " frames");
  auto frame = files::within_memory(file_->path, [&] { return file_->motion->frame(index); });
  if (!frame) return frame;
  if (const auto valid = check_frame(*frame, index, contents().track_count()); !valid)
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
    return Cache(std::make_shared<Cache::File>(
        Cache::File{path, *reader, std::move(*contents), std::move(*motion)}));
  });
}

struct CacheWriter::File {
  std::filesystem::path path;
  ContainerWriter writer;
  size_t track_count;
  files::ExactMotionWriter motion;
  uint32_t frame_count = 0;
  Result<void> status;  ///< An error once nothing more can be written.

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
    files::write_contents(*writer, contents);
    writer->append(kMotionEncoding, view_of(files::kExactMotion));
    if (!writer->status()) return writer->status().error();
    const size_t tracks = contents.track_count();
    return CacheWriter(std::make_unique<File>(
        File{path, std::move(*writer), tracks, files::ExactMotionWriter(tracks)}));
  });
}

Result<void> CacheWriter::add_frame(const CacheFrame& frame) {
  if (const auto valid = check_frame(frame, file_->frame_count, file_->track_count); !valid)
    return in_file(file_->path, valid.error().message);
  return file_->write([&] {
    file_->motion.add(frame, file_->writer);
    ++file_->frame_count;
    return file_->writer.status();
  });
}

Result<void> CacheWriter::finish() {
  auto finished = file_->write([&] {
    file_->motion.flush(file_->writer);
    return file_->writer.finish();
  });
  if (finished) file_->status = in_file(file_->path, "cannot write: it is already finished");
  return finished;
}

}  // namespace rubble
