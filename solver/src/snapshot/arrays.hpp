// The arrays of a snapshot's file, for a Packer and an Unpacker alike. See docs/formats.md.
#pragma once

#include "collection/packing.hpp"
#include "snapshot/rows.hpp"

namespace rubble {

// clang-format off
template <class Tag> inline constexpr ValueType kValueType<Id<Tag>> = ValueType::U32;
template <> inline constexpr ValueType kValueType<uint64_t> = ValueType::U32;
template <> inline constexpr ValueType kValueType<BodyOrPiece> = ValueType::U32;
template <> inline constexpr ValueType kValueType<Filter> = ValueType::U32;
template <> inline constexpr ValueType kValueType<Quat> = ValueType::F32;
template <> inline constexpr ValueType kValueType<Damping> = ValueType::F32;
template <> inline constexpr ValueType kValueType<Limit> = ValueType::F32;
template <> inline constexpr ValueType kValueType<values::CurvePoint> = ValueType::F32;
template <> inline constexpr ValueType kValueType<joints::Mount> = ValueType::F64;
// clang-format on

namespace snapshot {

/// The arrays for the members of one struct, which `path` finds in each row.
template <class Io, class Table, class... Path>
struct Group {
  Io& io;
  std::string prefix;
  Table& table;
  std::tuple<Path...> path{};

