#include "files/event_table.hpp"

#include <algorithm>
#include <string>

namespace rubble::files {
namespace {

const char* const kFrames = "event.frame";
const char* const kLastFrames = "event_page.last_frame";
constexpr size_t kPageEvents = 4096;

template <class Io>
void event_arrays(Io& io, std::vector<CacheEvent>& events) {
  io.column(kFrames, events, &CacheEvent::frame);
  io.column("event.kind", events, &CacheEvent::kind);
  io.column("event.track", events, &CacheEvent::track);
  io.column("event.bond", events, &CacheEvent::bond);
  io.column("event.position", events, &CacheEvent::position);
  io.column("event.velocity", events, &CacheEvent::velocity);
  io.column("event.edge", events, &CacheEvent::size);
  io.column("event.tag", events, &CacheEvent::tag);
  io.column("event.normal", events, &CacheEvent::normal);
  io.column("event.area", events, &CacheEvent::area);
  io.column("event.cause", events, &CacheEvent::cause);
}

/// Fills a table from part of each array.
struct PageUnpacker {
  const ContainerReader& reader;
  uint64_t first, total;
  Result<void> status{};

  template <class T>
  void column(const std::string& name, std::vector<CacheEvent>& events, T CacheEvent::*member) {
    if (!status) return;
    const auto values = reader.read<T>(name, first, events.size());
    if (!values)
      status = values.error();
    else if (*reader.row_count<T>(name) != total)
      status = reader.invalid(name, "does not have a row for each event");
    else
      for (size_t i = 0; i < events.size(); ++i) events[i].*member = (*values)[i];
  }
};

}  // namespace

EventWriter::EventWriter() : last_frames_(kLastFrames) {}

void EventWriter::add(const CacheEvent& event, ContainerWriter& writer) {
  page_.push_back(event);
  if (page_.size() == kPageEvents) write_page(writer);
}

void EventWriter::finish(ContainerWriter& writer) {
  write_page(writer);
  last_frames_.flush(writer);
}

void EventWriter::write_page(ContainerWriter& writer) {
  Packer packer(writer);
  event_arrays(packer, page_);
  if (!page_.empty()) last_frames_.add(page_.back().frame, writer);
  page_.clear();
}

Result<void> EventReader::open(uint32_t frame_count) {
  const auto count = reader_.row_count<uint32_t>(kFrames);
  if (!count) return count.error();
  auto last_frames = reader_.read<uint32_t>(kLastFrames);
  if (!last_frames) return last_frames.error();
  count_ = *count;
  last_frames_ = std::move(*last_frames);
  if (last_frames_.size() != (count_ + kPageEvents - 1) / kPageEvents ||
      !std::is_sorted(last_frames_.begin(), last_frames_.end()) ||
      (count_ > 0 && last_frames_.back() >= frame_count))
    return reader_.invalid(kLastFrames, "does not have a frame for each page, in order");
  return {};
}

Result<std::vector<CacheEvent>> EventReader::of(Range frames) {
  std::vector<CacheEvent> events;
  const uint64_t end = uint64_t(frames.first) + frames.count;
  const auto first = std::lower_bound(last_frames_.begin(), last_frames_.end(), frames.first);
  const std::lock_guard lock(mutex_);
  for (size_t page = first - last_frames_.begin(); page < last_frames_.size(); ++page) {
    if (const auto turned = turn_to(page); !turned) return turned.error();
    const auto from = [&](uint64_t frame) {
      return std::partition_point(page_.begin(), page_.end(),
                                  [&](const CacheEvent& event) { return event.frame < frame; });
    };
    events.insert(events.end(), from(frames.first), from(end));
    if (last_frames_[page] >= end) break;
  }
  return events;
}

Result<void> EventReader::turn_to(size_t page) {
  if (page == page_number_) return {};
  PageUnpacker unpacker{reader_, page * kPageEvents, count_};
  std::vector<CacheEvent> events(std::min<uint64_t>(kPageEvents, count_ - unpacker.first));
  event_arrays(unpacker, events);
  if (!unpacker.status) return unpacker.status;
  const auto earlier = [](const CacheEvent& a, const CacheEvent& b) { return a.frame < b.frame; };
  if (!std::is_sorted(events.begin(), events.end(), earlier) ||
      events.back().frame != last_frames_[page] ||
      (page > 0 && events.front().frame < last_frames_[page - 1]))
    return reader_.invalid(kFrames, "is not in order");
  page_ = std::move(events);
  page_number_ = page;
  return {};
}

}  // namespace rubble::files
