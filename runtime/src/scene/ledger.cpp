// Who is in the world, and under which name.
#include "scene/ledger.hpp"

#include <algorithm>

namespace rubble::scene {

Character* Ledger::operator[](CharacterId character) {
  const auto found = characters_.find(character);
  return found == characters_.end() ? nullptr : &found->second;
}

BodyOrPiece Ledger::operator[](BodyOrPiece what) const {
  return what.destructible ? BodyOrPiece(handle_of(what.destructible), what.piece)
                           : handle_of(what.body);
}

Proxy Ledger::name_of(const Proxy& handle) const {
  if (const Link* link = find_in(links_, handle)) return link->name;
  for (const ProxyMap<Proxy>& departed : departed_)
    if (const Proxy* name = find_in(departed, handle)) return *name;
  return handle;
}

void Ledger::rename(Events& events) const {
  const auto id = [&]<class Name>(Name& handle) { handle = std::get<Name>(name_of(handle)); };
  const auto part = [&](BodyOrPiece& what) { what = part_of(name_of(whole_of(what)), what.piece); };
  for (BreakEvent& event : events.breaks) id(event.destructible);
  for (RemovalEvent& event : events.removals) part(event.what);
  for (ContactEvent& event : events.contacts) part(event.a), part(event.b);
  for (OverlapEvent& event : events.overlaps) id(event.sensor), part(event.what);
  for (JointBreakEvent& event : events.joint_breaks) id(event.joint);
  for (auto* list : {&events.collisions, &events.trails, &events.sleeps})
    for (DebrisEvent& event : *list) part(event.what);
  for (CutEvent& event : events.cuts) id(event.destructible);
}

void Ledger::enter(Proxy name, Proxy handle, const ProxyOptions& options) {
  if (name != handle) handles_[name] = handle;
  links_[handle] = {name};
  if (std::holds_alternative<FieldId>(handle) || std::holds_alternative<JointId>(handle))
    fields_and_joints_.insert(handle);
  if (!part_of(handle)) open_.presences.push_back({name, handle});
  set_options(name, options);
}

void Ledger::enter(CharacterId name, Character character, const ProxyOptions& options) {
  const auto bones = uint32_t(character.bodies().size());
  characters_.emplace(name, std::move(character));
  links_[name] = {.name = name, .told = std::vector<std::optional<Move>>(bones)};
  open_.presences.push_back({.name = name, .handle = name, .parts = bones});
  set_options(name, options);
}

void Ledger::leave(Proxy name) {
  if (const auto* character = std::get_if<CharacterId>(&name)) characters_.erase(*character);
  links_.erase(name);
  open_.presences.push_back({name});
}

void Ledger::unlink(Proxy handle) {
  const Proxy name = departed_[0][handle] = name_of(handle);
  open_.presences.push_back({name});
  handles_.erase(name);
  links_.erase(handle);
  fields_and_joints_.erase(handle);
  bonded_.erase(part_of(handle).destructible);
}

void Ledger::set_options(Proxy name, const ProxyOptions& options) {
  const Proxy* renamed = find_in(handles_, name);
  const Proxy handle = renamed ? *renamed : name;
  Link* link = find_in(links_, handle);
  if (!link) return;
  link->options = options;
  link->told.assign(link->told.size(), std::nullopt);
  link->told_bonds.clear();
  if (const DestructibleId id = part_of(handle).destructible; id && options.bonds)
    bonded_.insert(id);
  else
    bonded_.erase(id);
  if (const auto* character = std::get_if<CharacterId>(&name))
    watch(*character, [] {});
  else
    notice(handle);
}

void Ledger::follow() {
  for (auto& [whole, form] : tracker_.reforms) {
    const Proxy handle = whole_of(whole);
    if (!form) {
      unlink(handle);
      continue;
    }
    Link& link = links_.try_emplace(handle, Link{handle}).first->second;
    const uint32_t parts = form.piece_count();
    link.told.resize(parts);
    open_.presences.push_back({link.name, handle, std::move(form), parts, link.bone});
  }
  tracker_.reforms.clear();
}

void Ledger::notice(Proxy handle) {
  doubtful_ = true;
  tracker_.notice(part_of(handle));
  follow();
}

void Ledger::link_bones(CharacterId character) {
  const std::span<const BodyId> bodies = characters_.at(character).bodies();
  for (uint32_t bone = 0; bone < bodies.size(); ++bone)
    if (bodies[bone] && !links_.contains(bodies[bone]) && world_.body(bodies[bone]))
      links_[bodies[bone]] = {.name = bodies[bone], .bone = {character, bone}};
}

void Ledger::watch(CharacterId character, const std::function<void()>& change) {
  const Character& own = characters_.at(character);
  const std::vector<BodyId> before(own.bodies().begin(), own.bodies().end());
  change();
  link_bones(character);
  for (const std::span<const BodyId> bodies : {std::span(before), own.bodies()})
    for (const BodyId body : bodies) notice(body);
  jumped_.insert(character);
}

void Ledger::watch(const std::function<void()>& change) {
  doubtful_ = true;
  const auto settle = [&] {
    for (auto& [name, character] : characters_) {
      link_bones(name);
      // It forgets their handles. A hook may still hold it, and put a copy back.
      if (is_bodiless(character)) character.remove(world_);
    }
    follow();
    tell_fields_and_joints();
  };
  tracker_.watch(change, settle);
  settle();
  drop_bodiless();
}

bool Ledger::is_bodiless(const Character& character) const {
  return std::ranges::none_of(character.bodies(),
                              [&](BodyId body) { return body && world_.body(body); });
}

void Ledger::drop_bodiless() {
  for (auto next = characters_.begin(); next != characters_.end();)
    if (const auto& [name, character] = *next++; is_bodiless(character)) leave(name);
}

Result<void> Ledger::step(float dt) {
  close(false);
  Result<void> stepped;
  tracker_.watch_step([&] { stepped = world_.step(dt); });
  follow();
  if (!world_.events().removals.empty()) drop_bodiless();
  open_.events = world_.events();
  rename(open_.events);
  close(true);
  departed_[1] = std::exchange(departed_[0], {});
  return stepped;
}

std::vector<Update> Ledger::take() {
  close(false);
  return std::exchange(closed_, {});
}

}  // namespace rubble::scene
