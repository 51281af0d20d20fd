#include <algorithm>
#include <map>
#include <optional>
#include <rubble/replication.hpp>
#include <set>
#include <string>

#include "collection/scale.hpp"
#include "replication/replica.hpp"
#include "solver/checks.hpp"

namespace rubble {

using namespace replication;

namespace {

constexpr double kAskEvery = 0.1, kSettlingTime = 0.5;  // s
/// The server's clock is followed by this share of each packet's surprise, or at once if that is
/// over this many seconds.
constexpr double kClockGain = 0.05, kClockJump = 0.25;

Error about(uint32_t key, const std::string& message) {
  return {"key " + std::to_string(key) + ": " + message};
}

/// A body, or else a replica.
struct Object {
  bool admits(const Entry& entry) const {
    if (replica) return replica->admits(entry);
    const auto* pose = std::get_if<Pose>(&entry.content);
    return entry.address.live && !std::holds_alternative<Marks>(entry.content) &&
           (!pose || (pose->piece == 0 && pose->count == 1 && pose->steered));
  }

  void take(const Entry& entry, const Bulletin& bulletin) {
    answered = true;
    const auto* pose = std::get_if<Pose>(&entry.content);
    if (const auto* said = std::get_if<Notice>(&entry.content); said && *said != Notice::Ready)
      notice = *said;
    else if (replica)
      replica->take(entry, bulletin.sequence, bulletin.time);
    else if (pose && bulletin.sequence > sighting.sequence)
      sighting = {*pose, bulletin.sequence, bulletin.time};
  }

  Result<void> advance(World& world, const Stride& stride) {
    if (end) return {};
    Result<void> result;
    if (notice == Notice::Gone) {
      leave(world);
      end = about(request.key, "the server has no such object");
    } else if (notice == Notice::Different) {
      result = Error{replica ? "the server has another collection or scale, or a body"
                             : "the server has a destructible, not a body"};
    } else if (replica) {
      result = replica->advance(world, stride);
    } else if (sighting.sequence > 0) {
      follow_body(world, stride);
    }
    if (result) return {};
    end = about(request.key, result.error().message);
    return *end;
  }

  /// One that rests on the server is pinned here, since the debris under it is not the same.
  void follow_body(World& world, const Stride& stride) {
    if (sighting.done) return;
    world.remove(std::exchange(pin, {}));
    const bool arrived = steer(world, body, sighting, {}, stride);
    if (sighting.pose.course != Course::Resting) return;
    if (!arrived && stride.time - sighting.time < kSettlingTime) return;
    sighting.done = true;
    world.set_pose(body, sighting.pose.frame);
    world.set_velocity(body, {});
    if (const auto joint = world.add_joint({.b = body, .anchor = sighting.pose.frame.position}))
      pin = *joint;
  }

  /// The game may have removed it already.
  void leave(World& world) const {
    if (replica)
      world.remove(replica->id());
    else
      world.remove(body);
  }

  Request request{};
  BodyId body{};
  JointId pin{};
  std::unique_ptr<Replica> replica{};
  Sighting sighting{};
  bool answered = false;
  double next_ask = 0;  // s
  Notice notice = Notice::Ready;
  std::optional<Error> end{};  // Why it is no longer followed.
};

}  // namespace

struct ReplicationClient::State {
  Result<void> add(uint32_t key, uint64_t fingerprint, Object object) {
    if (tickets.contains(key)) return Error{"key " + std::to_string(key) + " is in use"};
    object.request = {++last_ticket, key, fingerprint};
    tickets[key] = last_ticket;
    objects.emplace(last_ticket, std::move(object));
    return {};
  }

  Result<void> check(const Bulletin& bulletin) const {
    if (bulletin.sequence > uint64_t(receipts.newest) + kLongestGap)
      return damaged("it is out of sequence");
    for (const Entry& entry : bulletin.entries) {
      const auto object = objects.find(entry.address.ticket);
      if (entry.address.ticket > last_ticket) return damaged("it answers no request");
      if (object != objects.end() && !object->second.admits(entry))
        return damaged("it names a bond or a piece that is not there");
    }
    return {};
  }

  void set_clock(const Bulletin& bulletin) {
    const double surprise = bulletin.time - (time + lead);
    const bool jumps = bulletin.sequence > receipts.newest && std::abs(surprise) > kClockJump;
    if (jumps || receipts.newest == 0)
      lead += surprise;
    else if (std::abs(surprise) <= kClockJump)
      lead += kClockGain * surprise;
  }

