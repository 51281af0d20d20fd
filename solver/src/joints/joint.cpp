#include "joints/joint.hpp"

#include <numbers>

namespace rubble::joints {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr Limit kFree{};

/// Like std::atan2, but the same bits everywhere: the angle is halved until a short series serves.
double angle_of(double y, double x) {
  const double radius = std::sqrt(x * x + y * y);
  if (radius == 0) return 0;
  double tangent = y / (radius + std::abs(x));
  for (int i = 0; i < 3; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  const double square = tangent * tangent;
  double series = 0;
  for (int power = 11; power > 0; power -= 2) series = 1.0 / power - square * series;
  const double angle = 16 * tangent * series;
  return x >= 0 ? angle : (y < 0 ? -kPi : kPi) - angle;
}

/// The gap between the anchors, along a direction that is fixed in the world.
Coordinate gap_along(Vec3d direction, const End& a, const End& b) {
  return {direction,
          {cross(direction, a.arm), cross(b.arm, direction)},
          dot(b.point - a.point, direction)};
}

/// The same along one that turns with a.
Coordinate travel_along(Vec3d direction, const End& a, const End& b) {
  Coordinate travel = gap_along(direction, a, b);
  travel.angular[0] += cross(direction, b.point - a.point);
  return travel;
}

Coordinate turn_about(Vec3d direction, double angle) {
  return {{}, {-direction, direction}, angle};
}

Coordinate twist(const End& a, const End& b, double near) {
  const double angle = angle_of(dot(a.axes.y, b.axes.x) - dot(a.axes.x, b.axes.y),
                                dot(a.axes.x, b.axes.x) + dot(a.axes.y, b.axes.y));
  // Twist has no meaning where the axes are opposed.
  return turn_about((a.axes.z + b.axes.z) / std::max(1 + dot(a.axes.z, b.axes.z), 1e-3),
                    angle + 2 * kPi * std::floor((near - angle) / (2 * kPi) + 0.5));
}

Coordinate swing(const End& a, const End& b) {
  const Vec3d lean = cross(a.axes.z, b.axes.z);
  return turn_about(length(lean) > 1e-9 ? normalized(lean) : a.axes.x,
                    angle_of(length(lean), dot(a.axes.z, b.axes.z)));
}

Coordinate limited(Coordinate coordinate, Limit limit, Coordinate::Kind kind) {
  coordinate.limit = limit;
  coordinate.kind = kind;
  return coordinate;
}

}  // namespace

Mat3d matrix_of(Quat rotation) {
  const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
  const double s = 2 / (x * x + y * y + z * z + w * w);
  return {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
          {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
          {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
}

Mat3d axes_about(Vec3d z) {
  const Vec3d x = normalized(cross(std::abs(z.y) < 0.7 ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0}, z));
  return {x, cross(z, x), z};
}

End place(const Mount& mount, Vec3d local_center, Vec3d center, const Mat3d& rotation) {
  const Vec3d arm = rotation * (mount.point - local_center);
  return {center + arm, arm, rotation * mount.axes};
}

Coordinate axial_coordinate(const Joint& joint, const End& a, const End& b, double near) {
  constexpr auto kAxial = Coordinate::Kind::Axial;
  const JointType& type = joint.options.type;
  if (const auto* ball = std::get_if<BallJoint>(&type))
    return limited(twist(a, b, near), ball->twist, kAxial);
  if (const auto* hinge = std::get_if<HingeJoint>(&type))
    return limited(twist(a, b, near), hinge->limits, kAxial);
  if (const auto* slider = std::get_if<SliderJoint>(&type))
    return limited(travel_along(a.axes.z, a, b), slider->limits, kAxial);
  if (const auto* distance = std::get_if<DistanceJoint>(&type)) {
    const Vec3d gap = b.point - a.point;
    return limited(gap_along(length(gap) > 1e-9 ? normalized(gap) : a.axes.z, a, b),
                   distance->limits.value_or(kFree), kAxial);
  }
  return limited({}, kFree, kAxial);
}

Coordinates coordinates_of(const Joint& joint, const End& a, const End& b, const Mat3d& basis,
                           double near) {
  constexpr std::array<Vec3d, 3> kWorldAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Coordinates found;
  const auto add = [&](const Coordinate& coordinate) { found.all[found.count++] = coordinate; };
  const auto lock_anchors = [&] {
    for (const Vec3d axis : kWorldAxes) add(gap_along(axis, a, b));
  };
  const auto lock_turning = [&] {
    const Vec3d turn =
        (cross(a.axes.x, b.axes.x) + cross(a.axes.y, b.axes.y) + cross(a.axes.z, b.axes.z)) / 2;
    for (const Vec3d axis : kWorldAxes) add(turn_about(axis, dot(turn, axis)));
  };

  const JointType& type = joint.options.type;
  const auto* ball = std::get_if<BallJoint>(&type);
  const auto* distance = std::get_if<DistanceJoint>(&type);
  if (std::holds_alternative<FixedJoint>(type)) {
    lock_anchors();
    lock_turning();
  } else if (std::holds_alternative<SliderJoint>(type)) {
    for (const Vec3d axis : {a.axes.x, a.axes.y}) add(travel_along(axis, a, b));
    lock_turning();
  } else if (distance && distance->limits.value_or(kFree).high == 0) {
    lock_anchors();
    return found;
  } else if (distance) {
    const Mat3d line = axes_about(axial_coordinate(joint, a, b, near).linear);
    for (const Vec3d axis : {line.x, line.y})
      add(limited(gap_along(axis, a, b), kFree, Coordinate::Kind::Sway));
  } else if (ball && ball->swing > 0) {
    lock_anchors();
    if (ball->swing < kPi)
      add(limited(swing(a, b), {-kUnlimited, ball->swing}, Coordinate::Kind::Plain));
  } else {
    lock_anchors();
    for (const Vec3d axis : {basis.x, basis.y})
      add(turn_about(axis, dot(cross(a.axes.z, b.axes.z), axis)));
  }

  const Coordinate axial = axial_coordinate(joint, a, b, near);
  if (axial.limit.low > -kUnlimited || axial.limit.high < kUnlimited ||
      joint.options.motor.max_force > 0)
    add(axial);
  return found;
}

}  // namespace rubble::joints
