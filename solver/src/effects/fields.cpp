#include "effects/fields.hpp"

#include <algorithm>
#include <cmath>

#include "fields/effect.hpp"
#include "fields/region.hpp"
#include "solver/field_frame.hpp"
#include "solver/rotation.hpp"

namespace rubble::effects {
namespace {

/// Time is a sum of rounded steps, so it is trusted only to this share of one.
constexpr double kSlack = 1e-3;
/// Of a moving field in one step.
constexpr float kMostStops = 64;

/// At how many places a field must act in this time to leave no gaps: four to its thickness.
int stops_in(const Field& field, float time) {
  const Region& region = field.region;
  if (region.kind != Region::Kind::Box && region.kind != Region::Kind::Sphere) return 1;
  const bool box = region.kind == Region::Kind::Box;
  const float thickness =
      box ? std::min({region.size.x, region.size.y, region.size.z}) : 2 * region.radius;
  const float arm = length(region.pose.position) + (box ? length(region.size) / 2 : 0);
  const float travel = (length(field.velocity) + length(field.angular_velocity) * arm) * time;
  return int(std::clamp(std::ceil(4 * travel / thickness), 1.0f, kMostStops));
}

}  // namespace

Transform frame_after(const Field& field, float time) {
  const Vec3 position = field.position + field.velocity * time;
  if (field.angular_velocity == Vec3{}) return {position, field.rotation};
  return {position, normalized(rotation_by(field.angular_velocity * time) * field.rotation)};
}

FieldId Fields::add(Field field) {
  field.region.pose.rotation = normalized(field.region.pose.rotation);
  field.rotation = normalized(field.rotation);
  // The slack is for a start that was meant to be now.
  const bool over = field.end < now_ - kSlack * dynamics_.context.dt ||
                    (field.end <= now_ && field.start < field.end);
  const double start = field.start = std::max(field.start, now_);
  const bool varies = varies_with_time(field);
  const FieldId id = fields_.add({std::move(field), varies});
  if (!over) waiting_.insert({start, id});
  return id;
}

void Fields::remove(FieldId id) {
  reach_.forget();
  waiting_.erase({fields_[id.index].field.start, id});
  if (std::erase(active_, id) > 0) stop(id);
  fields_.remove(id);
}

void Fields::set_pose(FieldId id, const Transform& pose) {
  Entry& entry = fields_[id.index];
  const Quat rotation = normalized(pose.rotation);
  if (entry.field.position == pose.position && entry.field.rotation == rotation) return;
  reach_.forget();
  if (!entry.fresh && std::ranges::find(active_, id) != active_.end()) wake_within(entry);
  entry.field.position = pose.position;
  entry.field.rotation = rotation;
  entry.fresh = true;
}

void Fields::shift_origin(Vec3 origin) {
  fields_.for_each([&](FieldId, Entry& entry) { entry.field.position -= origin; });
}

Moment Fields::moment_of(const Entry& entry, double from, double to) const {
  const Field& field = entry.field;
  const double span = entry.ages.to - entry.ages.from;
  const Transform frame = frame_after(field, float(span * (from + to) / 2));
  Region region = field.region;
  region.pose = frame * region.pose;
  Bounds bounds = bounds_around(region);
  if (const auto* charge = std::get_if<Explosion>(&field.effect))
    bounds = bounds_around(Region::sphere(charge->radius, frame.position));
  return {field,
          frame,
          {entry.ages.from + span * from, entry.ages.from + span * to},
          region,
          bounds,
          entry.fresh || entry.varies || entry.last_serial != destructibles_.last_serial()};
}

template <class... Effects, class Visit>
void Fields::for_each(const Visit& visit) {
  for (const FieldId id : active_)
    if (is<Effects...>(fields_[id.index].field)) visit(fields_[id.index]);
}

void Fields::schedule(double time) {
  const double dt = dynamics_.context.dt, slack = kSlack * dt;
  ended_.clear();
  std::erase_if(active_, [&](FieldId id) {
    if (fields_[id.index].field.end > time + slack) return false;
    ended_.push_back(id);
    return true;
  });
  // One that is briefer than a step still acts in one.
  for (; !waiting_.empty() && waiting_.begin()->first < time + dt - slack;
       waiting_.erase(waiting_.begin()))
    active_.push_back(waiting_.begin()->second);
  for (const FieldId id : active_) {
    Entry& entry = fields_[id.index];
    const Field& field = entry.field;
    const double from = std::max(time, field.start);
    const double to = fires_once(field) ? from : std::max(from, std::min(time + dt, field.end));
    entry.ages = {from - field.start, to - field.start};
  }
}

void Fields::stop(FieldId id) {
  const Entry& entry = fields_[id.index];
  if (is<Anchor>(entry.field)) anchors_.let_go(id);
  wake_within(entry);
}

void Fields::wake_within(const Entry& entry) {
  if (!is<Force, Acceleration, Torque, Drag, LinearVelocity>(entry.field)) return;
  for (const uint32_t body : reach_.bodies(moment_of(entry, 0, 0), true)) {
    dynamics_.wake(body);
    reloaded_.push_back(body);
  }
}

void Fields::change(const Entry& entry) {
  const Effect& effect = entry.field.effect;
  const int stops = stops_in(entry.field, float(entry.ages.to - entry.ages.from));
  for (int stop = 0; stop < stops; ++stop) {
    const double from = double(stop) / stops, to = double(stop + 1) / stops;
    const Moment moment = moment_of(entry, from, from);
    if (const auto* decay = std::get_if<Decay>(&effect))
      breaks_.decay(moment_of(entry, from, to), *decay);
    else if (const auto* strain = std::get_if<Strain>(&effect))
      breaks_.strain(moment, *strain);
    else if (const auto* disable = std::get_if<Disable>(&effect))
      switches_.disable(moment, *disable);
    else if (const auto* group = std::get_if<CollisionGroup>(&effect))
      switches_.regroup(moment, *group);
    else if (is<Release>(entry.field))
      anchors_.release(moment);
    else
      kills_.kill(moment, stop == 0);  // sweep() follows what moves.
  }
}

void Fields::update(double time) {
  breaks_.start_step();
  reach_.forget();
  schedule(time);
  // Anchors take hold before others let go, so that one can take over from another.
  for (const FieldId id : active_) {
    const Entry& entry = fields_[id.index];
    if (is<Anchor>(entry.field) && entry.last_serial != destructibles_.last_serial())
      anchors_.hold(id, moment_of(entry, 0, 0), entry.last_serial, !entry.begun);
  }
  for (const FieldId id : ended_) stop(id);

  // What is freed or broken off in this step is also thrown in it.
  for_each<Release, Kill, Strain, Decay>([&](const Entry& entry) { change(entry); });
  for_each<Explosion>([&](const Entry& entry) {
    breaks_.explode(moment_of(entry), std::get<Explosion>(entry.field.effect));
  });
  for_each<Impulse>([&](const Entry& entry) { pushes_.give_impulse(moment_of(entry)); });
  for_each<LinearVelocity, AngularVelocity>(
      [&](const Entry& entry) { pushes_.set_velocity(moment_of(entry)); });
  for_each<CollisionGroup, Disable>([&](const Entry& entry) { change(entry); });
  for_each<Force, Acceleration, Torque, Drag>(
      [&](const Entry& entry) { pushes_.prepare(moment_of(entry), reloaded_); });
}

void Fields::take_reloaded(std::vector<uint32_t>& bodies) {
  bodies = reloaded_;
  reloaded_.clear();
}

std::span<const PieceLoad> Fields::loads_on(uint32_t body) {
  loads_.clear();
  for_each<Force, Acceleration, Torque, Drag>(
      [&](const Entry& entry) { pushes_.list_loads(moment_of(entry), body, loads_); });
  return loads_;
}

void Fields::act() {
  reach_.forget();
  const auto accelerate = [&](const Entry& entry) { pushes_.accelerate(moment_of(entry)); };
  for_each<Force, Acceleration, Torque>(accelerate);
  for_each<Drag>(accelerate);
  for_each<LinearVelocity, AngularVelocity>(
      [&](const Entry& entry) { pushes_.hold_velocity(moment_of(entry)); });
  for_each<Sleep>([&](const Entry& entry) {
    switches_.lull(moment_of(entry), std::get<Sleep>(entry.field.effect));
  });
}

void Fields::follow_cuts() {
  for (const CutEvent& cut : events_.cuts)
    for (const FieldId id : active_)
      if (const Entry& entry = fields_[id.index]; is<Anchor>(entry.field))
        anchors_.follow(cut, id, moment_of(entry, 0, 0));
}

void Fields::sweep(double time) {
  const double dt = dynamics_.context.dt;
  for_each<Kill>([&](const Entry& entry) {
    const double start = entry.field.start - time;
    traps_.push_back({moment_of(entry, 0, 0), moment_of(entry, 1, 1),
                      float((start + entry.ages.from) / dt), float((start + entry.ages.to) / dt)});
  });
  if (!traps_.empty()) kills_.sweep(traps_);
  traps_.clear();

  std::erase_if(active_, [&](FieldId id) {
    Entry& entry = fields_[id.index];
    if (fires_once(entry.field)) {
      fields_.remove(id);
      return true;
    }
    const Transform frame = frame_after(entry.field, float(entry.ages.to - entry.ages.from));
    entry.field.position = frame.position;
    entry.field.rotation = frame.rotation;
    entry.fresh = false;
    entry.begun = true;
    entry.last_serial = destructibles_.last_serial();
    return false;
  });
  now_ = time + dt;
}

}  // namespace rubble::effects
