#include "simulation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "assembly.hpp"
#include "core/stopwatch.hpp"
#include "job.hpp"
#include "nearest_piece.hpp"
#include "solver/zones.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

void warn_of_empty_zones(const SceneFile::Destructible& entry, const Collection& asset,
                         const JobContext& context) {
  ZoneFinder finder(asset.data());
  for (size_t i = 0; i < entry.options.zones.size(); ++i)
    if (finder.pieces_in(entry.options.zones[i]).empty())
      warn(context, entry.place + ".zones[" + std::to_string(i) +
                        "]: the zone holds no piece; its region is in the object's own frame, and "
                        "takes pieces by their centres");
}

}  // namespace

void Costs::add(double ms, const StepStats& stats) {
  ++steps;
  total_ms += ms;
  max_ms = std::max(max_ms, ms);
  for (const StepStats::Stage& stage : stats.stages) {
    const auto known = std::find_if(stages.begin(), stages.end(),
                                    [&](const auto& other) { return other.name == stage.name; });
    if (known == stages.end())
      stages.push_back(stage);
    else
      known->ms += stage.ms;
  }
  awake_bodies += stats.awake_bodies;
  pairs += stats.pairs;
  contacts += stats.contacts;
  waves += stats.waves;
}

Result<Simulation> Simulation::create(const SceneFile& scene, const std::vector<Collection>& assets,
                                      const JobContext& context) {
  WorldOptions options = scene.world;
  options.executor = context.executor;
  options.simd = context.simd;
  Simulation simulation(scene, options);
  if (!is_supported(context.simd))
    warn(context, std::string(name_of(context.simd)) + " is not supported here; using " +
                      std::string(name_of(simulation.world_.simd())));

  if (auto added = simulation.add_bodies(scene, context); !added) return added.error();
  Result<Roster> roster = add_destructibles(scene, assets, simulation.world_);
  if (!roster) return roster.error();
  simulation.roster_ = std::move(*roster);
  simulation.peak_loads_.resize(assets.size());
  for (size_t i = 0; i < assets.size(); ++i)
    warn_of_empty_zones(scene.destructibles[i], assets[i], context);
  if (auto added = simulation.add_joints(scene); !added) return added.error();
  for (const SceneFile::PlacedField& entry : scene.fields) {
    const Result<FieldId> id = simulation.world_.add_field(entry.field);
    if (!id) return at(entry.place, id.error());
    simulation.fields_.push_back(*id);
  }
  return simulation;
}

Result<void> Simulation::add_bodies(const SceneFile& scene, const JobContext& context) {
  if (scene.ground) {
    const BodyOptions ground{
        .shape = Plane{}, .motion = Motion::Static, .material = scene.material};
    if (auto id = world_.add_body(ground); !id) return at(scene.path.string(), id.error());
  }
  for (const SceneFile::Body& body : scene.bodies) {
    const Result<BodyId> id = body.vehicle ? cast_.add(world_, body, *body.vehicle, context)
                                           : world_.add_body(body.options);
    if (!id) return at(body.place, id.error());
    bodies_.push_back({*id, *world_.body(*id)});
  }
  for (const SceneFile::Character& entry : scene.characters)
    if (auto added = cast_.add(world_, entry); !added) return at(entry.place, added.error());
  return {};
}

Result<BodyOrPiece> Simulation::find_end(const SceneFile::JointEnd& end, Vec3 anchor) const {
  if (end.body) return BodyOrPiece(bodies_[*end.body].id);
  if (!end.destructible) return BodyOrPiece();
  const Roster::Entry& entry = roster_.entries()[*end.destructible];
  const SceneFile::Destructible& own = scene_->destructibles[*end.destructible];
  const Vec3 local = inverse(own.options.rotation) * (anchor - own.options.position);
  const uint32_t piece = end.piece ? *end.piece : nearest_piece(entry.collection, local);
  if (piece >= entry.pieces.size())
    return Error{in_quotes(own.name) + " has no piece " + std::to_string(piece) +
                 ": its pieces are 0 to " + std::to_string(entry.pieces.size() - 1)};
  return BodyOrPiece(entry.id, entry.pieces[piece]);
}

Result<void> Simulation::add_joints(const SceneFile& scene) {
  for (const SceneFile::Joint& joint : scene.joints) {
    JointOptions options = joint.options;
    const auto* distance = std::get_if<DistanceJoint>(&options.type);
    const auto a = find_end(joint.a, options.anchor);
    const auto b = find_end(joint.b, distance ? distance->other_anchor : options.anchor);
    if (!a || !b) return at(joint.place, (a ? b : a).error());
    options.a = *a;
    options.b = *b;
    const Result<JointId> id = world_.add_joint(options);
    if (!id) return at(joint.place, id.error());
    joints_.push_back({*id, *world_.joint(*id)});
  }
  return {};
}

