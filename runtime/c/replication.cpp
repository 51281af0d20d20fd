#include <rubble/replication.hpp>

#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

struct rubble_server : InWorld<ReplicationServer> {};
struct rubble_client : InWorld<ReplicationClient> {};

namespace {

constexpr auto kServer = MEMBERS(m.min_size, m.tolerance);
constexpr auto kBandwidth = MEMBERS(m.bytes_per_second, m.packet_size);
constexpr auto kClient = MEMBERS(m.blend_time);

}  // namespace

DEFAULTS(rubble_server_options) {
  return convert<rubble_server_options>(ReplicationServerOptions{}, kServer);
}
DEFAULTS(rubble_bandwidth) { return convert<rubble_bandwidth>(Bandwidth{}, kBandwidth); }
DEFAULTS(rubble_client_options) {
  return convert<rubble_client_options>(ReplicationClientOptions{}, kClient);
}

rubble_error* rubble_server_create(const rubble_world* world, const rubble_server_options* options,
                                   rubble_server** server) {
  return create(server, [&]() -> InWorld<ReplicationServer> {
    const auto wanted = convert<ReplicationServerOptions>(READ(options), kServer);
    return {direct(world), must(ReplicationServer::create(*world->it, wanted))};
  });
}

void rubble_server_free(rubble_server* server) { delete server; }

rubble_error* rubble_server_add_destructible(rubble_server* server, uint32_t key,
                                             rubble_destructible_id destructible) {
  return guard([&] { must(NEED(server).it.add(key, cpp(destructible))); });
}

rubble_error* rubble_server_add_body(rubble_server* server, uint32_t key, rubble_body_id body) {
  return guard([&] { must(NEED(server).it.add(key, cpp(body))); });
}

rubble_error* rubble_server_add_client(rubble_server* server, const rubble_bandwidth* bandwidth,
                                       rubble_client_id* client) {
  return guard([&] {
    NEED(client);
    *client = c(must(NEED(server).it.add_client(convert<Bandwidth>(READ(bandwidth), kBandwidth))));
  });
}

rubble_error* rubble_server_remove_client(rubble_server* server, rubble_client_id client) {
  return guard([&] { must(NEED(server).it.remove(cpp(client))); });
}

rubble_error* rubble_server_update(rubble_server* server) {
  return guard([&] { must(NEED(server).it.update()); });
}

rubble_error* rubble_server_write(rubble_server* server, rubble_client_id client,
                                  const uint8_t** packet, size_t* size) {
  return guard([&] { lend(must(NEED(server).it.write(cpp(client))), packet, size); });
}

rubble_error* rubble_server_read(rubble_server* server, rubble_client_id client,
                                 const uint8_t* packet, size_t size) {
  return guard([&] { must(NEED(server).it.read(cpp(client), SPAN(packet, size))); });
}

rubble_error* rubble_client_create(rubble_world* world, const rubble_client_options* options,
                                   rubble_client** client) {
  return create(client, [&]() -> InWorld<ReplicationClient> {
    const auto wanted = convert<ReplicationClientOptions>(READ(options), kClient);
    return {direct(world), must(ReplicationClient::create(*world->it, wanted))};
  });
}

void rubble_client_free(rubble_client* client) { delete client; }

rubble_error* rubble_client_add_destructible(rubble_client* client, uint32_t key,
                                             const rubble_collection* collection,
                                             const rubble_destructible_options* options) {
  return guard(
      [&] { must(NEED(client).it.add(key, NEED(collection).it, destructible_of(options))); });
}

rubble_error* rubble_client_add_body(rubble_client* client, uint32_t key, rubble_body_id body) {
  return guard([&] { must(NEED(client).it.add(key, cpp(body))); });
}

rubble_error* rubble_client_remove(rubble_client* client, uint32_t key) {
  return guard([&] { must(NEED(client).it.remove(key)); });
}

rubble_error* rubble_client_destructible(const rubble_client* client, uint32_t key,
                                         rubble_destructible_id* destructible) {
  return guard([&] { NEED(destructible) = c(must(NEED(client).it.destructible(key))); });
}

rubble_error* rubble_client_read(rubble_client* client, const uint8_t* packet, size_t size) {
  return guard([&] { must(NEED(client).it.read(SPAN(packet, size))); });
}

rubble_error* rubble_client_advance(rubble_client* client, float dt) {
  return guard([&] { must(NEED(client).it.advance(dt)); });
}

rubble_error* rubble_client_write(rubble_client* client, const uint8_t** packet, size_t* size) {
  return guard([&] { lend(NEED(client).it.write(), packet, size); });
}
