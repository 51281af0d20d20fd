#include "scene/view.hpp"

#include <algorithm>

#include "scene/blend.hpp"

namespace rubble::scene {
namespace {

using Stage = Record::Stage;

template <class T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

void for_each_list(const auto& visit) {
  std::apply([&](auto... lists) { (visit(lists), ...); },
             std::tuple(&Events::breaks, &Events::removals, &Events::contacts, &Events::overlaps,
                        &Events::joint_breaks, &Events::collisions, &Events::trails,
                        &Events::sleeps, &Events::cuts));
}
static_assert(sizeof(Events) == 9 * sizeof(decltype(Events::cuts)),
              "list it above, and in Ledger::rename()");

}  // namespace

Record* View::find(const Proxy& proxy) {
  if (Record* const* record = find_in(by_handle_, proxy)) return *record;
  return find_in(records_, proxy);
}

BodyOrPiece View::name_of(BodyOrPiece handle) const {
  return part_of(by_handle_.at(whole_of(handle))->name, handle.piece);
}

void View::drop(Record& record) {
  if (record.form) copy.set_form(part_of(record.handle), record.form = {});
  record.stage = Stage::Dropped;
  record.options.user = nullptr;
  for (const Proxy& body : record.bodies) drop(records_.at(body));
}

void View::set_options(Record& record, const ProxyOptions& options) {
  // The physics side sends every part again, and those then count as moved.
  if (options.poses && !record.options.poses)
    for (Record::Part& part : record.parts) part.known = false;
  record.options = options;
}

void View::arrive(Presence& presence) {
  // What a restore brings back may have left in this very frame.
  Record& record = records_.try_emplace(presence.name, Record{presence.name}).first->second;
  if (record.stage == Stage::Gone) record = {presence.name};
  record.handle = *presence.handle;
  record.bone = presence.bone;
  if (presence.form) by_handle_[record.handle] = &record;
  if (record.bone.character) {
    Record& owner = records_.at(record.bone.character);
    owner.bodies.insert(record.name);
    record.options.poses = false;
    if (!owner.is_live()) drop(record);
  }
  if (!record.is_live()) return;

  if (std::exchange(record.stage, Stage::Present) == Stage::Coming && !record.bone.character)
    added.push_back(record.name);
  record.parts.resize(presence.parts);
  record.poses.resize(presence.parts);
  record.scales.resize(presence.parts);
  if (presence.form) copy.set_form(part_of(record.handle), record.form = std::move(presence.form));
}

void View::depart(Record& record) {
  if (record.form) copy.set_form(part_of(record.handle), record.form = {});
  record.stage = Stage::Gone;
  by_handle_.erase(record.handle);
  gone_.push_back(record.name);
  if (!record.bone.character)
    removed.push_back(record.name);
  else if (Record* owner = find_in(records_, record.bone.character))
    owner->bodies.erase(record.name);
}

void View::move(Record& record, const Move& move, bool stepped) {
  const Transform pose = move.pose();
  if (record.form) copy.place(part_of(record.handle, move.part), pose, move.query_layers);
  record.states.resize(move.has_state ? record.parts.size() : 0);
  if (move.has_state) record.states[move.part] = move.state;

  Record::Part& part = record.parts[move.part];
  part.changed |= std::exchange(record.scales[move.part], move.scale) != move.scale || !part.known;
  if (!part.known || pose != part.to) {
    const bool travelled = stepped && part.known;
    part.from = travelled ? part.to : pose;
    part.to = pose;
    part.step = travelled ? steps_ : 0;
    part.known = true;
  }
  if (!std::exchange(part.listed, true)) blending_.emplace_back(&record, move.part);
}

void View::apply(Update& update) {
  steps_ += update.stepped;
  stats.steps += update.stepped;
  stats.synced += uint32_t(update.moves.size());
  for (Presence& presence : update.presences)
    if (presence.handle)
      arrive(presence);
    else
      depart(records_.at(presence.name));

  Record* record = nullptr;
  for (const Move& each : update.moves) {
    if (!record || record->name != each.name) record = &records_.at(each.name);
    if (record->stage == Stage::Present) move(*record, each, update.stepped);
  }
  for (auto& [name, bonds] : update.bonds) records_.at(name).bonds = std::move(bonds);
  for (const auto& [name, state] : update.joints) records_.at(name).joint = state;
  for_each_list([&](auto list) { append(events.*list, update.events.*list); });
}

void View::blend_parts(float share) {
  // A record that was made anew may have left entries behind, so each part is taken only once.
  std::erase_if(blending_, [&](const std::pair<Record*, uint32_t>& entry) {
    auto& [record, index] = entry;
    if (record->stage != Stage::Present || index >= record->parts.size()) return true;
    Record::Part& part = record->parts[index];
    if (!std::exchange(part.listed, false)) return true;

    const bool between = record->options.interpolate && part.step != 0 && part.step == steps_;
    const Transform pose = between ? blend(part.from, part.to, share) : part.to;
    part.changed |= std::exchange(record->poses[index], pose) != pose;
    if (std::exchange(part.changed, false) && record->form && record->options.poses)
      moved.push_back(part_of(record->name, index));
    return !between;
  });
  for (const auto& [record, index] : blending_) record->parts[index].listed = true;
}

void View::forget_last_frame() {
  for (const Proxy& name : gone_)
    if (const Record* record = find_in(records_, name); record && record->stage == Stage::Gone)
      records_.erase(name);
  for_each_list([&](auto list) { (events.*list).clear(); });
  errors.clear();
  for (auto* list : {&gone_, &added, &removed}) list->clear();
  moved.clear();
  stats = {};
}

void View::show(std::vector<Report> reports, double clock) {
  forget_last_frame();
  for (Report& report : reports) {
    for (Update& update : report.updates) apply(update);
    append(errors, report.errors);
    stats.physics_ms += report.ms;
    time = report.time;
  }
  blend_parts(float(std::clamp(clock - double(steps_), 0.0, 1.0)));
}

}  // namespace rubble::scene
