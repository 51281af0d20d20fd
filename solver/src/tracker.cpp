#include "solver/tracker.hpp"

#include "sorted.hpp"
#include "world_state.hpp"

namespace rubble {

const Tracker::Reform& Tracker::review(BodyOrPiece whole) {
  const World::State& state = *world_.state_;
  std::vector<Reform>& all = whole.body ? bodies_ : destructibles_;
  const uint32_t index = whole.body ? whole.body.index : whole.destructible.index;
  if (index >= all.size()) all.resize(index + 1);
  Reform& known = all[index];

  const auto form_of = [&](BodyOrPiece what) -> Form {
    if (const auto* owner = state.destructibles.all().find(what.destructible))
      return {.asset = owner->asset};
    if (!state.ordinary.exists(what.body)) return {};
    return {.model = state.ordinary.model_of(index),
            .sensor = state.dynamics.bodies.traits[index].sensor};
  };
  if (known.form && !form_of(known.whole)) {
    reforms.push_back({known.whole, {}});
    known = {};
  }
  whole.piece = 0;
  if (Form form = form_of(whole); form && form != known.form)
    known = reforms.emplace_back(Reform{whole, std::move(form)});
  return known;
}

void Tracker::notice(BodyOrPiece whole) {
  if (!whole) return;
  const Reform& known = review(whole);
  if (known.whole.body) moving_.push_back(known.whole.body);
  if (moving_.size() > 2 * bodies_.size()) sort_and_unique(moving_);
  BodyOrPiece what = known.whole;
  for (const uint32_t count = known.form.piece_count(); what.piece < count; ++what.piece)
    touched.push_back(what);
}

void Tracker::watch_step(const std::function<void()>& step) {
  const bool disabling = world_.state_->fields.any_disable();
  step();
  // World::moved() has no body that stopped as the step began, or that was disabled in its sleep.
  touched.insert(touched.end(), moving_.begin(), moving_.end());
  for (size_t i = 0; disabling && i < bodies_.size(); ++i)
    if (bodies_[i].form && query_layers(bodies_[i].whole) == 0) touched.push_back(bodies_[i].whole);

  moving_.clear();
  for (const BodyOrPiece what : world_.moved()) {
    touched.push_back(what);
    if (what.body) moving_.push_back(what.body);
  }
  for (const RemovalEvent& removal : world_.events().removals)
    if (removal.what.body)
      review(removal.what);
    else
      touched.push_back(removal.what);
  for (const CutEvent& cut : world_.events().cuts) notice({cut.destructible, 0});
}

Tracker::Stamp Tracker::stamp_of(uint32_t body) const {
  const World::State& state = *world_.state_;
  const dynamics::Bodies& bodies = state.dynamics.bodies;
  if (body >= bodies.slot_count() || !bodies.exists(body)) return {};
  Stamp stamp{
      .whole = state.ordinary.id_of(body),
      .pose = {bodies.position[body], bodies.rotation[body]},
      .center = bodies.local_center[body],
      .velocity = bodies.velocity[body],
      .angular_velocity = bodies.angular_velocity[body],
      .shapes = state.dynamics.colliders.info[bodies.compound[body].first_collider].geometry,
      .query_layers = bodies.traits[body].filter.query_layers,
      .awake = bodies.is_awake(body)};
  if (const clusters::Cluster* cluster = state.destructibles.cluster_of(body)) {
    stamp.whole = {state.destructibles.all().id_at(cluster->destructible), 0};
    stamp.revision = cluster->revision;
    stamp.scale = state.destructibles.all()[cluster->destructible].scales[cluster->pieces[0]];
  }
  return stamp;
}

void Tracker::watch(const std::function<void()>& change, const std::function<void()>& on_restore) {
  // World::restore() replaces the state, so no reference to it is kept across the change.
  take_stamps();
  world_.state_->after_restore = [&] {
    compare_stamps();
    on_restore();
    take_stamps();
  };
  change();
  world_.state_->after_restore = nullptr;
  compare_stamps();
}

void Tracker::take_stamps() {
  stamps_.resize(world_.state_->dynamics.bodies.slot_count());
  for (uint32_t body = 0; body < stamps_.size(); ++body) stamps_[body] = stamp_of(body);
}

void Tracker::compare_stamps() {
  stamps_.resize(std::max(stamps_.size(), world_.state_->dynamics.bodies.slot_count()));
  suspects_.clear();
  for (uint32_t body = 0; body < stamps_.size(); ++body) {
    const Stamp now = stamp_of(body);
    if (now == stamps_[body]) continue;
    suspects_.push_back(now.whole);
    if (stamps_[body].whole != now.whole) suspects_.push_back(stamps_[body].whole);
  }
  sort_and_unique(suspects_);
  for (const BodyOrPiece whole : suspects_) notice(whole);

  // A destructible that has lost all of its pieces has no cluster to stamp.
  for (const Reform& known : destructibles_)
    if (known.form) review(known.whole);
  world_.state_->destructibles.all().for_each(
      [&](DestructibleId id, const clusters::Destructible&) {
        review({id, 0});
      });
}

uint32_t Tracker::query_layers(BodyOrPiece what) const {
  const World::State& state = *world_.state_;
  const uint32_t body = state.directory.body_of(what);
  return body == dynamics::kNone ? 0 : state.dynamics.bodies.traits[body].filter.query_layers;
}

bool Tracker::exists(FieldId field) const { return world_.state_->fields.exists(field); }
bool Tracker::exists(JointId joint) const { return world_.state_->joints.all().find(joint); }

}  // namespace rubble
