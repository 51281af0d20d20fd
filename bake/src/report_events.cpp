#include <algorithm>
#include <map>

#include "report_parts.hpp"

namespace rubble::baking {
namespace {

/// In the order of DustLog::Type.
constexpr std::array<const char*, DustLog::kTypes> kTypeNames{"break", "collision", "trail",
                                                              "sleep", "removal",   "cut"};

/// What the scene calls the things that events name.
class Names {
 public:
  explicit Names(const Simulation& simulation)
      : scene_(simulation.scene()),
        roster_(simulation.roster()),
        bodies_(simulation.cast().names()) {
    for (size_t i = 0; i < scene_.bodies.size(); ++i)
      bodies_[simulation.bodies()[i].id] = scene_.bodies[i].name;
  }

  std::string of(BodyOrPiece what) const {
    if (what.destructible) return scene_.destructibles[place_of(what).entry].name;
    const auto found = bodies_.find(what.body);
    return found == bodies_.end() ? "ground" : found->second;
  }
  Json piece(BodyOrPiece what) const {
    return what.destructible ? Json(place_of(what).piece) : Json();
  }

 private:
  Roster::Place place_of(BodyOrPiece what) const {
    return roster_.place_of(what.destructible, what.piece);
  }

  const SceneFile& scene_;
  const Roster& roster_;
  std::map<BodyId, std::string> bodies_;
};

Json stock_name(uint32_t tag) {
  for (const materials::Named& stock : materials::stock)
    if (stock.material.tag == tag) return std::string(stock.name);
  return nullptr;
}

Json dust_json(const DustLog::Entry& entry, const Names& names) {
  const DebrisEvent& event = entry.event;
  Json json = {{"type", kTypeNames[size_t(entry.type)]}, {"time", entry.time},
               {"name", names.of(event.what)},           {"piece", names.piece(event.what)},
               {"position", json_of(event.position)},    {"size", event.size},
               {"velocity", json_of(event.velocity)},    {"tag", event.tag},
               {"material", stock_name(event.tag)}};
  if (entry.type == DustLog::Type::Break) {
    json["cause"] = kCauseNames[size_t(entry.crack.cause)];
    json["normal"] = json_of(entry.crack.normal);
    json["area"] = entry.crack.area;
  }
  if (entry.type == DustLog::Type::Cut) {
    json["first"] = names.piece({event.what.destructible, entry.born.first});
    json["count"] = entry.born.count;
  }
  return json;
}

}  // namespace

void add_events(const Simulation& simulation, const History& history, Json& report) {
  const SceneFile& scene = simulation.scene();
  const auto any = [](const auto& list, auto test) {
    return std::any_of(list.begin(), list.end(), test);
  };
  const auto asks = [](const auto& entry) { return entry.options.contact_events; };
  const Names names(simulation);
  if (any(scene.bodies, [](const auto& body) { return body.options.sensor; })) {
    Json& overlaps = report["overlaps"] = Json::array();
    for (const auto& [time, event] : history.log.overlaps())
      overlaps.push_back({{"time", time},
                          {"sensor", names.of(event.sensor)},
                          {"name", names.of(event.what)},
                          {"piece", names.piece(event.what)},
                          {"began", event.began}});
  }
  if (any(scene.bodies, asks) || any(scene.destructibles, asks) || any(scene.characters, asks)) {
    Json& contacts = report["contacts"] = Json::array();
    for (const auto& [time, event] : history.log.contacts())
      contacts.push_back({{"time", time},
                          {"a", names.of(event.a)},
                          {"a_piece", names.piece(event.a)},
                          {"b", names.of(event.b)},
                          {"b_piece", names.piece(event.b)},
                          {"position", json_of(event.position)},
                          {"normal", json_of(event.normal)},
                          {"impulse", event.impulse},
                          {"speed", event.speed}});
  }
  for (size_t type = 0; type < DustLog::kTypes; ++type)
    report["event_counts"][kTypeNames[type]] = history.dust.counts()[type];
  Json& events = report["events"] = Json::array();
  for (const DustLog::Entry& entry : history.dust.entries())
    events.push_back(dust_json(entry, names));
}

}  // namespace rubble::baking
