#include <algorithm>
#include <optional>
#include <rubble/cache.hpp>
#include <utility>

#include "checker.hpp"
#include "collection/cache_writer.hpp"
#include "collection/collection_file.hpp"
#include "files/births.hpp"
#include "files/bond_history.hpp"
#include "files/cache_checks.hpp"
#include "files/cache_contents.hpp"
#include "files/event_table.hpp"
#include "files/spool.hpp"
#include "motion/block_writer.hpp"
#include "motion/encoder.hpp"
#include "motion/frames.hpp"
#include "motion/radii.hpp"

namespace rubble {

using files::in_file;

struct CacheWriter::File {
  std::filesystem::path path;
  ContainerWriter writer;
  CacheContents contents;              ///< Written last, as it may grow.
  std::vector<size_t> piece_counts{};  ///< For each destructible: those that have tracks.
  std::optional<files::TrackOrder>
      order{};  ///< None from when tracks are added until the next frame.
  motion::Encoder encoder{contents.error};
  motion::BlockWriter blocks{};
  files::EventWriter events{};
  files::BondWriter bonds{contents.destructibles.size()};
  files::Spool<uint32_t> pose_fields{files::kPoseFields};
  files::Spool<Transform> poses{files::kPoses};
  uint32_t frame_count = 0;
  Result<void> status{};  ///< An error once nothing more can be written.

  Result<void> check_piece_counts() const {
    for (size_t i = 0; i < piece_counts.size(); ++i)
      if (contents.destructibles[i].collection.pieces().size() != piece_counts[i])
        return in_file(path, "destructible \"" + contents.destructibles[i].name + "\": piece " +
                                 std::to_string(piece_counts[i]) + " has not been added");
    return {};
  }

  void add_pose(uint32_t field, const Transform& pose) {
    pose_fields.add(field, writer);
    poses.add(pose, writer);
  }

  /// Tells the encoder of the tracks that are new to it.
  void add_tracks() {
    if (encoder.track_count() == order->size()) return;
    const motion::Radii radii(contents);
    for (uint32_t place = encoder.track_count(); place < order->size(); ++place)
      encoder.add_track(radii.of(order->number_at(place)));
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
    writer->append(motion::kEncodingArray, view_of(motion::kEncoding));
    if (!writer->status()) return writer->status().error();
    auto file = std::make_unique<File>(File{path, std::move(*writer), contents});
    for (const CacheContents::Destructible& destructible : contents.destructibles)
      file->piece_counts.push_back(destructible.collection.pieces().size());
    for (uint32_t field = 0; field < contents.fields.size(); ++field)
      for (const Transform& pose : contents.fields[field].poses) file->add_pose(field, pose);
    return CacheWriter(std::move(file));
  });
}

Result<void> CacheWriter::add_destructible(std::string name, const Collection& collection) {
  return file_->write([&] {
    file_->contents.destructibles.push_back({std::move(name), collection, {}, file_->frame_count});
    file_->piece_counts.push_back(collection.pieces().size());
    file_->bonds.add_destructible();
    file_->order.reset();
    return Result<void>();
  });
}

Result<void> CacheWriter::add_body(std::string name, const Shape& shape) {
  CacheContents::Body body{std::move(name), shape, file_->frame_count};
  if (const auto valid = files::check_body(body); !valid)
    return in_file(file_->path, valid.error().message);
  return file_->write([&] {
    file_->contents.bodies.push_back(std::move(body));
    file_->order.reset();
    return Result<void>();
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

Result<void> CacheWriter::set_bonds(uint32_t destructible, const CacheBonds& bonds) {
  if (destructible >= file_->piece_counts.size())
    return in_file(file_->path, "there is no destructible " + std::to_string(destructible));
  const CacheContents::Destructible& owner = file_->contents.destructibles[destructible];
  if (const auto valid = files::check_bonds(bonds, owner.collection.bonds().size()); !valid)
    return in_file(file_->path, "destructible \"" + owner.name + "\": " + valid.error().message);
  return file_->write([&] {
    file_->bonds.set(destructible, bonds, file_->frame_count, file_->writer);
    return file_->writer.status();
  });
}

Result<void> CacheWriter::add_field_pose(uint32_t field, const Transform& pose) {
  if (field >= file_->contents.fields.size())
    return in_file(file_->path, "there is no field " + std::to_string(field));
  if (!motion::is_pose(pose))
    return in_file(file_->path, "field \"" + file_->contents.fields[field].name +
                                    "\": a pose must be finite, with a unit quaternion");
  return file_->write([&] {
    file_->add_pose(field, pose);
    return file_->writer.status();
  });
}

Result<void> CacheWriter::add_frame(const CacheFrame& frame, std::span<const CacheEvent> events) {
  if (auto whole = file_->check_piece_counts(); !whole) return whole;
  if (!file_->order) file_->order.emplace(file_->contents);
  const files::TrackOrder& order = *file_->order;
  if (const auto valid = files::check_frame(frame, file_->frame_count, order); !valid)
    return in_file(file_->path, valid.error().message);
  if (const auto valid = files::check_events(events, file_->contents); !valid)
    return in_file(file_->path,
                   "frame " + std::to_string(file_->frame_count) + ": " + valid.error().message);
  return file_->write([&] {
    file_->add_tracks();
    file_->blocks.add(file_->encoder.encode(order.to_stored(frame)), file_->writer);
    for (CacheEvent event : events) {
      event.frame = file_->frame_count;
      if (event.track != CacheEvent::kNone) event.track = order.place_of(event.track);
      file_->events.add(event, file_->writer);
    }
    ++file_->frame_count;
    return file_->writer.status();
  });
}

Result<void> CacheWriter::finish() {
  if (auto whole = file_->check_piece_counts(); !whole) return whole;
  auto finished = file_->write([&] {
    std::vector<Transform> origins = file_->encoder.origins();
    origins.resize(file_->contents.track_count());  // Some may be in no frame.
    file_->blocks.finish(origins, file_->writer);
    file_->events.finish(file_->writer);
    file_->bonds.finish(file_->contents, file_->writer);
    file_->pose_fields.flush(file_->writer);
    file_->poses.flush(file_->writer);
    files::write_contents(file_->writer, file_->contents);
    return file_->writer.finish();
  });
  if (finished) file_->status = in_file(file_->path, "cannot write: it is already finished");
  return finished;
}

}  // namespace rubble
