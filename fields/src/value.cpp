// Making and checking expressions.
#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/limits.hpp"
#include "fields/expression.hpp"

namespace rubble {
namespace {

using Kind = Expression::Kind;
using Pointer = std::shared_ptr<const Expression>;

constexpr uint32_t kMaxDepth = 32, kMaxTerms = 1000;
/// Of any term, so that none overflows.
constexpr double kLargestTerm = 1e30;

ScalarValue scalar_value(Pointer made) { return Expression::as<ScalarValue>(std::move(made)); }
VectorValue vector_value(Pointer made) { return Expression::as<VectorValue>(std::move(made)); }

Pointer faulty(std::string fault) {
  return std::make_shared<const Expression>(Expression{.fault = std::move(fault)});
}

Pointer checked(Expression made) {
  if (!(made.largest <= kLargestTerm)) return faulty("a value must be finite and under 1e30");
  if (made.depth > kMaxDepth) return faulty("a value must not be nested more than 32 deep");
  if (made.terms > kMaxTerms) return faulty("a value must not have more than 1,000 terms");
  return std::make_shared<const Expression>(std::move(made));
}

Pointer constant(Vec3 v) {
  if (!is_finite(v)) return faulty("a constant must be finite");
  return checked({.vector = v, .largest = std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)})});
}

Pointer directed(Kind kind, float magnitude, Vec3 axis, Vec3 position) {
  if (!std::isfinite(magnitude)) return faulty("a magnitude must be finite");
  if (!in_range(position)) return faulty("a value's position must be finite and under 1e9");
  if (!std::isnormal(length_squared(axis))) return faulty("an axis must be finite and not zero");
  return checked({.kind = kind,
                  .vector = normalized(axis),
                  .position = position,
                  .size = magnitude,
                  .largest = std::abs(magnitude)});
}

Pointer shaped(Kind kind, Region region, float width, values::Fade fade) {
  if (auto valid = validate(region); !valid) return faulty(valid.error().message);
  region.pose.rotation = normalized(region.pose.rotation);
  return checked({.kind = kind, .size = width, .region = region, .fade = fade});
}

Pointer noisy(Kind kind, const values::Noise& noise) {
  if (!(noise.size >= 1e-6f && noise.size <= kLargest))
    return faulty("the noise's size must be from 1e-6 to 1e9");
  if (!(noise.rate >= 0 && noise.rate <= kLargest))
    return faulty("the noise's rate must be from 0 to 1e9");
  return checked({.kind = kind, .noise = noise, .varies_with_time = noise.rate > 0});
}

Pointer combined(Kind kind, const Value& left, const Value& right) {
  const Expression &a = *Expression::of(left), &b = *Expression::of(right);
  if (!a.fault.empty()) return Expression::of(left);
  if (!b.fault.empty()) return Expression::of(right);
  // A chain such as a + b + c is one level deep.
  const bool extends = a.kind == kind;
  Expression made{.kind = kind,
                  .operands = extends ? a.operands : std::vector{Expression::of(left)},
                  .largest = kind == Kind::Sum       ? a.largest + b.largest
                             : kind == Kind::Product ? a.largest * b.largest
                             : kind == Kind::Cull    ? a.largest
                                                     : std::max(a.largest, b.largest),
                  .depth = std::max(a.depth + (extends ? 0 : 1), b.depth + 1),
                  .terms = a.terms + b.terms,
                  .varies_with_time = a.varies_with_time || b.varies_with_time};
  made.operands.push_back(Expression::of(right));
  return checked(std::move(made));
}

Pointer made_like(const Expression& e) {
  switch (e.kind) {
    case Kind::Constant: return constant(e.vector);
    case Kind::Radial:
    case Kind::Vortex: return directed(e.kind, e.size, e.vector, e.position);
    case Kind::Mask: return Expression::of(values::mask(e.region));
    case Kind::Falloff: return Expression::of(values::falloff(e.region, e.size, e.fade));
    case Kind::Noise:
    case Kind::VectorNoise: return noisy(e.kind, e.noise);
    case Kind::Curve: return Expression::of(values::curve(e.points));
    default: break;
  }
  if (e.kind > Kind::Cull || e.operands.size() < 2) return faulty("a value is of no known kind");
  Pointer whole = e.operands[0];
  for (const Pointer& next : std::span(e.operands).subspan(1))
    whole = combined(e.kind, vector_value(whole), vector_value(next));
  return whole;
}

bool alike(const Pointer& a, const Pointer& b) {
  const auto own = [](const Expression& e) {
    return std::tie(e.kind, e.vector, e.position, e.size, e.region.kind, e.region.pose,
                    e.region.size, e.region.radius, e.fade, e.noise, e.points, e.fault);
  };
  return own(*a) == own(*b) && std::ranges::equal(a->operands, b->operands, alike);
}

}  // namespace

