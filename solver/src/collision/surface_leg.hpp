// What a convex shape touches of a surface, along one straight leg of its path.
#pragma once

#include <optional>
#include <vector>

#include "collision/surface_patches.hpp"

namespace rubble::collision {

struct Meeting {
  const Surface& surface;
  const Geometry& shape;
  const Frame& frame;  ///< Of the shape, where its path starts.
  Vec3 last_normal;
  const HullKernels& kernels;
};

/// Calls visit(foot) for a hull's vertices, or the lowest point of each ball, that are no higher
/// along `up` than `limit`. The shape is at the origin.
template <class Visit>
void for_each_foot(const Geometry& shape, const Mat3& rotation, Vec3 up, float limit,
                   const Visit& visit) {
  const auto offer = [&](Vec3 foot) {
    if (dot(foot, up) <= limit) visit(foot);
  };
  if (shape.kind == Geometry::Kind::Sphere) return offer(up * -shape.radius);
  if (shape.kind == Geometry::Kind::Rod) {
    for (int i = 0; i < 2; ++i) offer(rotation * shape.rod.ends[i] - up * shape.rod.radii[i]);
    return;
  }
  const Vec3 seen = transposed(rotation) * up;
  for (uint32_t v = 0; v < shape.hull.vertex_count(); ++v)
    if (dot(shape.hull.vertices()[v], seen) <= limit) visit(rotation * shape.hull.vertices()[v]);
}

/// Works about the shape's origin at the start of the leg, where there is most precision.
class Leg {
 public:
  struct Stop {
    float time;
    Vec3 normal;
  };
  struct Candidate {
    Facet facet;  ///< Facing the shape.
    Vec3 lowest;  ///< The shape's point that is lowest over the facet's plane.
    float gap;    ///< That point's height.
    bool done = false;
  };
  /// A contact whose normal a neighbouring triangle rules out.
  struct Doubt {
    const Facet* facet;
    Manifold manifold;
    float time;
  };
  struct Scratch {
    std::vector<uint32_t> triangles;
    std::vector<Candidate> candidates;
    std::vector<const Facet*> level;
    std::vector<Doubt> doubts;
    std::vector<Touch> found;
  };

  /// `start` is from where the path starts.
  Leg(const Meeting& meeting, Vec3 start, const Reach& reach, Scratch& scratch);

  /// Appends the touches, as they are seen from where the path starts. A shape that is fast for its
  /// size is followed only to where it is first stopped.
  std::optional<Stop> run(std::vector<Touch>& touches);

 private:
  Corners corners_of(uint32_t triangle) const;
  Frame frame_at(float time) const { return {meeting_.frame.rotation, reach_.travel * time}; }
  /// When a point that is `gap` above a plane comes nearest to landing on it.
  float landing_time(Vec3 normal, float gap) const;
  bool may_push(Vec3 normal) const { return !solid_ || normal.y >= 0; }
  bool is_exposed(const Facet& facet, Vec3 point, Vec3 normal);
  bool is_out_of_range(const Facet& facet) const;

  void gather();
  bool is_floor(const Candidate& candidate);
  void stand_on(const Candidate& floor);
  void approach(const Facet& facet);
  void add_feet(const Facet& facet, float time);
  void settle(const Doubt& doubt, size_t trusted);
  void add(Vec3 normal, ContactPoint point, float time);

  const Meeting& meeting_;
  const Vec3 start_;
  const Reach reach_;
  Scratch& scratch_;
  const float range_;  // How far from its origin the shape can touch, however it turns.
  const bool solid_, fast_;
  std::optional<Stop> stop_;
  float horizon_ = 1;  // Touches after this time are hidden by the stop.
};

}  // namespace rubble::collision
