#include "recorder.hpp"

#include <algorithm>
#include <cmath>

#include "dust_log.hpp"

namespace rubble::baking {
namespace {

constexpr uint32_t kNone = CacheEvent::kNone;
constexpr double kBondSamples = 4;  // A second. Each visits every whole bond.

Activity activity_of(bool removed, bool fixed, bool sleeping) {
  if (removed) return Activity::Asleep;
  return fixed ? Activity::Fixed : sleeping ? Activity::Asleep : Activity::Awake;
}

CacheBonds bonds_of(const Roster::Entry& entry, const World& world, bool with_sample) {
  CacheBonds bonds;
  const std::span<const uint8_t> broken = world.broken_bonds(entry.id);
  bonds.broken.reserve(entry.bonds.size());
  for (const uint32_t bond : entry.bonds) bonds.broken.push_back(broken[bond]);
  if (!with_sample) return bonds;
  for (const uint32_t bond : entry.bonds) {
    const BondState state = broken[bond] ? BondState{.damage = 1} : *world.bond(entry.id, bond);
    bonds.damage.push_back(std::min(1.0f, state.damage));
    bonds.load.push_back(std::min(1.0f, state.load));
  }
  return bonds;
}

}  // namespace

Result<Recorder> Recorder::create(const std::filesystem::path& path, const Simulation& simulation,
                                  float error) {
  const SceneFile& scene = simulation.scene();
  FieldTrail fields(scene);
  CacheContents contents{
      .fps = scene.fps, .error = error, .ground = scene.ground, .fields = fields.fields()};
  for (size_t i = 0; i < scene.destructibles.size(); ++i)
    contents.destructibles.push_back(
        {scene.destructibles[i].name, simulation.roster().entries()[i].collection});
  for (const SceneFile::Body& body : scene.bodies)
    if (!body.options.sensor) contents.bodies.push_back({body.name, body.options.shape});
  Result<CacheWriter> writer = CacheWriter::create(path, contents);
  if (!writer) return writer.error();
  return Recorder(simulation, std::move(*writer), std::move(fields));
}

Recorder::Recorder(const Simulation& simulation, CacheWriter writer, FieldTrail fields)
    : simulation_(&simulation), writer_(std::move(writer)), fields_(std::move(fields)) {
  for (size_t i = 0; i < simulation.bodies().size(); ++i)
    if (!simulation.scene().bodies[i].options.sensor)
      bodies_.emplace(simulation.bodies()[i].id, uint32_t(bodies_.size()));
}

Result<void> Recorder::add_frame() {
  number_tracks();
  if (auto cut = simulation_->roster().record_cuts(simulation_->world(), writer_); !cut) return cut;
  if (auto added = add_bonds(); !added) return added;
  if (auto added = fields_.record(frame_++, writer_); !added) return added;
  return writer_.add_frame(frame(), events());
}

void Recorder::number_tracks() {
  first_tracks_.assign(1, 0);
  for (const Roster::Entry& entry : simulation_->roster().entries())
    first_tracks_.push_back(first_tracks_.back() + uint32_t(entry.pieces.size()));
}

uint32_t Recorder::track_of(BodyOrPiece what) const {
  if (what.destructible) {
    const Roster::Place place = simulation_->roster().place_of(what.destructible, what.piece);
    return first_tracks_[place.entry] + place.piece;
  }
  const auto found = bodies_.find(what.body);
  return found == bodies_.end() ? kNone : first_tracks_.back() + found->second;
}

Result<void> Recorder::add_bonds() {
  const SceneFile& scene = simulation_->scene();
  const World& world = simulation_->world();
  // The first step is the first to know of loads.
  const auto interval = uint32_t(std::ceil(scene.fps / kBondSamples));
  const bool with_sample = frame_ == scene.steps() || (frame_ > 0 && (frame_ - 1) % interval == 0);
  const Events& events = world.events();
  if (!with_sample && events.breaks.empty() && events.removals.empty() && events.cuts.empty())
    return {};
  const std::vector<Roster::Entry>& entries = simulation_->roster().entries();
  for (uint32_t i = 0; i < entries.size(); ++i)
    if (auto set = writer_.set_bonds(i, bonds_of(entries[i], world, with_sample)); !set) return set;
  return {};
}

CacheFrame Recorder::frame() const {
  CacheFrame frame;
  const auto add = [&](const Transform& pose, float scale, uint32_t cluster, Activity activity) {
    frame.transforms.push_back(pose);
    frame.scales.push_back(scale);
    frame.clusters.push_back(cluster);
    frame.activities.push_back(activity);
  };
  const World& world = simulation_->world();
  std::map<DestructibleId, std::vector<uint32_t>> lowest_tracks;  // By the world's clusters.
  for (const Roster::Entry& entry : simulation_->roster().entries()) {
    const std::span<const float> scales = world.piece_scales(entry.id);
    std::vector<uint32_t>& lowest = lowest_tracks[entry.id];
    lowest.resize(scales.size(), kNone);
    for (const uint32_t piece : entry.pieces) {
      const PieceState state = *world.piece(entry.id, piece);
      lowest[state.cluster] = std::min(lowest[state.cluster], uint32_t(frame.scales.size()));
      add({state.center, entry.rotation(state.rotation)}, scales[piece], lowest[state.cluster],
          activity_of(state.removed, state.fixed, state.sleeping));
    }
  }
  for (size_t i = 0; i < simulation_->bodies().size(); ++i) {
    const BodyOptions& options = simulation_->scene().bodies[i].options;
    if (options.sensor) continue;
    const Simulation::Body& body = simulation_->bodies()[i];
    add({body.state.position, body.state.rotation}, body.removed ? 0 : 1,
        uint32_t(frame.scales.size()),
        activity_of(body.removed, options.motion == Motion::Static, body.state.sleeping));
  }
  return frame;
}

std::vector<CacheEvent> Recorder::events() const {
  using Kind = CacheEvent::Kind;
  std::vector<CacheEvent> list;
  const auto add = [&](Kind kind, const DebrisEvent& event) -> CacheEvent& {
    return list.emplace_back(CacheEvent{.kind = kind,
                                        .track = track_of(event.what),
                                        .position = event.position,
                                        .velocity = event.velocity,
                                        .size = event.size,
                                        .material = event.material});
  };
  const World& world = simulation_->world();
  const Events& events = world.events();
  for (const BreakEvent& crack : events.breaks) {
    const DebrisEvent dust = dust_of(world, crack);
    CacheEvent& event = add(Kind::Break, dust);
    const Roster& roster = simulation_->roster();
    const Roster::Place place = roster.place_of(crack.destructible, dust.what.piece);
    event.bond = roster.entries()[place.entry].own_bond(crack.bond).value_or(kNone);
    event.normal = crack.normal;
    event.area = crack.area;
    event.cause = uint8_t(crack.cause);
  }
  for (const DebrisEvent& event : events.collisions) add(Kind::Collision, event);
  for (const DebrisEvent& event : events.sleeps) add(Kind::Sleep, event);
  for (const RemovalEvent& event : events.removals) add(Kind::Removal, dust_of(event));
  for (const CutEvent& event : events.cuts) add(Kind::Cut, dust_of(world, event));
  for (const JointBreakEvent& event : events.joint_breaks)
    list.push_back({.kind = Kind::JointBreak, .position = event.position});
  return list;
}

}  // namespace rubble::baking