Pointer remade(const Expression& read) {
  Expression made = *made_like(read);
  // Normalising them twice could change their last bits.
  constexpr float kRounding = 1e-5f;
  if (length(made.vector - read.vector) < kRounding) made.vector = read.vector;
  if (std::abs(dot(made.region.pose.rotation, read.region.pose.rotation) - 1) < kRounding)
    made.region.pose.rotation = read.region.pose.rotation;
  return std::make_shared<const Expression>(std::move(made));
}

Value::Value(Pointer expression) : expression_(std::move(expression)) {}
ScalarValue::ScalarValue(Pointer expression) : Value(std::move(expression)) {}
VectorValue::VectorValue(Pointer expression) : Value(std::move(expression)) {}
ScalarValue::ScalarValue(float number) : Value(constant({number, number, number})) {}
VectorValue::VectorValue(Vec3 uniform) : Value(constant(uniform)) {}

Result<void> validate(const Value& value) {
  if (!Expression::of(value)->fault.empty()) return Error{Expression::of(value)->fault};
  return {};
}

bool operator==(const ScalarValue& a, const ScalarValue& b) {
  return alike(Expression::of(a), Expression::of(b));
}
bool operator==(const VectorValue& a, const VectorValue& b) {
  return alike(Expression::of(a), Expression::of(b));
}

ScalarValue operator+(const ScalarValue& a, const ScalarValue& b) {
  return scalar_value(combined(Kind::Sum, a, b));
}
VectorValue operator+(const VectorValue& a, const VectorValue& b) {
  return vector_value(combined(Kind::Sum, a, b));
}
ScalarValue operator*(const ScalarValue& a, const ScalarValue& b) {
  return scalar_value(combined(Kind::Product, a, b));
}
VectorValue operator*(const ScalarValue& a, const VectorValue& b) {
  return vector_value(combined(Kind::Product, a, b));
}
VectorValue operator*(const VectorValue& a, const ScalarValue& b) {
  return vector_value(combined(Kind::Product, a, b));
}

namespace values {

VectorValue radial(float magnitude, Vec3 position) {
  return vector_value(directed(Kind::Radial, magnitude, {0, 1, 0}, position));
}

VectorValue vortex(float magnitude, Vec3 axis, Vec3 position) {
  return vector_value(directed(Kind::Vortex, magnitude, axis, position));
}

ScalarValue mask(const Region& region) { return scalar_value(shaped(Kind::Mask, region, 0, {})); }

ScalarValue falloff(const Region& region, float width, Fade fade) {
  if (!(width >= 0 && width <= kLargest))
    return scalar_value(faulty("a falloff's width must be from 0 to 1e9"));
  if (width == 0 && region.kind == Region::Kind::HalfSpace)
    return scalar_value(faulty("a falloff into a half-space needs a width"));
  if (region.kind == Region::Kind::Everywhere) return 1;
  const Vec3 half = region.size / 2;
  if (width == 0)
    width = region.kind == Region::Kind::Box ? std::min({half.x, half.y, half.z}) : region.radius;
  return scalar_value(shaped(Kind::Falloff, region, width, fade));
}

ScalarValue noise(const Noise& options) { return scalar_value(noisy(Kind::Noise, options)); }
VectorValue vector_noise(const Noise& options) {
  return vector_value(noisy(Kind::VectorNoise, options));
}

ScalarValue curve(std::vector<CurvePoint> points) {
  if (points.empty()) return scalar_value(faulty("a curve needs at least one point"));
  float largest = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    if (!std::isfinite(points[i].time) || !std::isfinite(points[i].value))
      return scalar_value(faulty("a curve's points must be finite"));
    if (i > 0 && points[i].time <= points[i - 1].time)
      return scalar_value(faulty("a curve's times must rise"));
    largest = std::max(largest, std::abs(points[i].value));
  }
  return scalar_value(checked({.kind = Kind::Curve,
                               .points = std::move(points),
                               .largest = largest,
                               .varies_with_time = true}));
}

ScalarValue min(const ScalarValue& a, const ScalarValue& b) {
  return scalar_value(combined(Kind::Min, a, b));
}
VectorValue min(const VectorValue& a, const VectorValue& b) {
  return vector_value(combined(Kind::Min, a, b));
}
ScalarValue max(const ScalarValue& a, const ScalarValue& b) {
  return scalar_value(combined(Kind::Max, a, b));
}
VectorValue max(const VectorValue& a, const VectorValue& b) {
  return vector_value(combined(Kind::Max, a, b));
}
ScalarValue cull(const ScalarValue& value, const ScalarValue& where) {
  return scalar_value(combined(Kind::Cull, value, where));
}
VectorValue cull(const VectorValue& value, const ScalarValue& where) {
  return vector_value(combined(Kind::Cull, value, where));
}

}  // namespace values
}  // namespace rubble
