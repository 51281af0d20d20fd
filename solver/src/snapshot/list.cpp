// From a world to its inventory.
#include <map>

#include "snapshot/inventory.hpp"
#include "world_state.hpp"

namespace rubble {

using dynamics::kNone;
using snapshot::Inventory;

void OrdinaryBodies::list(Inventory& inventory) const {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  inventory.body_generations = bodies.generation;
  for (uint32_t body = 0; body < models_.size(); ++body) {
    if (!models_[body]) continue;
    const collision::Model& model = *models_[body];
    const dynamics::Collider& collider =
        dynamics_.colliders.info[bodies.compound[body].first_collider];
    const dynamics::Traits& traits = bodies.traits[body];
    const BodyState now = state(body);
    Material material{.friction = collider.friction,
                      .restitution = collider.restitution,
                      .rolling_resistance = collider.rolling_resistance,
                      .tag = collider.tag};
    if (bodies.is_dynamic(body)) material.density = float(now.mass / model.mass.volume);
    inventory.bodies.push_back({id_of(body),
                                {model.shape, bodies.motion[body], material, now.position,
                                 now.rotation, now.velocity, now.angular_velocity, traits.damping,
                                 traits.filter, traits.contact_events, traits.sensor},
                                model.solid});
  }
}

void Controls::list(Inventory& inventory) const {
  for (const auto& [id, journey] : journeys_)
    if (directory_.body_of(id) != kNone) inventory.targets.push_back({id, journey.target});
}

void queries::Sensors::list(Inventory& inventory) const {
  for (const Sensor& sensor : sensors_)
    for (const BodyOrPiece what : sensor.inside) inventory.overlaps.push_back({sensor.id, what});
}

void clusters::Destructibles::list(Inventory& inventory) const {
  std::map<const CollectionData*, uint32_t> numbers;
  const auto number_of = [&](const Collection& collection) {
    const auto [entry, is_new] = numbers.emplace(&collection.data(), numbers.size());
    if (is_new) inventory.collections.push_back(collection);
    return entry->second;
  };
  inventory.destructible_generations = all_.generations();
  inventory.last_serial = last_serial_;
  all_.for_each([&](DestructibleId id, const Destructible& owner) {
    const bool is_cut = !owner.origins.empty();
    inventory.destructibles.push_back({id, number_of(*owner.authored.source),
                                       is_cut ? number_of(owner.asset->collection) : kNone,
                                       owner.options, owner.serial, owner.resumed});
    inventory.destructibles.back().options.filter = owner.traits.filter;
    for (uint32_t piece = 0; piece < owner.pieces.size(); ++piece) {
      const uint32_t body = owner.pieces[piece].body;
      inventory.pieces.push_back({state_of(owner, piece), owner.scales[piece], owner.anchors[piece],
                                  is_cut ? owner.origins[piece] : piece,
                                  body == kNone ? Filter{} : dynamics_.bodies.traits[body].filter});
    }
    for (uint32_t bond = 0; bond < owner.broken.size(); ++bond) {
      const BondState state = bond_state(owner, bond);
      inventory.bonds.push_back(
          {state.damage, state.broken_by.has_value(), state.broken_by.value_or(BreakCause{})});
    }
  });
}

void direction::Damages::list(Inventory& inventory) const {
  for (const Damage& damage : pending_)
    if (!damage.only || destructibles_.all().find(damage.only)) inventory.damages.push_back(damage);
}

void joints::Joints::list(Inventory& inventory) const {
  inventory.joint_generations = all_.generations();
  all_.for_each([&](JointId id, const Joint& joint) {
    const auto fragments = [&](int side) {
      const auto known = fragments_.find({id, side});
      return known == fragments_.end() ? std::vector<uint32_t>() : known->second;
    };
    inventory.joints.push_back({id, joint.options, joint.mounts[0], joint.mounts[1], joint.position,
                                fragments(0), fragments(1)});
  });
}

void effects::Anchors::list(Inventory& inventory) const {
  for (const auto& [id, holds] : holds_)
    if (destructibles_.all().find(id))
      for (const Hold& hold : holds) inventory.holds.push_back({id, hold.field, hold.pieces});
}

void effects::Fields::list(Inventory& inventory) const {
  inventory.field_generations = fields_.generations();
  inventory.active_fields = active_;
  fields_.for_each([&](FieldId id, const Entry& entry) {
    inventory.fields.push_back({id, entry.field, waiting_.contains({entry.field.start, id}),
                                entry.fresh, entry.begun, entry.last_serial});
  });
  anchors_.list(inventory);
}

Inventory snapshot::inventory_of(const WorldState& world) {
  Inventory inventory{world.options, world.time};
  world.ordinary.list(inventory);
  world.controls.list(inventory);
  world.sensors.list(inventory);
  world.destructibles.list(inventory);
  world.damages.list(inventory);
  world.joints.list(inventory);
  world.fields.list(inventory);
  return inventory;
}

}  // namespace rubble