  void column(const char* name, auto member) const {
    std::apply([&](auto... up) { io.column(prefix + name, table, up..., member); }, path);
  }
  void lists(const char* name, auto member) const {
    std::apply([&](auto... up) { io.lists(prefix + name, table, up..., member); }, path);
  }
  template <class Member>
  Group<Io, Table, Path..., Member> within(const char* name, Member member) const {
    return {io, prefix + name, table, std::tuple_cat(path, std::tuple(member))};
  }
};

template <class Io, class Table>
Group<Io, Table> group(Io& io, const char* prefix, Table& table) {
  return {io, prefix, table};
}

void material_arrays(const auto& material) {
  material.column("density", &Material::density);
  material.column("friction", &Material::friction);
  material.column("restitution", &Material::restitution);
  material.column("tension", &Material::tension);
  material.column("shear", &Material::shear);
  material.column("compression", &Material::compression);
  material.column("young_modulus", &Material::young_modulus);
  material.column("rolling_resistance", &Material::rolling_resistance);
  material.column("tag", &Material::tag);
  const auto grain = material.within("grain.", &Material::grain);
  grain.column("tension", &Grain::tension);
  grain.column("compression", &Grain::compression);
  grain.column("young_modulus", &Grain::young_modulus);
  grain.column("direction", &Grain::direction);
}

void region_arrays(const auto& region) {
  region.column("kind", &Region::kind);
  region.column("pose", &Region::pose);
  region.column("size", &Region::size);
  region.column("radius", &Region::radius);
}

template <class Moving>
void motion_arrays(const auto& moving) {
  moving.column("position", &Moving::position);
  moving.column("rotation", &Moving::rotation);
  moving.column("velocity", &Moving::velocity);
  moving.column("angular_velocity", &Moving::angular_velocity);
}

/// For BodyOptions or DestructibleOptions.
template <class Options>
void common_arrays(const auto& options) {
  material_arrays(options.within("material.", &Options::material));
  options.column("damping", &Options::damping);
  options.column("filter", &Options::filter);
  options.column("contact_events", &Options::contact_events);
}

void body_arrays(auto& io, Inventory& inventory, Rows& rows) {
  const auto body = group(io, "body.", inventory.bodies);
  body.column("id", &Inventory::Body::id);
  body.column("solid", &Inventory::Body::solid);
  io.column("body.shape", rows.bodies, &Rows::Body::shape);
  const auto options = body.within("", &Inventory::Body::options);
  common_arrays<BodyOptions>(options);
  motion_arrays<BodyOptions>(options);
  options.column("motion", &BodyOptions::motion);
  options.column("sensor", &BodyOptions::sensor);

  io.column("target.body", inventory.targets, &Inventory::Target::body);
  io.column("target.pose", inventory.targets, &Inventory::Target::pose);
  io.column("overlap.sensor", inventory.overlaps, &Inventory::Overlap::sensor);
  io.column("overlap.what", inventory.overlaps, &Inventory::Overlap::what);
}

void destructible_arrays(auto& io, Inventory& inventory, Rows& rows) {
  const auto destructible = group(io, "destructible.", inventory.destructibles);
  destructible.column("id", &Inventory::Destructible::id);
  destructible.column("collection", &Inventory::Destructible::collection);
  destructible.column("grown", &Inventory::Destructible::grown);
  destructible.column("serial", &Inventory::Destructible::serial);
  destructible.column("resumed", &Inventory::Destructible::resumed);
  const auto options = destructible.within("", &Inventory::Destructible::options);
  common_arrays<DestructibleOptions>(options);
  options.column("scale", &DestructibleOptions::scale);
  options.lists("level_strengths", &DestructibleOptions::level_strengths);
  options.lists("damage_thresholds", &DestructibleOptions::damage_thresholds);
  const auto debris = options.within("debris.", &DestructibleOptions::debris);
  debris.column("after_sleep", &Debris::after_sleep);
  debris.column("after_break", &Debris::after_break);
  debris.column("shrink_time", &Debris::shrink_time);
  debris.column("min_size", &Debris::min_size);
  debris.column("max_size", &Debris::max_size);
  const auto cutting = options.within("cutting.", &DestructibleOptions::cutting);
  cutting.column("pieces", &Cutting::pieces);
  cutting.column("min_size", &Cutting::min_size);
  cutting.column("max_pieces", &Cutting::max_pieces);
  cutting.column("seed", &Cutting::seed);

  const auto row = group(io, "zone.", rows.zones);
  row.column("destructible", &Rows::Zone::destructible);
  row.column("has_material", &Rows::Zone::has_material);
  material_arrays(row.within("material.", &Rows::Zone::material));
  const auto zone = row.within("", &Rows::Zone::zone);
  region_arrays(zone.within("region.", &Zone::region));
  zone.lists("surface", &Zone::surface);
  zone.lists("pieces", &Zone::pieces);
  zone.column("strength", &Zone::strength);
}

void breakage_arrays(auto& io, Inventory& inventory) {
  const auto piece = group(io, "piece.", inventory.pieces);
  piece.column("scale", &Inventory::Piece::scale);
  piece.column("holds", &Inventory::Piece::holds);
  piece.column("origin", &Inventory::Piece::origin);
  piece.column("filter", &Inventory::Piece::filter);
  const auto state = piece.within("", &Inventory::Piece::state);
  state.column("center", &PieceState::center);
  state.column("rotation", &PieceState::rotation);
  state.column("velocity", &PieceState::velocity);
  state.column("angular_velocity", &PieceState::angular_velocity);
  const auto bond = group(io, "bond.", inventory.bonds);
  bond.column("damage", &Inventory::Bond::damage);
  bond.column("broken", &Inventory::Bond::broken);
  bond.column("cause", &Inventory::Bond::cause);
  const auto damage = group(io, "damage.", inventory.damages);
  damage.column("position", &Damage::position);
  damage.column("path", &Damage::path);
  damage.column("radius", &Damage::radius);
  damage.column("amount", &Damage::amount);
  damage.column("only", &Damage::only);
  const auto hold = group(io, "hold.", inventory.holds);
  hold.column("destructible", &Inventory::Hold::destructible);
  hold.column("field", &Inventory::Hold::field);
  hold.lists("pieces", &Inventory::Hold::pieces);
}

void joint_arrays(auto& io, Inventory& inventory, Rows& rows) {
  const auto joint = group(io, "joint.", inventory.joints);
  joint.column("id", &Inventory::Joint::id);
  joint.column("mount_a", &Inventory::Joint::mount_a);
  joint.column("mount_b", &Inventory::Joint::mount_b);
  joint.column("position", &Inventory::Joint::position);
  joint.lists("fragments_a", &Inventory::Joint::fragments_a);
  joint.lists("fragments_b", &Inventory::Joint::fragments_b);
  const auto options = joint.within("", &Inventory::Joint::options);
  options.column("a", &JointOptions::a);
  options.column("b", &JointOptions::b);
  options.column("break_force", &JointOptions::break_force);
  options.column("break_torque", &JointOptions::break_torque);
  options.column("collide", &JointOptions::collide);
  const auto motor = options.within("motor.", &JointOptions::motor);
  motor.column("speed", &Motor::speed);
  motor.column("max_force", &Motor::max_force);
  const auto row = group(io, "joint.", rows.joints);
  row.column("type", &Rows::Joint::type);
  row.column("vector", &Rows::Joint::vector);
  row.column("limit", &Rows::Joint::limit);
  row.column("swing", &Rows::Joint::swing);
}

void field_arrays(auto& io, Inventory& inventory, Rows& rows) {
  const auto entry = group(io, "field.", inventory.fields);
  entry.column("id", &Inventory::Field::id);
  entry.column("waiting", &Inventory::Field::waiting);
  entry.column("fresh", &Inventory::Field::fresh);
  entry.column("begun", &Inventory::Field::begun);
  entry.column("last_serial", &Inventory::Field::last_serial);
  const auto field = entry.within("", &Inventory::Field::field);
  region_arrays(field.within("region.", &Field::region));
  motion_arrays<Field>(field);
  field.column("start", &Field::start);
  field.column("end", &Field::end);
  field.column("once", &Field::once);
  const auto row = group(io, "field.", rows.fields);
  row.column("effect", &Rows::Field::effect);
  row.column("values", &Rows::Field::values);
  row.column("charge", &Rows::Field::charge);
  row.column("where", &Rows::Field::where);
  io.rows("active_fields", inventory.active_fields);

  io.lists("value.operands", rows.values, &Rows::Value::operands);
  const auto value = group(io, "value.", rows.values).within("", &Rows::Value::expression);
  value.column("kind", &Expression::kind);
  value.column("vector", &Expression::vector);
  value.column("position", &Expression::position);
  value.column("size", &Expression::size);
  value.column("fade", &Expression::fade);
  value.lists("points", &Expression::points);
  region_arrays(value.within("region.", &Expression::region));
  const auto noise = value.within("noise.", &Expression::noise);
  noise.column("size", &values::Noise::size);
  noise.column("rate", &values::Noise::rate);
  noise.column("seed", &values::Noise::seed);
}

/// All but the shapes and the collections.
void arrays(auto& io, Inventory& inventory, Rows& rows) {
  const auto world = group(io, "world.", rows.world);
  world.column("time", &Rows::World::time);
  world.column("last_serial", &Rows::World::last_serial);
  const auto options = world.within("", &Rows::World::options);
  options.column("gravity", &WorldOptions::gravity);
  options.column("sleep", &WorldOptions::sleep);
  options.column("max_debris", &WorldOptions::max_debris);
  options.column("collision_speed", &WorldOptions::collision_speed);
  options.column("trail_speed", &WorldOptions::trail_speed);
  io.rows("generations.body", inventory.body_generations);
  io.rows("generations.destructible", inventory.destructible_generations);
  io.rows("generations.joint", inventory.joint_generations);
  io.rows("generations.field", inventory.field_generations);
  body_arrays(io, inventory, rows);
  destructible_arrays(io, inventory, rows);
  breakage_arrays(io, inventory);
  joint_arrays(io, inventory, rows);
  field_arrays(io, inventory, rows);
}

}  // namespace snapshot
}  // namespace rubble
