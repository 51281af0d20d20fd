// How one body or cluster moves: as it is sent, and as both sides carry it forward.
#pragma once

#include <array>
#include <rubble/math.hpp>

#include "replication/bits.hpp"
#include "solver/rotation.hpp"

namespace rubble::replication {

enum class Course : uint8_t { Resting, Gliding, Falling };

/// Of a body's own frame, or of that of a cluster's first piece.
struct Pose {
  uint32_t piece = 0;
  uint32_t count = 1;   ///< Of the cluster's pieces. Clusters only shrink, so these two name one.
  bool steered = true;  ///< Or else it is debris.
  Course course = Course::Resting;
  Transform frame{};
  Vec3 velocity{}, spin{};
};

/// A position in the units of a packet, where each is sent as its difference from the last.
using Place = std::array<int64_t, 3>;

void write_pose(const Pose& pose, Place& last, BitWriter& out);
Pose read_pose(Place& last, BitReader& in);
/// With the position and velocities that a client will read.
Pose rounded(const Pose& pose);

/// What a track needs to know of the thing itself.
struct Build {
  Vec3 pivot{};      ///< Its centre, in the frame that a pose gives.
  float radius = 1;  ///< m, about that centre.
};

/// A client drops the track of something that moves after this long, so the server renews it; s.
inline constexpr double kTrackLife = 1;

/// Dead reckoning. Its frames are at the pivot.
struct Track {
  Track(const Pose& pose, const Build& build, Vec3 gravity)
      : start{pose.frame * build.pivot, pose.frame.rotation},
        velocity(pose.velocity + cross(pose.spin, pose.frame.rotation * build.pivot)),
        spin(pose.spin),
        acceleration(pose.course == Course::Falling ? gravity : Vec3{}) {}

  Transform at(float age) const {
    return {start.position + velocity_at(age / 2) * age, rotation_by(spin * age) * start.rotation};
  }
  Vec3 velocity_at(float age) const { return velocity + acceleration * age; }

  Transform start;
  Vec3 velocity, spin, acceleration;
};

/// No point within `radius` of the origin is further apart in the two frames; m.
inline float distance(const Transform& a, const Transform& b, float radius) {
  const Quat turn = a.rotation * inverse(b.rotation);
  return length(a.position - b.position) + 2 * radius * length(Vec3{turn.x, turn.y, turn.z});
}

}  // namespace rubble::replication
