// Values and fields.
#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

using AnyValue = std::variant<ScalarValue, VectorValue>;

struct rubble_value {
  AnyValue it;
};

namespace {

constexpr auto kField = MEMBERS(m.region, m.start, m.end, m.once, m.position, m.rotation,
                                m.velocity, m.angular_velocity);

template <class Make>
rubble_error* create_value(rubble_value** result, const Make& make) {
  return create(result, [&] {
    AnyValue value = make();
    must(std::visit([](const Value& either) { return validate(either); }, value));
    return value;
  });
}

template <class A, class B>
AnyValue combine(uint32_t operation, const A& a, const B& b) {
  if (operation > RUBBLE_VALUE_CULL) refuse("the operation", "is unknown");
  if constexpr (std::is_same_v<A, B>) {
    if (operation == RUBBLE_VALUE_SUM) return a + b;
    if (operation == RUBBLE_VALUE_MIN) return values::min(a, b);
    if (operation == RUBBLE_VALUE_MAX) return values::max(a, b);
  }
  if constexpr (std::is_same_v<A, ScalarValue> || std::is_same_v<B, ScalarValue>)
    if (operation == RUBBLE_VALUE_PRODUCT) return a * b;
  if constexpr (std::is_same_v<B, ScalarValue>)
    if (operation == RUBBLE_VALUE_CULL) return values::cull(a, b);
  refuse("the operation", "does not suit these values: see which are numbers and which vectors");
}

template <class Kind>
Kind value_of(const rubble_value* value, const Kind& otherwise, const char* name = "value") {
  if (!value) return otherwise;
  if (const Kind* found = std::get_if<Kind>(&value->it)) return *found;
  refuse(name, std::is_same_v<Kind, ScalarValue> ? "must be a number" : "must be a vector");
}

Effect effect_of(const rubble_field& field) {
  const auto vector = [&] { return value_of(field.value, VectorValue{}); };
  switch (field.effect) {
    case RUBBLE_EFFECT_ANCHOR: return Anchor{};
    case RUBBLE_EFFECT_RELEASE: return Release{};
    case RUBBLE_EFFECT_KILL: return Kill{};
    case RUBBLE_EFFECT_COLLISION_GROUP:
      return CollisionGroup{field.collision_group.layers, field.collision_group.collides_with};
    case RUBBLE_EFFECT_EXPLOSION:
      return Explosion{field.explosion.radius, field.explosion.speed, field.explosion.pressure};
    case RUBBLE_EFFECT_FORCE: return Force{vector()};
    case RUBBLE_EFFECT_ACCELERATION: return Acceleration{vector()};
    case RUBBLE_EFFECT_TORQUE: return Torque{vector()};
    case RUBBLE_EFFECT_IMPULSE: return Impulse{vector()};
    case RUBBLE_EFFECT_LINEAR_VELOCITY: return LinearVelocity{vector()};
    case RUBBLE_EFFECT_ANGULAR_VELOCITY: return AngularVelocity{vector()};
    case RUBBLE_EFFECT_DRAG:
      return Drag{value_of(field.value, Drag{}.rate), value_of(field.wind, Drag{}.wind, "wind")};
    case RUBBLE_EFFECT_STRAIN: return Strain{value_of(field.value, Strain{}.stress)};
    case RUBBLE_EFFECT_DECAY: return Decay{value_of(field.value, Decay{}.rate)};
    case RUBBLE_EFFECT_SLEEP: return Sleep{value_of(field.value, Sleep{}.speed)};
    case RUBBLE_EFFECT_DISABLE: return Disable{value_of(field.value, Disable{}.speed)};
    default: refuse("the field's effect", "is unknown");
  }
}

}  // namespace

// It builds no Field, whose values allocate: an _init function has no way to fail.
DEFAULTS(rubble_field) {
  const CollisionGroup group;
  const Explosion charge;
  return {.collision_group = {group.layers, group.collides_with},
          .explosion = {charge.radius, charge.speed, charge.pressure},
          .region = c(Region{}),
          .end = std::numeric_limits<double>::infinity(),
          .rotation = c(Quat{})};
}

rubble_error* rubble_value_constant(float constant, rubble_value** value) {
  return create_value(value, [&] { return ScalarValue(constant); });
}

rubble_error* rubble_value_mask(rubble_region region, rubble_value** value) {
  return create_value(value, [&] { return values::mask(cpp(region)); });
}

rubble_error* rubble_value_falloff(rubble_region region, float width, uint32_t fade,
                                   rubble_value** value) {
  return create_value(value, [&] {
    return values::falloff(cpp(region), width, choice(fade, values::Fade::Smooth, "fade"));
  });
}

rubble_error* rubble_value_noise(float size, float rate, uint64_t seed, rubble_value** value) {
  return create_value(value, [&] { return values::noise({size, rate, seed}); });
}

rubble_error* rubble_value_curve(const rubble_vec2* points, size_t count, rubble_value** value) {
  return create_value(value, [&] {
    std::vector<values::CurvePoint> curve;
    for (const rubble_vec2& point : SPAN(points, count)) curve.push_back({point.x, point.y});
    return values::curve(std::move(curve));
  });
}

rubble_error* rubble_value_uniform(rubble_vec3 vector, rubble_value** value) {
  return create_value(value, [&] { return VectorValue(cpp(vector)); });
}

rubble_error* rubble_value_radial(float magnitude, rubble_vec3 position, rubble_value** value) {
  return create_value(value, [&] { return values::radial(magnitude, cpp(position)); });
}

rubble_error* rubble_value_vortex(float magnitude, rubble_vec3 axis, rubble_vec3 position,
                                  rubble_value** value) {
  return create_value(value, [&] { return values::vortex(magnitude, cpp(axis), cpp(position)); });
}

rubble_error* rubble_value_vector_noise(float size, float rate, uint64_t seed,
                                        rubble_value** value) {
  return create_value(value, [&] { return values::vector_noise({size, rate, seed}); });
}

rubble_error* rubble_value_combine(uint32_t operation, const rubble_value* a, const rubble_value* b,
                                   rubble_value** value) {
  return create_value(value, [&] {
    return std::visit([&](const auto& x, const auto& y) { return combine(operation, x, y); },
                      NEED(a).it, NEED(b).it);
  });
}

void rubble_value_free(rubble_value* value) { delete value; }

rubble_error* rubble_world_add_field(rubble_world* world, const rubble_field* field,
                                     rubble_field_id* id) {
  return guard([&] {
    const auto given = READ(field);
    auto wanted = convert<Field>(given, kField);
    wanted.effect = effect_of(given);
    wanted.where = value_of(given.where, wanted.where, "where");
    offer(id, must(ASK(add_field(wanted))));
  });
}

rubble_error* rubble_world_remove_field(rubble_world* world, rubble_field_id field) {
  return guard([&] { must(ASK(remove(cpp(field)))); });
}

rubble_error* rubble_world_set_field_pose(rubble_world* world, rubble_field_id field,
                                          rubble_transform pose) {
  return guard([&] { must(ASK(set_pose(cpp(field), cpp(pose)))); });
}
