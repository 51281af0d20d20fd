#include <rubble/cache.hpp>
#include <utility>

#include "collection/collection_file.hpp"
#include "files/births.hpp"
#include "files/bond_history.hpp"
#include "files/cache_checks.hpp"
#include "files/cache_contents.hpp"
#include "files/event_table.hpp"
#include "motion/block_reader.hpp"

namespace rubble {

using files::in_file;

size_t CacheContents::track_count() const {
  size_t count = bodies.size();
  for (const Destructible& destructible : destructibles)
    count += destructible.collection.pieces().size();
  return count;
}

struct Cache::File {
  File(std::filesystem::path file_path, const ContainerReader& container, CacheContents held)
      : path(std::move(file_path)), reader(container), contents(std::move(held)) {}

  std::filesystem::path path;
  ContainerReader reader;
  CacheContents contents;
  files::TrackOrder order{contents};
  motion::BlockReader blocks{reader, contents.error};
  files::EventReader events{reader};
  files::BondReader bonds{reader};

  Result<void> open() {
    if (auto opened = blocks.open(order.size()); !opened) return opened;
    for (const CacheContents::Destructible& destructible : contents.destructibles)
      if (const auto valid = files::check_births(destructible, blocks.frame_count()); !valid)
        return reader.invalid(valid.error().message);
    if (order.last_birth() > blocks.frame_count())
      return reader.invalid("an object begins after the last frame");
    if (auto opened = events.open(blocks.frame_count()); !opened) return opened;
    return bonds.open(contents);
  }

  Error no_frame(uint32_t index) const {
    return in_file(path, "there is no frame " + std::to_string(index) + ": it has " +
                             std::to_string(blocks.frame_count()) + " frames");
  }
};

const CacheContents& Cache::contents() const { return file_->contents; }

uint32_t Cache::frame_count() const { return file_->blocks.frame_count(); }

uint64_t Cache::event_count() const { return file_->events.count(); }

uint64_t Cache::motion_bytes() const { return file_->reader.stored_size("motion."); }

Result<CacheFrame> Cache::frame(uint32_t index) const {
  if (index >= frame_count()) return file_->no_frame(index);
  auto frame = files::within_memory(file_->path, [&]() -> Result<CacheFrame> {
    const auto stored = file_->blocks.frame(index);
    if (!stored) return stored.error();
    return file_->order.from_stored(*stored, index);
  });
  if (!frame) return frame;
  if (const auto valid = files::check_frame(*frame, index, file_->order); !valid)
    return file_->reader.invalid(valid.error().message);
  return frame;
}

Result<CacheBonds> Cache::bonds(uint32_t destructible, uint32_t frame) const {
  if (destructible >= contents().destructibles.size())
    return in_file(file_->path, "there is no destructible " + std::to_string(destructible));
  if (frame >= frame_count()) return file_->no_frame(frame);
  return files::within_memory(file_->path, [&] { return file_->bonds.at(destructible, frame); });
}

Result<std::vector<CacheEvent>> Cache::events(Range frames) const {
  auto events = files::within_memory(file_->path, [&] { return file_->events.of(frames); });
  if (!events) return events;
  for (CacheEvent& event : *events)
    if (event.track < file_->order.size()) event.track = file_->order.number_at(event.track);
  if (const auto valid = files::check_events(*events, contents()); !valid)
    return file_->reader.invalid(valid.error().message);
  return events;
}

Result<Cache> load_cache(const std::filesystem::path& path) {
  return files::within_memory(path, [&]() -> Result<Cache> {
    const auto reader = ContainerReader::open(path, FileKind::Cache);
    if (!reader) return reader.error();
    const auto letters = reader->read<char>(motion::kEncodingArray);
    if (!letters) return letters.error();
    if (const std::string encoding(letters->begin(), letters->end()); encoding != motion::kEncoding)
      return in_file(path,
                     "written by another rubble: this one cannot read the motion encoding \"" +
                         encoding + "\"");
    auto contents = files::read_contents(*reader);
    if (!contents) return contents.error();
    auto file = std::make_shared<Cache::File>(path, *reader, std::move(*contents));
    if (const auto opened = file->open(); !opened) return opened.error();
    return Cache(std::move(file));
  });
}

}  // namespace rubble
