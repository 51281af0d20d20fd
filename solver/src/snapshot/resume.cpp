// From an inventory, which may hold anything, to a world.
#include <algorithm>
#include <string>

#include "clusters/validate.hpp"
#include "fields/effect.hpp"
#include "placement.hpp"
#include "snapshot/inventory.hpp"
#include "world_state.hpp"

namespace rubble {
namespace {

using dynamics::kNone;
using snapshot::Inventory;

Error about(const std::string& kind, size_t row, const Error& error) {
  return {kind + " " + std::to_string(row) + ": " + error.message};
}

/// Has `slots` give out the rows' handles next, in order.
template <class Row>
Result<void> prepare(auto& slots, const std::vector<uint32_t>& generations,
                     const std::vector<Row>& rows, const std::string& kind) {
  std::vector<uint32_t> indices;
  for (const Row& row : rows) {
    const auto [index, generation] = row.id;
    if (index >= generations.size() || generation == 0 || generation != generations[index] ||
        (!indices.empty() && index <= indices.back()))
      return about(kind, indices.size(), {"its handle is stale or out of order"});
    indices.push_back(index);
  }
  slots.prepare(generations, indices);
  return {};
}

bool are_below(std::span<const uint32_t> values, size_t limit) {
  return std::ranges::all_of(values, [&](uint32_t value) { return value < limit; });
}

Result<void> resume_bodies(const Inventory& inventory, WorldState& world) {
  if (auto ready =
          prepare(world.dynamics.bodies, inventory.body_generations, inventory.bodies, "body");
      !ready)
    return ready;
  for (size_t row = 0; row < inventory.bodies.size(); ++row) {
    const Inventory::Body& body = inventory.bodies[row];
    if (body.options.motion > Motion::Kinematic)
      return about("body", row, {"its motion is unknown"});
    const Result<BodyId> id = world.add(body.options, body.solid);
    if (!id) return about("body", row, id.error());
    if (*id != body.id) return about("body", row, {"its handle is stale"});
  }
  return {};
}

Result<DestructibleState> state_from(std::span<const Inventory::Piece> pieces,
                                     std::span<const Inventory::Bond> bonds) {
  DestructibleState state;
  for (const Inventory::Piece& piece : pieces) {
    if (!(piece.scale >= 0 && piece.scale <= 1)) return Error{"a piece's scale is not from 0 to 1"};
    if (piece.holds > 1 << 20) return Error{"a piece has too many holds"};
    PieceState& added = state.pieces.emplace_back(piece.state);
    added.removed = piece.scale == 0;
    added.anchored = piece.holds > 0;
  }
  for (const Inventory::Bond& bond : bonds) {
    if (bond.cause > BreakCause::Removal) return Error{"a break's cause is unknown"};
    state.bonds.push_back({.damage = bond.damage});
    if (bond.broken) state.bonds.back().broken_by = bond.cause;
  }
  return state;
}

Result<clusters::Library::Kit> kit_after_cuts(const Collection& grown, const Collection& authored,
                                              const DestructibleOptions& options,
                                              std::span<const uint32_t> origins,
                                              const dynamics::StepContext& context) {
  if (grown.pieces().size() < authored.pieces().size() ||
      !are_below(origins, authored.pieces().size()))
    return Error{"its pieces were not cut from its collection"};
  if (auto valid = clusters::validate(grown, options); !valid) return valid.error();
  const auto asset = clusters::Asset::of(grown, context);
  if (!asset) return asset.error();
  const auto fabric = std::make_shared<const breaking::Fabric>(grown, options, origins);
  return clusters::Library::Kit{*asset, fabric,
                                std::make_shared<const breaking::Network>(grown, *fabric)};
}

bool is_sound(const joints::Mount& mount) {
  const Mat3d error = transposed(mount.axes) * mount.axes - Mat3d::identity();
  return length(mount.point) <= 4 * kLargest &&
         length(error.x) + length(error.y) + length(error.z) < 1e-3;
}

}  // namespace

Result<void> clusters::Destructibles::resume(const Inventory& inventory) {
  if (auto ready = prepare(all_, inventory.destructible_generations, inventory.destructibles,
                           "destructible");
      !ready)
    return ready;
  std::span pieces_left(inventory.pieces);
  std::span bonds_left(inventory.bonds);
  const auto resume_one = [&](const Inventory::Destructible& row) -> Result<void> {
    const uint32_t latest = row.grown == kNone ? row.collection : row.grown;
    if (!are_below(std::array{row.collection, latest}, inventory.collections.size()))
      return Error{"its collection is missing"};
    const Collection &source = inventory.collections[row.collection],
                     &now = inventory.collections[latest];
    if (now.pieces().size() > pieces_left.size() || now.bonds().size() > bonds_left.size())
      return Error{"some of its pieces or bonds are missing"};
    const auto pieces = pieces_left.first(now.pieces().size());
    const Result<DestructibleState> state =
        state_from(pieces, bonds_left.first(now.bonds().size()));
    pieces_left = pieces_left.subspan(pieces.size());
    bonds_left = bonds_left.subspan(now.bonds().size());
    if (!state) return state.error();
    for (const Result<void>& valid :
         {validate_placement(row.options), validate(source, row.options), validate(now, *state)})
      if (!valid) return valid;

    std::vector<uint32_t> origins;
    if (row.grown != kNone)
      for (const Inventory::Piece& piece : pieces) origins.push_back(piece.origin);
    const Result<Library::Kit> authored = library_.find(source, row.options, dynamics_.context);
    const Result<Library::Kit> kit =
        authored && row.grown != kNone
            ? kit_after_cuts(now, source, row.options, origins, dynamics_.context)
            : authored;
    if (!kit) return kit.error();

    Destructible& owner = all_[add(*kit, row.options, &*state).index];
    owner.authored = *authored;
    owner.origins = std::move(origins);
    owner.serial = row.serial;
    owner.resumed = row.resumed;
    for (size_t piece = 0; piece < pieces.size(); ++piece) {
      if (owner.pieces[piece].body == kNone) continue;
      owner.scales[piece] = pieces[piece].scale;
      owner.anchors[piece] = pieces[piece].holds;
      dynamics_.bodies.traits[owner.pieces[piece].body].filter = pieces[piece].filter;
    }
    return {};
  };
  for (size_t row = 0; row < inventory.destructibles.size(); ++row)
    if (auto done = resume_one(inventory.destructibles[row]); !done)
      return about("destructible", row, done.error());
  if (!pieces_left.empty() || !bonds_left.empty())
    return Error{"some pieces or bonds belong to no destructible"};
  last_serial_ = std::max(last_serial_, inventory.last_serial);
  return {};
}

Result<void> joints::Joints::resume(const Inventory& inventory) {
  if (auto ready = prepare(all_, inventory.joint_generations, inventory.joints, "joint"); !ready)
    return ready;
  for (size_t row = 0; row < inventory.joints.size(); ++row) {
    const Inventory::Joint& saved = inventory.joints[row];
    if (!is_sound(saved.mount_a) || !is_sound(saved.mount_b) || !(std::abs(saved.position) < 1e15))
      return about("joint", row, {"its frames or its position make no sense"});
    const Result<JointId> id = add(saved.options);
    if (!id) return about("joint", row, id.error());
    all_[id->index].mounts = {saved.mount_a, saved.mount_b};
    all_[id->index].position = saved.position;
    if (!saved.fragments_a.empty()) fragments_[{*id, 0}] = saved.fragments_a;
    if (!saved.fragments_b.empty()) fragments_[{*id, 1}] = saved.fragments_b;
  }
  return {};
}

Result<void> effects::Anchors::resume(const Inventory& inventory) {
  for (size_t row = 0; row < inventory.holds.size(); ++row) {
    const Inventory::Hold& hold = inventory.holds[row];
    const clusters::Destructible* owner = destructibles_.all().find(hold.destructible);
    if (!owner || !are_below(hold.pieces, owner->pieces.size()))
      return about("hold", row, {"its pieces are missing"});
    holds_[hold.destructible].push_back({hold.field, hold.pieces});
  }
  return {};
}

Result<void> effects::Fields::resume(const Inventory& inventory) {
  if (auto ready = prepare(fields_, inventory.field_generations, inventory.fields, "field"); !ready)
    return ready;
  for (size_t row = 0; row < inventory.fields.size(); ++row) {
    const Inventory::Field& saved = inventory.fields[row];
    Field checked = saved.field;
    checked.end = std::max(checked.end, checked.start);  // It may have been added after its end.
    if (auto valid = validate(checked); !valid) return about("field", row, valid.error());
    const FieldId id = fields_.add(
        {saved.field, varies_with_time(saved.field), saved.fresh, saved.begun, saved.last_serial});
    if (saved.waiting) waiting_.insert({saved.field.start, id});
  }
  for (const FieldId id : inventory.active_fields) {
    const Entry* entry = fields_.find(id);
    if (!entry || waiting_.contains({entry->field.start, id}) ||
        std::ranges::count(active_, id) > 0)
      return Error{"an active field is missing, or is listed twice"};
    active_.push_back(id);
  }
  now_ = inventory.time;
  return anchors_.resume(inventory);
}

Result<void> Controls::resume(const Inventory& inventory) {
  for (size_t row = 0; row < inventory.targets.size(); ++row)
    if (auto set = set_target(inventory.targets[row].body, inventory.targets[row].pose); !set)
      return about("target", row, set.error());
  return {};
}

void queries::Sensors::resume(const Inventory& inventory) {
  for (const auto& [id, what] : inventory.overlaps) {
    auto sensor = std::ranges::find(sensors_, id, &Sensor::id);
    // One that has just been removed has still to report the ends.
    if (sensor == sensors_.end()) sensor = sensors_.insert(sensor, {id, {}});
    sensor->inside.push_back(what);
  }
  for (Sensor& sensor : sensors_) std::ranges::sort(sensor.inside);
}

Result<void> snapshot::resume(const Inventory& inventory, WorldState& world) {
  if (auto valid = validate_options(inventory.options); !valid) return valid;
  if (!(inventory.time >= 0 && inventory.time < 1e15)) return Error{"its time makes no sense"};
  world.time = inventory.time;
  Result<void> done = resume_bodies(inventory, world);
  if (done) done = world.controls.resume(inventory);
  world.sensors.resume(inventory);
  if (done) done = world.destructibles.resume(inventory);
  if (done) done = world.joints.resume(inventory);
  if (done) done = world.fields.resume(inventory);
  for (const Damage& damage : inventory.damages)
    if (done) done = world.damages.add(damage);
  for (const Inventory::Destructible& row : inventory.destructibles) {
    if (row.options.contact_events) world.contact_events.enable();
    world.cuts.expect(row.options.cutting);
  }
  return done;
}

}  // namespace rubble
