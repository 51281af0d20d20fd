// A server and a client over UDP on this machine. The server prints its port, waits for a client,
// and shoots a wall. Each then prints how many bonds it has seen break.
//
//   multiplayer ASSET.rgc         the server
//   multiplayer ASSET.rgc PORT    a client
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>
#include <rubble/replication.hpp>
#include <thread>

#include "example.hpp"

constexpr uint32_t kWall = 1, kBall = 2;  // The game's own keys.
constexpr float kStep = 1.0f / 60;
constexpr int kPatience = 60 * 120;  // Steps.

/// Talks to the port that it is given, or else to whoever spoke last.
class Socket {
 public:
  explicit Socket(uint16_t port = 0) : peer_(loopback(port)) {
    const sockaddr_in any = loopback(0);
    if (bind(handle_, reinterpret_cast<const sockaddr*>(&any), sizeof any) != 0)
      fail({"cannot open a socket"});
  }
  Socket(const Socket&) = delete;
  ~Socket() { close(handle_); }

  uint16_t port() const {
    sockaddr_in own{};
    socklen_t size = sizeof own;
    getsockname(handle_, reinterpret_cast<sockaddr*>(&own), &size);
    return ntohs(own.sin_port);
  }
  void send(std::span<const uint8_t> packet) const {
    sendto(handle_, packet.data(), packet.size(), 0, reinterpret_cast<const sockaddr*>(&peer_),
           sizeof peer_);
  }
  std::optional<std::span<const uint8_t>> receive() {
    socklen_t size = sizeof peer_;
    const ssize_t count = recvfrom(handle_, buffer_.data(), buffer_.size(), MSG_DONTWAIT,
                                   reinterpret_cast<sockaddr*>(&peer_), &size);
    if (count < 0) return std::nullopt;
    return std::span(buffer_).first(size_t(count));
  }

 private:
  static sockaddr_in loopback(uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  }
  int handle_ = socket(AF_INET, SOCK_DGRAM, 0);
  sockaddr_in peer_;
  std::array<uint8_t, 1500> buffer_{};
};

/// What both sides load.
struct Level {
  explicit Level(const char* path) : asset(must(rubble::load_collection(path))) {
    must(world.add_body({.shape = rubble::Plane{}, .motion = rubble::Motion::Static}));
  }
  void step() {
    must(world.step(kStep));
    std::this_thread::sleep_for(std::chrono::duration<float>(kStep));
  }
  void report(rubble::DestructibleId id) const {
    std::printf("%td broken bonds\n", std::ranges::count(world.broken_bonds(id), 1));
  }

  rubble::World world;
  rubble::Collection asset;
  rubble::DestructibleOptions wall{.position = {0, -asset.bounds().low.y, 0}};
  rubble::BodyId ball = must(world.add_body(
      {.shape = rubble::Sphere{0.15f}, .material = {.density = 7800}, .position = {0, 0.15f, -3}}));
};

void serve(Level& level) {
  rubble::World& world = level.world;
  const rubble::DestructibleId wall = must(world.add_destructible(level.asset, level.wall));
  must(world.add_field({.effect = rubble::Anchor{}, .region = rubble::Region::below(0.05f)}));
  auto server = must(rubble::ReplicationServer::create(world));
  must(server.add(kWall, wall));
  must(server.add(kBall, level.ball));
  const rubble::ClientId client = must(server.add_client());

  Socket socket;
  std::printf("%d\n", socket.port());
  std::fflush(stdout);
  for (int waited = 0; !socket.receive(); level.step())
    if (++waited == kPatience) fail({"no client came"});

  for (int step = 0; step < 240; ++step) {
    if (step == 30) must(world.set_velocity(level.ball, {0, 10, 20}));
    // Anything can come to a port, so a refused packet is no reason to stop.
    while (const auto packet = socket.receive()) server.read(client, *packet);
    level.step();
    must(server.update());
    for (std::span<const uint8_t> packet; !(packet = must(server.write(client))).empty();)
      socket.send(packet);
  }
  socket.send({});  // This game's way to say goodbye.
  level.report(wall);
}

void join(Level& level, uint16_t port) {
  auto client = must(rubble::ReplicationClient::create(level.world));
  must(client.add(kWall, level.asset, level.wall));
  must(client.add(kBall, level.ball));

  Socket socket(port);
  bool over = false;
  for (int step = 0; !over; ++step) {
    if (step == kPatience) fail({"the server has not finished"});
    while (const auto packet = socket.receive())
      if (packet->empty())
        over = true;
      else
        client.read(*packet);
    must(client.advance(kStep));
    level.step();
    if (const auto packet = client.write(); !packet.empty()) socket.send(packet);
  }
  level.report(must(client.destructible(kWall)));
}

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) fail({"usage: multiplayer ASSET.rgc [PORT]"});
  Level level(argv[1]);
  if (argc == 2)
    serve(level);
  else
    join(level, uint16_t(std::atoi(argv[2])));
}
