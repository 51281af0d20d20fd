#include "scene/readers.hpp"
#include "scene/values.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kSpeed{0, 1e5, "m/s"};
constexpr Limits kForce{-1e15, 1e15, "N"};
constexpr Limits kTorque{-1e15, 1e15, "N·m"};
constexpr Limits kImpulse{-1e15, 1e15, "N·s"};
constexpr Limits kStress{0, 1e15, "Pa"};
constexpr Limits kRate{0, 1e9, "a second"};

/// Makes `effect` one of its kind, and returns the keys that fill it in.
using EffectKeys = std::function<Table(Effect& effect)>;

template <class Kind>
Table no_keys(Effect& effect) {
  effect = Kind{};
  return {};
}

template <class Kind>
EffectKeys vector_keys(const Limits& limits) {
  return [limits](Effect& effect) -> Table {
    return {{"value", into(effect.emplace<Kind>().value, limits), kRequired}};
  };
}

template <class Kind>
EffectKeys scalar_keys(ScalarValue Kind::*value, const Limits& limits) {
  return [value, limits](Effect& effect) -> Table {
    return {{"value", into(effect.emplace<Kind>().*value, limits)}};
  };
}

Table drag_keys(Effect& effect) {
  Drag& drag = effect.emplace<Drag>();
  return {{"value", into(drag.rate, kRate)}, {"wind", into(drag.wind, kVelocity)}};
}

Table explosion_keys(Effect& effect) {
  Explosion& charge = effect.emplace<Explosion>();
  return {{"radius", into(charge.radius, kLength)},
          {"speed", into(charge.speed, kSpeed)},
          {"pressure", into(charge.pressure, kStress)}};
}

EffectKeys group_keys(const Layers& layers) {
  return [&layers](Effect& effect) -> Table {
    const auto read = [&layers, &effect](const Node& value) {
      const Filter filter = layers.read_filter(value);
      if (const std::optional<Node> unused = value.find("query_layers"))
        unused->fail("a collision group does not change what queries see");
      effect = CollisionGroup{filter.layers, filter.collides_with};
    };
    return {{"filter", read, kRequired}};
  };
}

Table effect_keys(const Node& type, Effect& effect, const Layers& layers) {
  return type.choice<EffectKeys>({{"anchor", no_keys<Anchor>},
                                  {"release", no_keys<Release>},
                                  {"force", vector_keys<Force>(kForce)},
                                  {"acceleration", vector_keys<Acceleration>(kAcceleration)},
                                  {"torque", vector_keys<Torque>(kTorque)},
                                  {"impulse", vector_keys<Impulse>(kImpulse)},
                                  {"linear_velocity", vector_keys<LinearVelocity>(kVelocity)},
                                  {"angular_velocity", vector_keys<AngularVelocity>(kSpin)},
                                  {"drag", drag_keys},
                                  {"strain", scalar_keys(&Strain::stress, kStress)},
                                  {"decay", scalar_keys(&Decay::rate, kRate)},
                                  {"sleep", scalar_keys(&Sleep::speed, kSpeed)},
                                  {"disable", scalar_keys(&Disable::speed, kSpeed)},
                                  {"kill", no_keys<Kill>},
                                  {"collision_group", group_keys(layers)},
                                  {"explosion", explosion_keys}})(effect);
}

}  // namespace

SceneFile::PlacedField read_field(const Node& node, const Layers& layers) {
  SceneFile::PlacedField placed{node.place()};
  Field& field = placed.field;
  const auto keyframes = [&](const Node& list) {
    if (field.velocity != Vec3{} || field.angular_velocity != Vec3{})
      node.fail(R"(a field with "keyframes" takes its velocity from them)");
    placed.keyframes = read_keyframes(list, {field.position, field.rotation});
    const Transform first = pose_at(placed.keyframes, field.start);
    field.position = first.position;
    field.rotation = first.rotation;
  };
  node.read(effect_keys(node.at("type"), field.effect, layers) +
            Table{type_key(),
                  {"region", into_region(field.region)},
                  {"where", into(field.where, kFactor)},
                  {"start", into(field.start, kTime)},
                  {"end", into(field.end, kTime)},
                  {"once", into(field.once)},
                  {"position", into(field.position, kCoordinate)},
                  {"rotation", into(field.rotation)},
                  {"velocity", into(field.velocity, kVelocity)},
                  {"angular_velocity", into(field.angular_velocity, kSpin)},
                  {"keyframes", keyframes}});
  node.check(validate(field));
  return placed;
}

}  // namespace rubble::baking
