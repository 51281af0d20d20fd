// Values: numbers and vectors that vary over space and time.
#pragma once

#include <cstdint>
#include <memory>
#include <rubble/math.hpp>
#include <rubble/region.hpp>
#include <rubble/result.hpp>
#include <vector>

namespace rubble {

struct Expression;

/// A cheap handle to an immutable expression. Its places and directions are in its field's frame.
/// One that is made from bad input carries the error, until validate() or World::add_field().
class Value {
 protected:
  explicit Value(std::shared_ptr<const Expression> expression);

 private:
  friend struct Expression;
  std::shared_ptr<const Expression> expression_;
};

class ScalarValue : public Value {
 public:
  ScalarValue(float constant = 0);

 private:
  friend struct Expression;
  explicit ScalarValue(std::shared_ptr<const Expression> expression);
};

class VectorValue : public Value {
 public:
  VectorValue(Vec3 uniform = {});
  VectorValue(float x, float y, float z) : VectorValue(Vec3{x, y, z}) {}

 private:
  friend struct Expression;
  explicit VectorValue(std::shared_ptr<const Expression> expression);
};

/// Checks its numbers, and that it has at most 1,000 terms, nested at most 32 deep.
Result<void> validate(const Value& value);

/// Whether they are written alike.
bool operator==(const ScalarValue& a, const ScalarValue& b);
bool operator==(const VectorValue& a, const VectorValue& b);

ScalarValue operator+(const ScalarValue& a, const ScalarValue& b);
VectorValue operator+(const VectorValue& a, const VectorValue& b);
ScalarValue operator*(const ScalarValue& a, const ScalarValue& b);
VectorValue operator*(const ScalarValue& a, const VectorValue& b);
VectorValue operator*(const VectorValue& a, const ScalarValue& b);

namespace values {

/// Points away from `position`, where it is zero.
VectorValue radial(float magnitude = 1, Vec3 position = {});
/// Circles the axis through `position`, anticlockwise as seen from its tip. It is zero on the axis.
VectorValue vortex(float magnitude = 1, Vec3 axis = {0, 1, 0}, Vec3 position = {});

/// 1 in the region, and 0 outside.
ScalarValue mask(const Region& region);

/// How a falloff rises with x, the depth over the width: as x, x², or 3x² - 2x³.
enum class Fade : uint8_t { Linear, Squared, Smooth };

/// Rises from 0 at the region's surface to 1 at a depth of `width` metres. A width of zero reaches
/// to the middle of a sphere or a box; a half-space needs one.
ScalarValue falloff(const Region& region, float width = 0, Fade fade = Fade::Linear);

struct Noise {
  float size = 1;  ///< m from one random value to the next.
  float rate = 0;  ///< New values a second; zero to hold still.
  uint64_t seed = 1;
  friend bool operator==(const Noise&, const Noise&) = default;
};

/// Smooth, and from -1 to 1 in each component.
ScalarValue noise(const Noise& options = {});
VectorValue vector_noise(const Noise& options = {});

struct CurvePoint {
  float time = 0;  ///< s since the field began.
  float value = 0;
  friend bool operator==(const CurvePoint&, const CurvePoint&) = default;
};

/// Straight from point to point, and level before the first and after the last. Times must rise.
ScalarValue curve(std::vector<CurvePoint> points);

/// For vectors, component by component.
ScalarValue min(const ScalarValue& a, const ScalarValue& b);
VectorValue min(const VectorValue& a, const VectorValue& b);
ScalarValue max(const ScalarValue& a, const ScalarValue& b);
VectorValue max(const VectorValue& a, const VectorValue& b);

/// `value` where `where` is above zero, and zero elsewhere.
ScalarValue cull(const ScalarValue& value, const ScalarValue& where);
VectorValue cull(const VectorValue& value, const ScalarValue& where);

}  // namespace values
}  // namespace rubble
