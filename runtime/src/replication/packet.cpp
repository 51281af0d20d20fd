#include "replication/packet.hpp"

#include <string>

#include "core/hash.hpp"

namespace rubble::replication {
namespace {

constexpr uint8_t kVersion = 1, kUpdate = 'U', kReply = 'R';
constexpr size_t kChecksumSize = 4;
constexpr double kTicksPerSecond = 8192;
constexpr int kTimeBits = 40;
enum Kind : size_t { kMarks, kPose, kNotice, kEnd };

uint32_t checksum_of(std::span<const uint8_t> bytes) {
  return uint32_t(hash_bytes(bytes.data(), bytes.size()));
}

void begin(uint8_t kind, uint32_t sequence, BitWriter& out) {
  out.bits(kind, 8);
  out.bits(kVersion, 8);
  out.bits(sequence, 32);
}

std::vector<uint8_t> seal(const BitWriter& out) {
  std::vector<uint8_t> packet = out.bytes();
  const uint32_t checksum = checksum_of(packet);
  for (size_t i = 0; i < kChecksumSize; ++i) packet.push_back(uint8_t(checksum >> 8 * i));
  return packet;
}

/// Gives what follows the kind and the version.
Result<BitReader> open(std::span<const uint8_t> packet, uint8_t kind) {
  if (packet.size() < 2 + kChecksumSize) return damaged("it is too short");
  const std::span<const uint8_t> body = packet.first(packet.size() - kChecksumSize);
  if (BitReader(packet.last(kChecksumSize)).bits(32) != checksum_of(body))
    return damaged("its checksum is wrong");
  if (body[0] != kind)
    return Error{kind == kUpdate ? "the packet is not from a server"
                                 : "the packet is not from a client"};
  if (body[1] != kVersion)
    return Error{"the packet has version " + std::to_string(body[1]) + ", and this release reads " +
                 std::to_string(kVersion)};
  return BitReader(body.subspan(2));
}

Marks read_marks(BitReader& in) {
  Marks marks{Mark(in.bits(4)), {}};
  in.require(size_t(marks.mark) < kMarkCount);
  uint64_t next = 0;
  for (uint64_t count = in.number() + 1; count > 0 && in.ok(); --count) {
    marks.items.push_back(in.narrow(next + in.number()));
    next = marks.items.back() + uint64_t(1);
  }
  return marks;
}

}  // namespace

Error damaged(const char* why) { return {std::string("the packet is damaged: ") + why}; }

BulletinWriter::BulletinWriter(uint32_t sequence, double time) {
  begin(kUpdate, sequence, out_);
  out_.bits(uint64_t(std::llround(time * kTicksPerSecond)), kTimeBits);
}

void BulletinWriter::set_limit(size_t size) { limit_ = 8 * (size - kChecksumSize) - 2; }

template <class Write>
bool BulletinWriter::try_entry(Address address, size_t kind, const Write& write) {
  const size_t start = out_.size();
  out_.bits(kind, 2);
  out_.bits(address != address_, 1);
  if (address != address_) {
    out_.number(address.ticket - 1);
    out_.bits(address.live, 1);
  }
  const bool fits = write() && out_.size() <= limit_;
  if (fits)
    address_ = address;
  else
    out_.cut(start);
  return fits;
}

size_t BulletinWriter::add(Address address, Mark mark, std::span<const uint32_t> items) {
  const auto gap = [&](size_t i) { return i == 0 ? items[0] : items[i] - items[i - 1] - 1; };
  size_t count = 0;
  try_entry(address, kMarks, [&] {
    out_.bits(uint64_t(mark), 4);
    for (size_t size = out_.size() + size_of_number(items.size()); count < items.size(); ++count)
      if ((size += size_of_number(gap(count))) > limit_) break;
    if (count == 0) return false;
    out_.number(count - 1);
    for (size_t i = 0; i < count; ++i) out_.number(gap(i));
    return true;
  });
  return count;
}

bool BulletinWriter::add(Address address, const Pose& pose) {
  Place place = place_;
  const bool fits = try_entry(address, kPose, [&] {
    write_pose(pose, place, out_);
    return true;
  });
  if (fits) place_ = place;
  return fits;
}

bool BulletinWriter::add(Address address, Notice notice) {
  return try_entry(address, kNotice, [&] {
    out_.bits(uint64_t(notice), 2);
    return true;
  });
}

std::vector<uint8_t> BulletinWriter::finish() {
  out_.bits(kEnd, 2);
  return seal(out_);
}

Result<Bulletin> read_bulletin(std::span<const uint8_t> packet) {
  Result<BitReader> opened = open(packet, kUpdate);
  if (!opened) return opened.error();
  BitReader& in = *opened;
  Bulletin bulletin{uint32_t(in.bits(32)), double(in.bits(kTimeBits)) / kTicksPerSecond, {}};
  Address address;
  Place place{};
  for (size_t kind = in.bits(2); kind != kEnd && in.ok(); kind = in.bits(2)) {
    if (in.bits(1)) address = {in.narrow(in.number() + 1), in.bits(1) == 1};
    in.require(address.ticket > 0);
    if (kind == kMarks) {
      bulletin.entries.push_back({address, read_marks(in)});
    } else if (kind == kPose) {
      bulletin.entries.push_back({address, read_pose(place, in)});
    } else {
      const auto notice = Notice(in.bits(2));
      in.require(notice <= Notice::Different && address.live);
      bulletin.entries.push_back({address, notice});
    }
  }
  if (!in.finish() || bulletin.sequence == 0 || bulletin.entries.empty())
    return damaged("its contents are malformed");
  return bulletin;
}

void Receipts::add(uint32_t sequence) {
  if (sequence > newest) {
    const uint32_t gap = sequence - newest;
    earlier = gap > 32 || newest == 0 ? 0 : uint32_t((uint64_t(earlier) << 1 | 1) << (gap - 1));
    newest = sequence;
  } else if (sequence < newest && covers(sequence)) {
    earlier |= 1u << (newest - sequence - 1);
  }
}

std::vector<uint8_t> write_reply(const Reply& reply) {
  BitWriter out;
  begin(kReply, reply.sequence, out);
  out.bits(reply.receipts.newest, 32);
  out.bits(reply.receipts.earlier, 32);
  out.bits(reply.requests.size(), 4);
  out.bits(reply.drops.size(), 4);
  for (const Request& request : reply.requests) {
    out.bits(request.ticket, 32);
    out.bits(request.key, 32);
    out.bits(request.fingerprint, 64);
  }
  for (const uint32_t ticket : reply.drops) out.bits(ticket, 32);
  return seal(out);
}

Result<Reply> read_reply(std::span<const uint8_t> packet) {
  Result<BitReader> opened = open(packet, kReply);
  if (!opened) return opened.error();
  BitReader& in = *opened;
  Reply reply{uint32_t(in.bits(32)), {uint32_t(in.bits(32)), uint32_t(in.bits(32))}};
  reply.requests.resize(in.bits(4));
  reply.drops.resize(in.bits(4));
  for (Request& request : reply.requests) {
    request = {uint32_t(in.bits(32)), uint32_t(in.bits(32)), in.bits(64)};
    in.require(request.ticket > 0);
  }
  for (uint32_t& ticket : reply.drops) ticket = uint32_t(in.bits(32));
  if (!in.finish() || reply.sequence == 0) return damaged("its contents are malformed");
  return reply;
}

}  // namespace rubble::replication
