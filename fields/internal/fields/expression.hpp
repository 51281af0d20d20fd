// What a value is made of, and evaluating it in batches.
#pragma once

#include <rubble/value.hpp>
#include <span>
#include <string>
#include <vector>

namespace rubble {

/// A scalar is a vector whose components are equal, so one set of operations serves both.
struct Expression {
  enum class Kind : uint8_t {
    Constant,
    Radial,
    Vortex,
    Mask,
    Falloff,
    Noise,
    VectorNoise,
    Curve,
    Sum,
    Product,
    Min,
    Max,
    Cull,
  };

  Kind kind = Kind::Constant;
  Vec3 vector{};    ///< A constant, or a vortex's unit axis.
  Vec3 position{};  ///< Of a radial vector or a vortex.
  float size = 0;   ///< A magnitude, or a falloff's width.
  Region region{};
  values::Fade fade{};
  values::Noise noise{};
  std::vector<values::CurvePoint> points{};
  std::vector<std::shared_ptr<const Expression>> operands{};

  std::string fault{};  ///< If there is one, it must not be evaluated.
  double largest = 1;   ///< No component is ever further from zero.
  uint32_t depth = 1, terms = 1;
  bool varies_with_time = false;

  static const std::shared_ptr<const Expression>& of(const Value& value) {
    return value.expression_;
  }
  /// T is ScalarValue or VectorValue.
  template <class T>
  static T as(std::shared_ptr<const Expression> expression) {
    return T(std::move(expression));
  }
};

/// Checks one that was read from a file, whose operands are sound, and works out its other members.
std::shared_ptr<const Expression> remade(const Expression& read);

/// A stretch of a field's life, in seconds since it began. It may be an instant.
struct Ages {
  double from = 0, to = 0;
};

/// At each of the points. A curve gives its mean over `ages`, so that steps miss none of it.
void evaluate(const Value& value, std::span<const Vec3> points, Ages ages, std::span<Vec3> results);

}  // namespace rubble
