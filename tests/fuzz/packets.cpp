// A real conversation between a server and a client, with changes whose checksums hold.
#include <rubble/replication.hpp>

#include "fuzz/edits.hpp"

namespace {

std::vector<uint8_t> changed(std::span<const uint8_t> real, rubble::fuzz::Input& input) {
  if (real.empty()) return {};
  std::vector<uint8_t> packet(real.begin(), real.end() - 4);
  for (size_t edits = input.number(1) % 4; edits > 0; --edits) {
    const size_t place = input.number(1) % packet.size(), kind = input.number(1);
    if (kind % 4 != 0) {
      packet[place] ^= uint8_t(input.number(1));
      continue;
    }
    const std::span<const uint8_t> tail = input.take(kind / 4);
    packet.resize(place + 1);
    packet.insert(packet.end(), tail.begin(), tail.end());
  }
  const uint64_t checksum = rubble::hash_bytes(packet.data(), packet.size());
  for (int byte = 0; byte < 4; ++byte) packet.push_back(uint8_t(checksum >> 8 * byte));
  return packet;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace rubble;
  static const Collection kWall = *load_collection(RUBBLE_SAMPLES "/wall.rgc");
  World here, there;
  ReplicationServer server = *ReplicationServer::create(here);
  ReplicationClient client = *ReplicationClient::create(there);
  const ClientId seat = *server.add_client();
  server.add(1, *here.add_destructible(kWall));
  client.add(1, kWall);
  server.add(2, *here.add_body({.position = {5, 0, 0}}));
  client.add(2, *there.add_body({.position = {5, 0, 0}}));

  fuzz::Input input(data, size);
  for (int step = 0; step < 6; ++step) {
    if (step == 3) here.damage({.radius = 0.5f});
    server.read(seat, changed(client.write(), input));
    here.step(0.01f);
    server.update();
    client.read(changed(*server.write(seat), input));
    client.advance(0.01f);
    there.step(0.01f);
  }
  return 0;
}
