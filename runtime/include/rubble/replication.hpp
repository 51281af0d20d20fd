// Keeps clients' worlds like a server's, through packets that the game carries. They may be lost,
// late, repeated or out of order. The game names each object by a key, the same on both sides.
#pragma once

#include <cstdint>
#include <memory>
#include <rubble/result.hpp>
#include <rubble/world.hpp>
#include <span>

namespace rubble {

using ClientId = Id<struct ClientTag>;

struct ReplicationServerOptions {
  /// m. A loose cluster with less volume than a cube of this edge is debris: a client is told once
  /// how it moves, and then simulates it alone.
  float min_size = 0.3f;
  float tolerance = 0.01f;  ///< m by which a client may be off before it is corrected.
};

/// What the server may send to one client.
struct Bandwidth {
  /// In any second of the world's time, counting 28 for each packet's UDP and IP headers.
  uint32_t bytes_per_second = 25000;
  uint32_t packet_size = 1200;  ///< Bytes, at most.
};

class ReplicationServer {
 public:
  /// The world must outlive the server, and not be moved.
  static Result<ReplicationServer> create(const World& world,
                                          const ReplicationServerOptions& options = {});
  ReplicationServer(ReplicationServer&&) noexcept;
  ReplicationServer& operator=(ReplicationServer&&) noexcept;
  ~ReplicationServer();

  // Each is offered to clients until it leaves the world. Add it here before any client does.
  Result<void> add(uint32_t key, DestructibleId destructible);
  Result<void> add(uint32_t key, BodyId body);

  Result<ClientId> add_client(const Bandwidth& bandwidth = {});
  Result<void> remove(ClientId client);

  /// Call it after every step. A destructible that has been cut, or whose bonds have been restored,
  /// is dropped as if it had left the world; the error names it, and the rest carry on.
  Result<void> update();
  /// The next packet for a client, valid until the next call. Call it until it gives an empty one.
  Result<std::span<const uint8_t>> write(ClientId client);
  /// Takes a packet from a client. A damaged one is an error, and changes nothing.
  Result<void> read(ClientId client, std::span<const uint8_t> packet);

 private:
  struct State;
  explicit ReplicationServer(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

struct ReplicationClientOptions {
  float blend_time = 0.1f;  ///< s in which about two thirds of an error is corrected.
};

/// One for each connection. What it has put in the world stays there when it is destroyed.
class ReplicationClient {
 public:
  /// The world must outlive the client, and not be moved.
  static Result<ReplicationClient> create(World& world,
                                          const ReplicationClientOptions& options = {});
  ReplicationClient(ReplicationClient&&) noexcept;
  ReplicationClient& operator=(ReplicationClient&&) noexcept;
  ~ReplicationClient();

  /// Asks for one of the server's destructibles, which enters the world once its state has come.
  /// The server decides its pose, anchors, breaks and removals. It cannot have `cutting`.
  Result<void> add(uint32_t key, const Collection& collection,
                   const DestructibleOptions& options = {});
  /// Has a body follow one of the server's, and leave the world when that does.
  Result<void> add(uint32_t key, BodyId body);
  /// Takes an object out of the world, if it is there, and frees its key.
  Result<void> remove(uint32_t key);
  /// A handle that names nothing until its state has come. An error if the server has no such
  /// object, or has another collection.
  Result<DestructibleId> destructible(uint32_t key) const;

  /// Takes a packet from the server. A damaged one is an error, and changes nothing.
  Result<void> read(std::span<const uint8_t> packet);
  /// Brings what has been read into the world. Call it before each World::step(), with the same
  /// `dt`. If an object turns out not to match the server's, the error names it, once, and the
  /// rest carry on.
  Result<void> advance(float dt);
  /// The next packet for the server, valid until the next call, or an empty one. Call it once for
  /// each step. It is at most 200 bytes.
  std::span<const uint8_t> write();

 private:
  struct State;
  explicit ReplicationClient(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace rubble
