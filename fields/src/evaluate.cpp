#include <algorithm>
#include <array>

#include "fields/expression.hpp"
#include "fields/region.hpp"
#include "noise.hpp"

namespace rubble {
namespace {

using Kind = Expression::Kind;
using Curve = std::span<const values::CurvePoint>;

/// Points at a time, so that each level of an expression has its operand on the stack.
constexpr size_t kBatch = 64;

Vec3 spread(float scalar) { return {scalar, scalar, scalar}; }

Curve::iterator point_after(Curve curve, double time) {
  return std::partition_point(curve.begin(), curve.end(),
                              [&](values::CurvePoint point) { return point.time <= time; });
}

double height_at(Curve curve, double time) {
  const auto next = point_after(curve, time);
  if (next == curve.begin()) return next->value;
  const double since = next[-1].time, last = next[-1].value;
  if (next == curve.end()) return last;
  return last + (next->value - last) * (time - since) / (next->time - since);
}

double mean_of(Curve curve, Ages ages) {
  double time = ages.from, height = height_at(curve, time), area = 0;
  if (ages.to <= ages.from) return height;
  for (auto next = point_after(curve, time); next != curve.end() && next->time < ages.to; ++next) {
    area += (height + next->value) / 2 * (next->time - time);
    time = next->time;
    height = next->value;
  }
  area += (height + height_at(curve, ages.to)) / 2 * (ages.to - time);
  return area / (ages.to - ages.from);
}

float faded(float x, values::Fade fade) {
  switch (fade) {
    case values::Fade::Squared: return x * x;
    case values::Fade::Smooth: return x * x * (3 - 2 * x);
    case values::Fade::Linear: break;
  }
  return x;
}

void run(const Expression& e, std::span<const Vec3> points, Ages ages, std::span<Vec3> results) {
  const auto each = [&](const auto& at) { std::ranges::transform(points, results.begin(), at); };
  const auto fold = [&](const auto& combine) {
    std::array<Vec3, kBatch> operand;
    run(*e.operands[0], points, ages, results);
    for (size_t next = 1; next < e.operands.size(); ++next) {
      run(*e.operands[next], points, ages, std::span(operand).first(points.size()));
      for (size_t i = 0; i < points.size(); ++i) results[i] = combine(results[i], operand[i]);
    }
  };
  const double age = (ages.from + ages.to) / 2;
  switch (e.kind) {
    case Kind::Constant: return each([&](Vec3) { return e.vector; });
    case Kind::Radial: return each([&](Vec3 p) { return normalized(p - e.position) * e.size; });
    case Kind::Vortex:
      return each([&](Vec3 p) { return normalized(cross(e.vector, p - e.position)) * e.size; });
    case Kind::Mask: return each([&](Vec3 p) { return spread(depth_in(e.region, p) >= 0); });
    case Kind::Falloff:
      return each([&](Vec3 p) {
        return spread(faded(std::clamp(depth_in(e.region, p) / e.size, 0.0f, 1.0f), e.fade));
      });
    case Kind::Noise: return each([&](Vec3 p) { return spread(noise_at(e.noise, p, age).x); });
    case Kind::VectorNoise: return each([&](Vec3 p) { return noise_at(e.noise, p, age); });
    case Kind::Curve:
      return each([mean = spread(float(mean_of(e.points, ages)))](Vec3) { return mean; });
    case Kind::Sum: return fold([](Vec3 a, Vec3 b) { return a + b; });
    case Kind::Product: return fold([](Vec3 a, Vec3 b) { return multiply(a, b); });
    case Kind::Min: return fold([](Vec3 a, Vec3 b) { return min(a, b); });
    case Kind::Max: return fold([](Vec3 a, Vec3 b) { return max(a, b); });
    case Kind::Cull: return fold([](Vec3 a, Vec3 where) { return where.x > 0 ? a : Vec3{}; });
  }
}

}  // namespace

void evaluate(const Value& value, std::span<const Vec3> points, Ages ages,
              std::span<Vec3> results) {
  for (size_t first = 0; first < points.size(); first += kBatch) {
    const size_t count = std::min(kBatch, points.size() - first);
    run(*Expression::of(value), points.subspan(first, count), ages, results.subspan(first, count));
  }
}

}  // namespace rubble
