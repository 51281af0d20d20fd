#include <algorithm>
#include <string>

#include "replication/link.hpp"

namespace rubble {

using replication::Link;
using replication::Subject;

struct ReplicationServer::State {
  struct Seat {
    uint32_t generation = 0;
    std::unique_ptr<Link> link;
  };

  Result<void> add(uint32_t key, BodyOrPiece what) {
    if (subjects.contains(key)) return Error{"key " + std::to_string(key) + " is in use"};
    if (keys.contains(what))
      return Error{"it has already been added, with key " + std::to_string(keys[what])};
    subjects[key] = std::make_shared<Subject>(*world, what, options.min_size);
    keys[what] = key;
    return {};
  }

  Result<Link*> find(ClientId client) const {
    if (client.index >= seats.size() || seats[client.index].generation != client.generation ||
        !seats[client.index].link)
      return Error{"no such client: it has been removed, or was never added"};
    return seats[client.index].link.get();
  }

  void notice(BodyOrPiece what) {
    if (!what.destructible) return;
    if (const auto key = keys.find({what.destructible, 0}); key != keys.end())
      subjects[key->second]->notice(what.piece);
  }

  const World* world;
  ReplicationServerOptions options;
  double world_time;  // s
  double time = 0;    // s; unlike the world's, it never goes back.
  replication::Subjects subjects{};
  std::map<BodyOrPiece, uint32_t> keys{};
  std::vector<Seat> seats{};
};

Result<ReplicationServer> ReplicationServer::create(const World& world,
                                                    const ReplicationServerOptions& options) {
  if (!(options.min_size >= 0)) return Error{"min_size must be 0 or more"};
  if (!(options.tolerance >= 0.002f && options.tolerance <= 1000))
    return Error{"the tolerance must be from 0.002 to 1000 m"};
  return ReplicationServer(std::make_unique<State>(State{&world, options, world.time()}));
}

ReplicationServer::ReplicationServer(std::unique_ptr<State> state) : state_(std::move(state)) {}
ReplicationServer::ReplicationServer(ReplicationServer&&) noexcept = default;
ReplicationServer& ReplicationServer::operator=(ReplicationServer&&) noexcept = default;
ReplicationServer::~ReplicationServer() = default;

Result<void> ReplicationServer::add(uint32_t key, DestructibleId destructible) {
  if (const auto found = state_->world->collection(destructible); !found) return found.error();
  return state_->add(key, {destructible, 0});
}

Result<void> ReplicationServer::add(uint32_t key, BodyId body) {
  if (const auto found = state_->world->body(body); !found) return found.error();
  return state_->add(key, body);
}

Result<ClientId> ReplicationServer::add_client(const Bandwidth& bandwidth) {
  if (bandwidth.bytes_per_second < 2000) return Error{"bytes_per_second must be 2000 or more"};
  if (bandwidth.packet_size < 200) return Error{"packet_size must be 200 or more"};
  std::vector<State::Seat>& seats = state_->seats;
  const auto index =
      size_t(std::ranges::find_if(seats, [](const State::Seat& seat) { return !seat.link; }) -
             seats.begin());
  seats.resize(std::max(seats.size(), index + 1));
  seats[index].link = std::make_unique<Link>(bandwidth, state_->time);
  return ClientId{uint32_t(index), ++seats[index].generation};
}

Result<void> ReplicationServer::remove(ClientId client) {
  if (const auto link = state_->find(client); !link) return link.error();
  state_->seats[client.index].link.reset();
  return {};
}

Result<void> ReplicationServer::update() {
  State& state = *state_;
  const World& world = *state.world;
  const double dt = std::max(world.time() - state.world_time, 0.0);
  state.world_time = world.time();
  state.time += dt;
  for (const BodyOrPiece what : world.moved()) state.notice(what);
  for (const RemovalEvent& removal : world.events().removals) state.notice(removal.what);

  Result<void> result;
  for (auto entry = state.subjects.begin(); entry != state.subjects.end();) {
    Subject& subject = *entry->second;
    if (const auto seen = subject.update(world, float(dt)); !seen && result)
      result = Error{"the destructible with key " + std::to_string(entry->first) + " " +
                     seen.error().message};
    if (subject.is_gone()) state.keys.erase(subject.what());
    entry = subject.is_gone() ? state.subjects.erase(entry) : std::next(entry);
  }
  return result;
}

Result<std::span<const uint8_t>> ReplicationServer::write(ClientId client) {
  const Result<Link*> link = state_->find(client);
  if (!link) return link.error();
  return (*link)->write(
      {state_->time, state_->world->options().gravity, state_->options.tolerance});
}

Result<void> ReplicationServer::read(ClientId client, std::span<const uint8_t> packet) {
  const Result<Link*> link = state_->find(client);
  if (!link) return link.error();
  return (*link)->read(packet, state_->subjects, state_->time);
}

}  // namespace rubble
