// One joint, as the coordinates of its two bodies that it constrains.
#pragma once

#include <array>
#include <rubble/joint.hpp>

#include "dynamics/bodies.hpp"

namespace rubble::joints {

/// A point, and three directions of which z is the joint's axis.
struct Mount {
  Vec3d point;
  Mat3d axes;
};

struct Joint {
  JointOptions options;  ///< A distance joint's length is always set.
  /// kNone for the world.
  std::array<uint32_t, 2> bodies{dynamics::kNone, dynamics::kNone};
  std::array<bool, 2> dynamic{};
  /// In each body's frame. Doubles, so that the joints of a loop agree with each other.
  std::array<Mount, 2> mounts{};
  double position = 0;  ///< As last seen, for counting whole turns.
  Vec3d force{}, torque{};
  bool broken = false;
  uint32_t index = 0;  ///< Of its handle.

  /// Pieces of one cluster, or two things that cannot move, have no need of it yet.
  bool is_idle() const { return bodies[0] == bodies[1] || !(dynamic[0] || dynamic[1]); }
};

/// A mount, in the world.
struct End {
  Vec3d point;
  Vec3d arm;  ///< From the centre of mass.
  Mat3d axes;
};

/// Orthonormal to a double's precision.
Mat3d matrix_of(Quat rotation);
/// Axes whose z is a given unit vector.
Mat3d axes_about(Vec3d z);
End place(const Mount& mount, Vec3d local_center, Vec3d center, const Mat3d& rotation);

/// A length or an angle that the joint keeps within bounds.
struct Coordinate {
  enum class Kind : uint8_t {
    Plain,
    Axial,  ///< What the motor drives, and JointState reports.
    Sway,   ///< Across a distance joint. It is free, but may need steadying.
  };

  /// It changes at linear·(b's velocity - a's) + angular[0]·(a's spin) + angular[1]·(b's spin).
  Vec3d linear;
  std::array<Vec3d, 2> angular;
  double value = 0;
  Limit limit{0, 0};
  Kind kind = Kind::Plain;
};

struct Coordinates {
  std::array<Coordinate, 6> all;
  uint32_t count = 0;
};

/// The coordinate that JointState reports; for an angle, the one nearest to `near`.
Coordinate axial_coordinate(const Joint& joint, const End& a, const End& b, double near);
/// Those that need solving; which they are depends only on the joint's options. A hinge's tilt is
/// measured about the x and y of `basis`, which should be a's axes, now or a moment ago.
Coordinates coordinates_of(const Joint& joint, const End& a, const End& b, const Mat3d& basis,
                           double near);

}  // namespace rubble::joints
