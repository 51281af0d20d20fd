#include "runtime/take.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/dust.hpp"

namespace rubble::recording {
namespace {

using Kind = CacheEvent::Kind;

constexpr uint32_t kNone = CacheEvent::kNone;
constexpr double kBondSamples = 4;  // A second. Each visits every whole bond.

Activity activity_of(const PieceState& piece) {
  if (piece.anchored) return Activity::Anchored;
  if (piece.fixed) return Activity::Fixed;
  return piece.sleeping || piece.removed ? Activity::Asleep : Activity::Awake;
}

Activity activity_of(const BodyState& body) {
  if (body.mass > 0) return body.sleeping ? Activity::Asleep : Activity::Awake;
  return body.velocity == Vec3{} && body.angular_velocity == Vec3{} ? Activity::Fixed
                                                                    : Activity::Awake;
}

void add_track(CacheFrame& frame, const Transform& pose, float scale, uint32_t cluster,
               Activity activity) {
  frame.clusters.push_back(std::min(cluster, uint32_t(frame.scales.size())));
  frame.transforms.push_back(pose);
  frame.scales.push_back(scale);
  frame.activities.push_back(activity);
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

Take::Take(const World& world, CacheWriter writer, double fps, Roster roster)
    : world_(&world),
      writer_(std::move(writer)),
      frames_per_sample_(uint32_t(std::min(std::ceil(fps / kBondSamples), 1e9))),
      roster_(std::move(roster)) {}

Result<void> Take::add(std::string name, DestructibleId id) {
  const Result<Collection> collection = world_->collection(id);
  if (!collection) return collection.error();
  if (roster_.places().contains(id)) return Error{"the destructible is already being recorded"};
  if (auto added = writer_.add_destructible(std::move(name), *collection); !added) return added;
  const Roster::Member member{uint32_t(roster_.entries().size()), *collection};
  roster_.add(id, *collection, {&member, 1});
  changed_.insert(id);
  return {};
}

Result<void> Take::add(std::string name, BodyId id, const Shape& shape) {
  if (const Result<BodyState> state = world_->body(id); !state) return state.error();
  if (body_places_.contains(id)) return Error{"the body is already being recorded"};
  if (auto added = writer_.add_body(std::move(name), shape); !added) return added;
  body_places_.emplace(id, uint32_t(bodies_.size()));
  bodies_.push_back({id});
  return {};
}

Result<void> Take::add_part(std::string name, const Shape& shape) {
  if (auto added = writer_.add_body(std::move(name), shape); !added) return added;
  parts_.push_back(uint32_t(bodies_.size()));
  bodies_.emplace_back();
  return {};
}

void Take::attach(uint32_t part, BodyId id, const Transform& offset) {
  Body& body = bodies_[parts_[part]];
  body.id = id;
  body.offset = offset;
  body_places_.emplace(id, parts_[part]);
}

Result<void> Take::follow_step() {
  for (const CutEvent& cut : roster_.follow_cuts(*world_)) {
    const Roster::Place parent = roster_.place_of(cut.destructible, cut.piece);
    const Result<Collection> grown = roster_.grown(parent.entry, *world_);
    if (!grown) return grown.error();
    if (auto added = writer_.add_pieces(parent.entry, *grown, parent.piece, cut.count); !added)
      return added;
  }
  if (auto known = check_piece_counts(); !known) return known;
  note_events();
  return {};
}

Result<void> Take::check_piece_counts() const {
  for (const auto& [id, places] : roster_.places())
    if (world_->piece_scales(id).size() > places.size())
      return Error{"a piece was cut in a step that was not recorded: record after every step"};
  return {};
}

bool Take::has(BodyOrPiece what) const {
  if (what.body) return body_places_.contains(what.body);
  return roster_.places().contains(what.destructible) && world_->collection(what.destructible);
}

void Take::note(Kind kind, const DebrisEvent& dust, CacheEvent details) {
  if (!has(dust.what)) return;
  if (kind != Kind::Collision && kind != Kind::Sleep) changed_.insert(dust.what.destructible);
  details.kind = kind;
  details.position = dust.position;
  details.velocity = dust.velocity;
  details.size = dust.size;
  details.tag = dust.tag;
  happenings_.push_back({dust.what, details});
}

void Take::note_events() {
  const Events& events = world_->events();
  for (const BreakEvent& crack : events.breaks) {
    if (!has({crack.destructible, 0})) continue;
    const DebrisEvent dust = dust_of(*world_, crack);
    const Roster::Place place = roster_.place_of(crack.destructible, dust.what.piece);
    note(Kind::Break, dust,
         {.bond = roster_.entries()[place.entry].own_bond(crack.bond).value_or(kNone),
          .normal = crack.normal,
          .area = crack.area,
          .cause = crack.cause});
  }
  for (const DebrisEvent& event : events.collisions) note(Kind::Collision, event);
  for (const DebrisEvent& event : events.sleeps) note(Kind::Sleep, event);
  for (const RemovalEvent& event : events.removals) {
    note(Kind::Removal, dust_of(event));
    if (event.what.body && has(event.what))
      bodies_[body_places_.at(event.what.body)].pose = event.pose;
  }
  for (const CutEvent& cut : events.cuts)
    if (has({cut.destructible, 0})) note(Kind::Cut, dust_of(*world_, cut));
  for (const JointBreakEvent& event : events.joint_breaks)
    happenings_.push_back({{}, {.kind = Kind::JointBreak, .position = event.position}});
}

Result<void> Take::add_frame(bool is_last) {
  if (auto known = check_piece_counts(); !known) return known;
  // The first step is the first to know of loads.
  const bool is_due = frame_count_ == 0 || (frame_count_ - 1) % frames_per_sample_ == 0;
  if (auto added = add_bonds(is_due || is_last); !added) return added;
  CacheFrame frame;
  add_pieces(frame);
  add_bodies(frame);
  ++frame_count_;
  return writer_.add_frame(frame, take_events());
}

Result<void> Take::add_bonds(bool with_sample) {
  const std::vector<Roster::Entry>& entries = roster_.entries();
  for (uint32_t i = 0; i < entries.size(); ++i) {
    if (!(with_sample || changed_.contains(entries[i].id)) || !has({entries[i].id, 0})) continue;
    if (auto set = writer_.set_bonds(i, bonds_of(entries[i], *world_, with_sample)); !set)
      return set;
  }
  changed_.clear();
  return {};
}

void Take::add_pieces(CacheFrame& frame) {
  const std::vector<Roster::Entry>& entries = roster_.entries();
  last_poses_.resize(entries.size());
  std::map<DestructibleId, std::vector<uint32_t>> lowest_tracks;  // By the world's clusters.
  for (size_t index = 0; index < entries.size(); ++index) {
    const Roster::Entry& entry = entries[index];
    const std::span<const float> scales = world_->piece_scales(entry.id);
    std::vector<uint32_t>& lowest = lowest_tracks[entry.id];
    lowest.resize(scales.size(), kNone);
    std::vector<Transform>& poses = last_poses_[index];
    poses.resize(entry.pieces.size());
    for (size_t own = 0; own < poses.size(); ++own) {
      if (scales.empty()) {
        add_track(frame, poses[own], 0, kNone, Activity::Asleep);
        continue;
      }
      const PieceState state = *world_->piece(entry.id, entry.pieces[own]);
      poses[own] = {state.center, entry.rotation(state.rotation)};
      add_track(frame, poses[own], scales[entry.pieces[own]], lowest[state.cluster],
                activity_of(state));
      lowest[state.cluster] = frame.clusters.back();
    }
  }
}

void Take::add_bodies(CacheFrame& frame) {
  for (Body& body : bodies_) {
    const Result<BodyState> state = world_->body(body.id);
    if (state) body.pose = {state->position, state->rotation};
    if (state && body.offset != Transform{}) body.pose = body.pose * body.offset;
    add_track(frame, body.pose, state ? 1 : 0, kNone,
              state ? activity_of(*state) : Activity::Asleep);
  }
}

std::vector<CacheEvent> Take::take_events() {
  std::vector<uint32_t> firsts{0};  // The first track of each entry, then of the bodies.
  for (const Roster::Entry& entry : roster_.entries())
    firsts.push_back(firsts.back() + uint32_t(entry.pieces.size()));
  std::vector<CacheEvent> events;
  for (auto& [what, event] : happenings_) {
    if (what.body) event.track = firsts.back() + body_places_.at(what.body);
    if (what.destructible) {
      const Roster::Place place = roster_.place_of(what.destructible, what.piece);
      event.track = firsts[place.entry] + place.piece;
    }
    events.push_back(event);
  }
  happenings_.clear();
  return events;
}

}  // namespace rubble::recording