  World* world;
  ReplicationClientOptions options;
  std::map<uint32_t, Object> objects{};    // By ticket.
  std::map<uint32_t, uint32_t> tickets{};  // By key.
  uint32_t last_ticket = 0, sent = 0;
  double time = 0, lead = 0;  // s; this side's clock, and how far the packets' times are ahead.
  Receipts receipts{};
  bool owes_receipt = false;
  std::set<uint32_t> drops{};
  std::vector<uint8_t> packet{};
};

Result<ReplicationClient> ReplicationClient::create(World& world,
                                                    const ReplicationClientOptions& options) {
  if (!(options.blend_time >= 0 && options.blend_time <= 10))
    return Error{"blend_time must be from 0 to 10 s"};
  return ReplicationClient(std::make_unique<State>(State{&world, options}));
}

ReplicationClient::ReplicationClient(std::unique_ptr<State> state) : state_(std::move(state)) {}
ReplicationClient::ReplicationClient(ReplicationClient&&) noexcept = default;
ReplicationClient& ReplicationClient::operator=(ReplicationClient&&) noexcept = default;
ReplicationClient::~ReplicationClient() = default;

Result<void> ReplicationClient::add(uint32_t key, const Collection& collection,
                                    const DestructibleOptions& options) {
  if (options.cutting.pieces > 0) return Error{"cutting cannot be replicated"};
  const Result<Collection> stretched = scaled(collection, options.scale);
  if (!stretched) return stretched.error();
  return state_->add(key, fingerprint_of(*stretched),
                     {.replica = std::make_unique<Replica>(collection, options)});
}

Result<void> ReplicationClient::add(uint32_t key, BodyId body) {
  if (const auto found = state_->world->body(body); !found) return found.error();
  return state_->add(key, 0, {.body = body});
}

Result<void> ReplicationClient::remove(uint32_t key) {
  const auto entry = state_->tickets.extract(key);
  if (!entry) return about(key, "it has not been added");
  state_->objects.extract(entry.mapped()).mapped().leave(*state_->world);
  state_->drops.insert(entry.mapped());
  return {};
}

Result<DestructibleId> ReplicationClient::destructible(uint32_t key) const {
  const auto ticket = state_->tickets.find(key);
  if (ticket == state_->tickets.end()) return about(key, "it has not been added");
  const Object& object = state_->objects[ticket->second];
  if (!object.replica) return about(key, "it is a body");
  if (object.end) return *object.end;
  return object.replica->id();
}

Result<void> ReplicationClient::read(std::span<const uint8_t> packet) {
  State& state = *state_;
  const Result<Bulletin> bulletin = read_bulletin(packet);
  if (!bulletin) return bulletin.error();
  if (auto valid = state.check(*bulletin); !valid) return valid;
  state.owes_receipt = true;
  if (state.receipts.has(bulletin->sequence)) return {};
  state.set_clock(*bulletin);
  state.receipts.add(bulletin->sequence);
  for (const Entry& entry : bulletin->entries) {
    const auto object = state.objects.find(entry.address.ticket);
    if (object == state.objects.end() || object->second.end)
      state.drops.insert(entry.address.ticket);
    else
      object->second.take(entry, *bulletin);
  }
  return {};
}

Result<void> ReplicationClient::advance(float dt) {
  if (auto valid = checks::of_step(dt); !valid) return valid;
  State& state = *state_;
  const Stride stride{state.time + state.lead, dt, dt / (dt + state.options.blend_time)};
  state.time += dt;
  Result<void> result;
  for (auto& [ticket, object] : state.objects) {
    // Only one error can be returned, so another mismatch waits for the next call.
    if (!result && object.notice == Notice::Different) continue;
    if (auto done = object.advance(*state.world, stride); !done && result) result = done;
  }
  return result;
}

std::span<const uint8_t> ReplicationClient::write() {
  State& state = *state_;
  std::vector<Object*> asking;
  for (auto& [ticket, object] : state.objects)
    if (!object.answered && object.next_ask <= state.time) asking.push_back(&object);
  std::ranges::stable_sort(asking, {}, &Object::next_ask);
  asking.resize(std::min(asking.size(), Reply::kMostRequests));
  if (asking.empty() && state.drops.empty() && !state.owes_receipt) return {};

  Reply reply{++state.sent, state.receipts};
  for (Object* object : asking) {
    reply.requests.push_back(object->request);
    object->next_ask = state.time + kAskEvery;
  }
  while (!state.drops.empty() && reply.drops.size() < Reply::kMostDrops)
    reply.drops.push_back(state.drops.extract(state.drops.begin()).value());
  state.owes_receipt = false;
  state.packet = write_reply(reply);
  return state.packet;
}

}  // namespace rubble
