#include "snapshot/rows.hpp"

#include "collection/shape_set.hpp"

namespace rubble::snapshot {
namespace {

/// The default of the alternative with this index, if there is one.
template <class... Kinds>
bool choose(std::variant<Kinds...>& variant, size_t index) {
  if (index >= sizeof...(Kinds)) return false;
  variant = std::array{std::variant<Kinds...>(Kinds{})...}[index];
  return true;
}

// Each calls pair(member, cell) for the members of an alternative, and where a row keeps them.

void pair_up(JointType& type, Rows::Joint& row, const auto& pair) {
  if (auto* ball = std::get_if<BallJoint>(&type)) {
    pair(ball->axis, row.vector), pair(ball->twist, row.limit), pair(ball->swing, row.swing);
  } else if (auto* hinge = std::get_if<HingeJoint>(&type)) {
    pair(hinge->axis, row.vector), pair(hinge->limits, row.limit);
  } else if (auto* slider = std::get_if<SliderJoint>(&type)) {
    pair(slider->axis, row.vector), pair(slider->limits, row.limit);
  } else if (auto* distance = std::get_if<DistanceJoint>(&type)) {
    if (!distance->limits) distance->limits.emplace();
    pair(distance->other_anchor, row.vector), pair(*distance->limits, row.limit);
  }
}

void pair_up(Field& field, Rows::Field& row, const auto& pair) {
  pair(field.where, row.where);
  std::visit(
      [&]<class Kind>(Kind& effect) {
        if constexpr (std::is_same_v<Kind, Drag>) {
          pair(effect.rate, row.values[0]), pair(effect.wind, row.values[1]);
        } else if constexpr (std::is_same_v<Kind, CollisionGroup>) {
          pair(effect.layers, row.values[0]), pair(effect.collides_with, row.values[1]);
        } else if constexpr (std::is_same_v<Kind, Explosion>) {
          pair(effect.radius, row.charge.x), pair(effect.speed, row.charge.y),
              pair(effect.pressure, row.charge.z);
        } else if constexpr (!std::is_empty_v<Kind>) {
          auto& [value] = effect;
          pair(value, row.values[0]);
        }
      },
      field.effect);
}

uint32_t add_value(const Expression& expression, std::vector<Rows::Value>& values) {
  Rows::Value row{expression};
  for (const auto& operand : expression.operands)
    row.operands.push_back(add_value(*operand, values));
  values.push_back(std::move(row));
  return uint32_t(values.size() - 1);
}

using Expressions = std::vector<std::shared_ptr<const Expression>>;

std::shared_ptr<const Expression> expression_at(uint32_t row, const Expressions& earlier) {
  if (row < earlier.size()) return earlier[row];
  return std::make_shared<const Expression>(Expression{.fault = "a value is missing"});
}

}  // namespace

Rows rows_of(const Inventory& inventory) {
  Rows rows{{{inventory.options, inventory.time, inventory.last_serial}}};
  const auto store = [&]<class T>(const T& member, auto& cell) {
    if constexpr (std::is_base_of_v<Value, T>)
      cell = add_value(*Expression::of(member), rows.values);
    else
      cell = member;
  };
  ShapeSet shapes;
  for (const Inventory::Body& body : inventory.bodies)
    rows.bodies.push_back({shapes.add(body.options.shape)});
  rows.shapes = shapes.shapes();
  for (uint32_t row = 0; row < inventory.destructibles.size(); ++row)
    for (const Zone& zone : inventory.destructibles[row].options.zones)
      rows.zones.push_back(
          {row, zone, zone.material.has_value(), zone.material.value_or(Material{})});
  for (const Inventory::Joint& joint : inventory.joints) {
    JointType type = joint.options.type;
    rows.joints.push_back({uint8_t(type.index())});
    pair_up(type, rows.joints.back(), store);
  }
  for (const Inventory::Field& entry : inventory.fields) {
    Field field = entry.field;
    rows.fields.push_back({uint8_t(field.effect.index())});
    pair_up(field, rows.fields.back(), store);
  }
  return rows;
}

Result<void> complete(Inventory& inventory, const Rows& rows) {
  if (rows.world.size() != 1) return Error{"it must hold one world"};
  inventory.options = rows.world[0].options;
  inventory.time = rows.world[0].time;
  inventory.last_serial = rows.world[0].last_serial;

  Expressions expressions;
  for (const Rows::Value& row : rows.values) {
    Expression read = row.expression;
    for (const uint32_t operand : row.operands)
      read.operands.push_back(expression_at(operand, expressions));
    expressions.push_back(remade(read));
  }
  const auto fetch = [&]<class T>(T& member, const auto& cell) {
    if constexpr (std::is_base_of_v<Value, T>)
      member = Expression::as<T>(expression_at(cell, expressions));
    else
      member = cell;
  };

  for (size_t i = 0; i < rows.bodies.size(); ++i) {
    if (rows.bodies[i].shape >= rows.shapes.size()) return Error{"a body's shape is missing"};
    inventory.bodies[i].options.shape = rows.shapes[rows.bodies[i].shape];
  }
  for (const Rows::Zone& row : rows.zones) {
    if (row.destructible >= inventory.destructibles.size())
      return Error{"a zone's destructible is missing"};
    Zone& zone = inventory.destructibles[row.destructible].options.zones.emplace_back(row.zone);
    if (row.has_material) zone.material = row.material;
  }
  for (size_t i = 0; i < rows.joints.size(); ++i) {
    Rows::Joint row = rows.joints[i];
    JointType& type = inventory.joints[i].options.type;
    if (!choose(type, row.type)) return Error{"a joint is of no known type"};
    pair_up(type, row, fetch);
  }
  for (size_t i = 0; i < rows.fields.size(); ++i) {
    Rows::Field row = rows.fields[i];
    Field& field = inventory.fields[i].field;
    if (!choose(field.effect, row.effect)) return Error{"a field has no known effect"};
    pair_up(field, row, fetch);
  }
  return {};
}

}  // namespace rubble::snapshot
