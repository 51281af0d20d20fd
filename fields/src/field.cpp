#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/limits.hpp"
#include "fields/effect.hpp"
#include "fields/expression.hpp"

namespace rubble {
namespace {

struct Limit {
  float value;
  const char* text;
};
constexpr Limit kOfMotion{kLargest, "1e9"}, kOfLoad{1e15f, "1e15"};

/// One of a field's values, and what it may be.
struct Input {
  const char* name;
  const Value* value;
  Limit limit;
  bool is_signed = true;
};
using Inputs = std::vector<Input>;

struct InputsOf {
  Inputs operator()(const Force& e) const { return {{"the force", &e.value, kOfLoad}}; }
  Inputs operator()(const Torque& e) const { return {{"the torque", &e.value, kOfLoad}}; }
  Inputs operator()(const Impulse& e) const { return {{"the impulse", &e.value, kOfLoad}}; }
  Inputs operator()(const Acceleration& e) const {
    return {{"the acceleration", &e.value, kOfMotion}};
  }
  Inputs operator()(const LinearVelocity& e) const {
    return {{"the linear velocity", &e.value, kOfMotion}};
  }
  Inputs operator()(const AngularVelocity& e) const {
    return {{"the angular velocity", &e.value, kOfMotion}};
  }
  Inputs operator()(const Drag& e) const {
    return {{"the drag's rate", &e.rate, kOfMotion, false}, {"the wind", &e.wind, kOfMotion}};
  }
  Inputs operator()(const Strain& e) const {
    return {{"the strain's stress", &e.stress, kOfLoad, false}};
  }
  Inputs operator()(const Decay& e) const {
    return {{"the decay's rate", &e.rate, kOfMotion, false}};
  }
  Inputs operator()(const Sleep& e) const {
    return {{"the speed below which bodies sleep", &e.speed, kOfMotion, false}};
  }
  Inputs operator()(const Disable& e) const {
    return {{"the speed below which bodies are disabled", &e.speed, kOfMotion, false}};
  }
  Inputs operator()(const auto&) const { return {}; }
};

Inputs inputs_of(const Field& field) {
  Inputs inputs = std::visit(InputsOf{}, field.effect);
  inputs.push_back({"the field's \"where\"", &field.where, kOfLoad});
  return inputs;
}

Result<void> validate(const Input& input) {
  const Expression& expression = *Expression::of(*input.value);
  const std::string name = input.name;
  if (!expression.fault.empty()) return Error{name + ": " + expression.fault};
  if (expression.largest > input.limit.value)
    return Error{name + " must stay under " + input.limit.text};
  if (!input.is_signed && expression.kind == Expression::Kind::Constant && expression.vector.x < 0)
    return Error{name + " must not be negative"};
  return {};
}

Result<void> validate(const Explosion& charge) {
  if (!(charge.radius > 0 && charge.radius <= kLargest))
    return Error{"the explosion's radius must be positive and under 1e9"};
  if (!(charge.speed >= 0 && charge.speed <= kLargest))
    return Error{"the explosion's speed must be from 0 to 1e9"};
  if (!(charge.pressure >= 0 && charge.pressure <= kOfLoad.value))
    return Error{"the explosion's pressure must be from 0 to 1e15"};
  return {};
}

}  // namespace

Result<void> validate(const Field& field) {
  if (!std::isfinite(field.start)) return Error{"the field's start must be finite"};
  if (!(field.end >= field.start)) return Error{"the field must not end before it starts"};
  if (field.once && is<Force, Acceleration, Torque, Drag, Decay, Anchor, Sleep>(field))
    return Error{"this effect needs time to act, so it cannot fire once: give it an end"};
  if (!in_range(field.position)) return Error{"the field's position must be finite and under 1e9"};
  if (!is_rotation(field.rotation))
    return Error{"the field's rotation must be finite and not zero"};
  if (!in_range(field.velocity) || !in_range(field.angular_velocity))
    return Error{"the field's velocity and angular velocity must be finite and under 1e9"};
  if (auto valid = validate(field.region); !valid) return valid;
  for (const Input& input : inputs_of(field))
    if (auto valid = validate(input); !valid) return valid;
  if (const auto* charge = std::get_if<Explosion>(&field.effect)) return validate(*charge);
  return {};
}

bool varies_with_time(const Field& field) {
  return field.velocity != Vec3{} || field.angular_velocity != Vec3{} ||
         std::ranges::any_of(inputs_of(field), [](const Input& input) {
           return Expression::of(*input.value)->varies_with_time;
         });
}

}  // namespace rubble
