#include "event_log.hpp"

#include <algorithm>

namespace rubble::baking {
namespace {

constexpr float kBlowSpeed = 0.5f;  // m/s

bool is_asleep(const World& world, BodyOrPiece what) {
  if (what.body) {
    const Result<BodyState> body = world.body(what.body);
    return body && body->mass > 0 && body->sleeping;
  }
  const Result<PieceState> piece = world.piece(what.destructible, what.piece);
  return piece && piece->sleeping && !piece->fixed && !piece->removed;
}

}  // namespace

void EventLog::add(const World& world, double time) {
  for (const OverlapEvent& overlap : world.events().overlaps) overlaps_.push_back({time, overlap});

  decltype(touching_) now;
  for (const ContactEvent& contact : world.events().contacts) {
    const auto pair = *now.emplace(std::minmax(contact.a, contact.b)).first;
    if (contact.speed >= kBlowSpeed || !touching_.contains(pair))
      contacts_.push_back({time, contact});
  }
  // What sleeps reports nothing, but has not let go.
  for (const auto& pair : touching_)
    if (!now.contains(pair) && (is_asleep(world, pair.first) || is_asleep(world, pair.second)))
      now.insert(pair);
  touching_ = std::move(now);
}

}  // namespace rubble::baking
