// The server's end of one connection: the budget, and the fate of each packet.
#pragma once

#include <deque>
#include <rubble/replication.hpp>

#include "replication/feed.hpp"

namespace rubble::replication {

using Subjects = std::map<uint32_t, std::shared_ptr<Subject>>;  // By key.

class Link {
 public:
  Link(const Bandwidth& bandwidth, double time);

  std::span<const uint8_t> write(const Occasion& now);
  Result<void> read(std::span<const uint8_t> packet, const Subjects& subjects, double time);

 private:
  struct Flight {
    uint32_t sequence = 0;
    double time = 0;
    bool arrived = false;
    std::vector<std::pair<uint32_t, Parcel>> parcels{};  ///< By key; emptied once it is settled.
  };

  /// Lists what it has put in.
  void fill(BulletinWriter& out, size_t size, const Occasion& now, Flight& flight);
  void settle(Flight& flight);
  void subscribe(const Request& request, const Subjects& subjects, double time);

  size_t packet_size_;
  double burst_, rate_;  // Bytes, and bytes a second.
  double credit_, credit_time_;
  double round_trip_ = 0.2;         // s
  uint32_t sent_ = 0, heard_ = 0;   // The last sequence number in each direction.
  std::map<uint32_t, Feed> feeds_;  // By key.
  std::deque<Flight> flights_;
  std::vector<uint8_t> packet_;
};

}  // namespace rubble::replication
