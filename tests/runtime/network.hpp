// A server and its clients, over a network that loses, delays and reorders packets.
#pragma once

#include <map>
#include <rubble/replication.hpp>

#include "solver/stage.hpp"

namespace rubble::test {

using Packet = std::vector<uint8_t>;

struct Weather {
  double loss = 0.1;
  double delay = 0.1, jitter = 0.03;  ///< s, each way. Jitter of over a step reorders packets.
  uint64_t seed = 1;
};

/// One direction of a connection.
class Wire {
 public:
  explicit Wire(const Weather& weather) : weather_(weather), random_(weather.seed) {}

  void send(double now, std::span<const uint8_t> packet) {
    if (packet.empty()) return;
    sent_.emplace_back(now, packet.size() + 28);
    if (random_.unit() < weather_.loss) return;
    flying_.emplace(now + weather_.delay + random_.between(-weather_.jitter, weather_.jitter),
                    Packet(packet.begin(), packet.end()));
  }

  std::vector<Packet> receive(double now) {
    std::vector<Packet> packets;
    while (!flying_.empty() && flying_.begin()->first <= now)
      packets.push_back(std::move(flying_.extract(flying_.begin()).mapped()));
    return packets;
  }

  /// With UDP and IP headers.
  size_t bytes_between(double from, double to) const {
    size_t sum = 0;
    for (const auto& [time, size] : sent_) sum += time >= from && time < to ? size : 0;
    return sum;
  }
  size_t busiest_second() const {
    size_t most = 0;
    for (const auto& each : sent_) most = std::max(most, bytes_between(each.first, each.first + 1));
    return most;
  }

 private:
  Weather weather_;
  Random random_;
  std::multimap<double, Packet> flying_;
  std::vector<std::pair<double, size_t>> sent_;
};

struct Guest {
  Guest(ReplicationServer& server, const Weather& weather, const Bandwidth& bandwidth = {})
      : id(must(server.add_client(bandwidth))),
        down(weather),
        up({weather.loss, weather.delay, weather.jitter, weather.seed + 1000}) {
    add_ground(world);
  }

  /// Call it after each of the server's steps. `meddle` sees each packet before the client does.
  void exchange(ReplicationServer& server, double now,
                const std::function<void(const Packet&)>& meddle = {}) {
    for (const Packet& packet : up.receive(now)) must(server.read(id, packet));
    for (auto packet = must(server.write(id)); !packet.empty(); packet = must(server.write(id)))
      down.send(now, packet);
    for (const Packet& packet : down.receive(now)) {
      if (meddle) meddle(packet);
      must(client.read(packet));
    }
    must(client.advance(kFrame));
    must(world.step(kFrame));
    breaks += world.events().breaks.size();
    up.send(now, client.write());
  }

  World world;
  ReplicationClient client = must(ReplicationClient::create(world));
  ClientId id;
  Wire down, up;
  size_t breaks = 0;
};

}  // namespace rubble::test