Result<void> Simulation::step(Trace* trace, History* history) {
  if (auto aimed = aim_bodies(); !aimed) return aimed;
  if (auto directed = cast_.direct(world_, costs_.steps); !directed) return directed;
  move_fields();
  if (auto dealt = deal_damage(); !dealt) return dealt;
  if (trace) trace->begin_step();
  const Stopwatch watch;
  if (auto stepped = world_.step(float(1 / scene_->fps)); !stepped) return stepped;
  const double ms = watch.elapsed_ms();
  if (auto traced = trace ? trace->end_step(world_.stats()) : Result<void>(); !traced)
    return traced;
  costs_.add(ms, world_.stats());

  const double time = time_after(costs_.steps);
  follow_bodies();
  cast_.follow(world_);
  follow_joints(time);
  roster_.follow_cuts(world_);
  if (history) {
    history->step_ms.push_back(ms);
    history->log.add(world_, time);
    history->dust.add(world_, time, scene_->events_per_step);
  }
  return {};
}

Result<void> Simulation::aim_bodies() {
  const size_t steps = costs_.steps;
  for (size_t i = 0; i < bodies_.size(); ++i) {
    const SceneFile::Body& body = scene_->bodies[i];
    if (body.keyframes.empty() || bodies_[i].removed) continue;
    const Transform target = pose_at(body.keyframes, time_after(steps + 1));
    // A body that holds still is left alone, so that what rests on it can sleep.
    if (target == pose_at(body.keyframes, time_after(steps))) continue;
    if (auto aimed = world_.set_target(bodies_[i].id, target); !aimed)
      return at(body.place, aimed.error());
  }
  return {};
}

void Simulation::move_fields() {
  const double time = time_after(costs_.steps);
  for (size_t i = 0; i < fields_.size(); ++i)
    if (const std::vector<Keyframe>& keyframes = scene_->fields[i].keyframes; !keyframes.empty())
      (void)world_.set_pose(fields_[i], pose_at(keyframes, time));  // It is stale once it is over.
}

Result<void> Simulation::deal_damage() {
  for (const SceneFile::TimedDamage& entry : scene_->damage) {
    if (scene_->step_at(entry.time) != costs_.steps) continue;
    Damage damage = entry.damage;
    if (entry.only) damage.only = roster_.entries()[*entry.only].id;
    if (auto dealt = world_.damage(damage); !dealt) return at(entry.place, dealt.error());
  }
  return {};
}

void Simulation::follow_bodies() {
  std::map<BodyId, Transform> taken;
  for (const RemovalEvent& removal : world_.events().removals)
    if (removal.what.body) taken[removal.what.body] = removal.pose;

  for (Body& body : bodies_) {
    if (const auto last = taken.find(body.id); last != taken.end()) {
      body.state = {.position = last->second.position, .rotation = last->second.rotation};
      body.removed = true;
    }
    if (!body.removed) body.state = *world_.body(body.id);
  }
}

void Simulation::follow_joints(double time) {
  std::set<JointId> broken;
  for (const JointBreakEvent& event : world_.events().joint_breaks) broken.insert(event.joint);

  for (Joint& joint : joints_) {
    if (broken.contains(joint.id)) joint.broken_at = time;
    if (joint.broken_at || joint.removed) continue;
    const Result<JointState> state = world_.joint(joint.id);
    joint.removed = !state;
    if (state) joint.state = *state;
  }
}

void Simulation::note_loads() {
  for (const auto& [id, places] : roster_.places()) {
    const Collection collection = *world_.collection(id);
    const std::span<const uint8_t> broken = world_.broken_bonds(id);
    for (uint32_t bond = 0; bond < broken.size(); ++bond) {
      if (broken[bond]) continue;
      const float load = world_.bond(id, bond)->load;
      for (const uint32_t piece : collection.bonds()[bond].pieces)
        peak_loads_[places[piece].entry] = std::max(peak_loads_[places[piece].entry], load);
    }
  }
}

BakeSummary Simulation::summary() const {
  BakeSummary summary{
      .steps = costs_.steps, .state_hash = world_.state_hash(), .bodies = bodies_.size()};
  for (const auto& [id, places] : roster_.places()) {
    const std::span<const uint8_t> broken = world_.broken_bonds(id);
    summary.pieces += places.size();
    summary.bonds += broken.size();
    summary.broken_bonds += std::count(broken.begin(), broken.end(), 1);
  }
  summary.mean_step_ms = costs_.total_ms / std::max(costs_.steps, 1u);
  summary.max_step_ms = costs_.max_ms;
  return summary;
}

}  // namespace rubble::baking
