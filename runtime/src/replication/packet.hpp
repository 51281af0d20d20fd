// The two kinds of packet. docs/replication.md describes them.
#pragma once

#include <rubble/events.hpp>
#include <rubble/result.hpp>
#include <variant>

#include "replication/pose.hpp"

namespace rubble::replication {

/// The state of a bond or a piece. A destructible has one for each bond, and then each piece.
enum class Mark : uint8_t {
  None,
  Anchored,
  Removed,
  Broken,  ///< Plus the cause.
};
inline constexpr size_t kMarkCount = size_t(Mark::Broken) + size_t(BreakCause::Removal) + 1;
inline Mark mark_of(BreakCause cause) { return Mark(uint8_t(Mark::Broken) + uint8_t(cause)); }
inline BreakCause cause_of(Mark mark) { return BreakCause(uint8_t(mark) - uint8_t(Mark::Broken)); }

struct Marks {
  Mark mark = Mark::None;
  std::vector<uint32_t> items;  ///< In rising order; never empty.
};

enum class Notice : uint8_t { Ready, Gone, Different };

/// What an entry is about.
struct Address {
  uint32_t ticket = 0;  ///< That the client gave to its request, from 1 up.
  bool live = false;    ///< Or else it is part of the state that the client starts from.
  friend bool operator==(const Address&, const Address&) = default;
};

struct Entry {
  Address address;
  std::variant<Marks, Pose, Notice> content;
};

/// From the server.
struct Bulletin {
  uint32_t sequence = 0;  ///< From 1 up.
  double time = 0;        ///< s
  std::vector<Entry> entries;
};

/// Fills a bulletin, and leaves out what would take it over its size.
class BulletinWriter {
 public:
  BulletinWriter(uint32_t sequence, double time);

  /// Of the whole packet, in bytes.
  void set_limit(size_t size);
  /// Returns how many of the items it took.
  size_t add(Address address, Mark mark, std::span<const uint32_t> items);
  bool add(Address address, const Pose& pose);
  bool add(Address address, Notice notice);
  std::vector<uint8_t> finish();

 private:
  template <class Write>
  bool try_entry(Address address, size_t kind, const Write& write);

  BitWriter out_;
  size_t limit_ = 0;  // Bits.
  Address address_;
  Place place_{};
};

Result<Bulletin> read_bulletin(std::span<const uint8_t> packet);

/// Which packets have come, of the newest and the 32 before it.
struct Receipts {
  uint32_t newest = 0, earlier = 0;

  bool covers(uint32_t sequence) const { return sequence <= newest && newest - sequence <= 32; }
  bool has(uint32_t sequence) const {
    return covers(sequence) && (sequence == newest || (earlier >> (newest - sequence - 1) & 1));
  }
  void add(uint32_t sequence);
};

struct Request {
  uint32_t ticket = 0, key = 0;
  uint64_t fingerprint = 0;  ///< Zero for a body.
};

/// From a client.
struct Reply {
  static constexpr size_t kMostRequests = 9, kMostDrops = 8;

  uint32_t sequence = 0;
  Receipts receipts{};
  std::vector<Request> requests{};
  std::vector<uint32_t> drops{};  ///< Tickets that it no longer wants.
};

std::vector<uint8_t> write_reply(const Reply& reply);
Result<Reply> read_reply(std::span<const uint8_t> packet);

/// A sequence number that is further ahead of the last one is taken for damage.
inline constexpr uint32_t kLongestGap = 1 << 20;
Error damaged(const char* why);

}  // namespace rubble::replication
