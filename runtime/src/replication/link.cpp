#include "replication/link.hpp"

#include <algorithm>

namespace rubble::replication {
namespace {

constexpr size_t kHeaders = 28;  // UDP's and IPv4's.
/// The share of a second's budget that may be saved up. The rest comes evenly, so that no second
/// gets more than the whole.
constexpr double kBurst = 0.15;
/// A packet counts as lost after this many round trips, plus this many seconds.
constexpr double kPatience = 1.25, kGrace = 0.05;
/// It is remembered for longer, or a slow link's round trip could never be learnt; s.
constexpr double kMemory = 5;
/// Further requests for what the server lacks wait until these have been answered.
constexpr ptrdiff_t kMostRefusals = 256;

}  // namespace

Link::Link(const Bandwidth& bandwidth, double time)
    : packet_size_(bandwidth.packet_size),
      burst_(kBurst * bandwidth.bytes_per_second),
      rate_(bandwidth.bytes_per_second - burst_),
      credit_(burst_),
      credit_time_(time) {}

void Link::settle(Flight& flight) {
  for (const auto& [key, parcel] : flight.parcels) {
    const auto feed = feeds_.find(key);
    if (feed == feeds_.end() || feed->second.address().ticket != parcel.address.ticket) continue;
    feed->second.on_settled(parcel, flight.arrived);
    if (flight.arrived && parcel.notice > Notice::Ready) feeds_.erase(feed);
  }
  flight.parcels.clear();
}

void Link::fill(BulletinWriter& out, size_t size, const Occasion& now, Flight& flight) {
  struct Entry {
    uint32_t key;
    Feed* feed;
    Parcel parcel;
  };
  std::vector<Entry> entries;
  std::vector<Feed::Need> needs;
  std::vector<size_t> owners;  // For each need, its entry.
  for (auto& [key, feed] : feeds_) {
    feed.prepare();
    feed.list_needs(now, needs);
    owners.resize(needs.size(), entries.size());
    entries.push_back({key, &feed, {feed.address(), now.time}});
  }

  // Marks come first, since a pose is of no use until the client has its cluster.
  out.set_limit(needs.empty() ? size : size * 3 / 4);
  for (Entry& entry : entries) {
    entry.feed->write_notice(out, entry.parcel);
    entry.feed->write_marks(out, entry.parcel);
  }
  out.set_limit(size);
  std::vector<std::pair<float, size_t>> order;
  order.reserve(needs.size());
  for (size_t i = 0; i < needs.size(); ++i) order.emplace_back(-needs[i].urgency, i);
  std::ranges::sort(order);
  for (const auto& [urgency, i] : order) {
    Entry& entry = entries[owners[i]];
    if (!entry.feed->write_pose(needs[i], now, out, entry.parcel)) break;
  }

  for (auto& [key, feed, parcel] : entries) {
    if (!parcel.notice && parcel.items.empty() && parcel.pieces.empty()) continue;
    feed->on_sent(parcel);
    flight.parcels.emplace_back(key, std::move(parcel));
  }
}

std::span<const uint8_t> Link::write(const Occasion& now) {
  const double timeout = std::min(kPatience * round_trip_ + kGrace, kMemory);
  for (Flight& flight : flights_)
    if (now.time - flight.time > timeout) settle(flight);
  while (!flights_.empty() && now.time - flights_.front().time > kMemory) flights_.pop_front();

  credit_ = std::min(credit_ + rate_ * (now.time - credit_time_), burst_);
  credit_time_ = now.time;
  // Small packets would spend the budget on headers.
  if (credit_ < std::min(burst_, double(packet_size_ + kHeaders)) / 2) return {};

  BulletinWriter out(sent_ + 1, now.time);
  Flight flight{sent_ + 1, now.time};
  fill(out, std::min(packet_size_, size_t(credit_) - kHeaders), now, flight);
  if (flight.parcels.empty()) return {};
  ++sent_;
  flights_.push_back(std::move(flight));
  packet_ = out.finish();
  credit_ -= double(packet_.size() + kHeaders);
  return packet_;
}

void Link::subscribe(const Request& request, const Subjects& subjects, double time) {
  const auto old = feeds_.find(request.key);
  if (old != feeds_.end() && old->second.address().ticket >= request.ticket) return;
  const auto subject = subjects.find(request.key);
  const auto has_ended = [](const auto& entry) { return entry.second.has_ended(); };
  if (subject != subjects.end())
    feeds_.insert_or_assign(request.key, Feed(request, subject->second, time));
  else if (std::ranges::count_if(feeds_, has_ended) < kMostRefusals)
    feeds_.insert_or_assign(request.key, Feed(request, nullptr, time));
}

Result<void> Link::read(std::span<const uint8_t> packet, const Subjects& subjects, double time) {
  const Result<Reply> reply = read_reply(packet);
  if (!reply) return reply.error();
  if (reply->receipts.newest > sent_) return damaged("it answers a packet that was never sent");
  if (reply->sequence > uint64_t(heard_) + kLongestGap) return damaged("it is out of sequence");

  for (Flight& flight : flights_) {
    if (flight.arrived || !reply->receipts.has(flight.sequence)) continue;
    flight.arrived = true;
    round_trip_ += (time - flight.time - round_trip_) / 8;
    settle(flight);
  }
  if (reply->sequence <= heard_) return {};
  heard_ = reply->sequence;
  for (const uint32_t ticket : reply->drops)
    std::erase_if(feeds_, [&](const auto& feed) { return feed.second.address().ticket == ticket; });
  for (const Request& request : reply->requests) subscribe(request, subjects, time);
  return {};
}

}  // namespace rubble::replication
