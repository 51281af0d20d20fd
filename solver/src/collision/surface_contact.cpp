#include "collision/surface_contact.hpp"

#include "collision/surface_leg.hpp"
#include "collision/triangle_contact.hpp"

namespace rubble::collision {
namespace {

constexpr float kLookAhead = 1.5f;  // In steps: the solver brakes up to a substep early.
constexpr int kMaxLegs = 5;
/// The ball that guards a fast shape's centre, as a share of its inner radius. It is clear of the
/// ground that the shape rests on.
constexpr float kCore = 0.75f;
constexpr uint32_t kMaxCorePatches = 4;

/// Each thread's own, so that a steady step allocates nothing.
struct Scratch {
  Leg::Scratch leg;
  std::vector<Touch> touches;
};
thread_local Scratch scratch;

/// What is left of `travel` by a surface that stops it, after the one that did so before.
Vec3 slide(Vec3 travel, Vec3 normal, Vec3 earlier) {
  const Vec3 along = travel - normal * dot(travel, normal);
  if (dot(along, earlier) >= 0) return along;
  const Vec3 crease = normalized(cross(normal, earlier));
  return crease * dot(travel, crease);
}

/// Fills the scratch with the touches along the path on which the surface will turn a fast shape.
/// Those further along a straight line are hidden, and would be ghosts. Returns how far the hardest
/// hit would have taken it into the surface.
float follow_path(const Meeting& meeting, Reach reach) {
  scratch.touches.clear();
  reach.travel *= kLookAhead;
  Vec3 start, earlier;
  float hardest = 0;
  for (int leg = 0; leg < kMaxLegs; ++leg) {
    const std::optional<Leg::Stop> stop =
        Leg(meeting, start, reach, scratch.leg).run(scratch.touches);
    if (!stop) break;
    start += reach.travel * stop->time;
    const Vec3 rest = reach.travel * (1 - stop->time);
    hardest = std::max(hardest, -dot(rest, stop->normal));
    reach.travel = slide(rest, stop->normal, earlier);
    earlier = stop->normal;
    if (length(reach.travel) < resting_margin(reach)) break;
  }
  return hardest;
}

/// For a shape whose centre is in the solid under `facet`.
void push_out(const Facet& facet, const Meeting& meeting, const Reach& reach) {
  // From deep down, a slope's normal leads far to the side, under other ground.
  const float depth = -facet.height_of(meeting.frame.position);
  const bool deep = depth > meeting.shape.outer_radius();
  const Vec3 up = deep ? Vec3{0, 1, 0} : facet.normal;
  const float ground = deep ? depth / facet.normal.y : depth;
  scratch.touches.clear();
  for_each_foot(meeting.shape, meeting.frame.rotation, up, ground + reach.along(up),
                [&](Vec3 foot) {
                  scratch.touches.push_back({up, {foot, dot(foot, up) - ground}});
                });
}

}  // namespace

Patches collide_surface(const Surface& surface, const Geometry& b, const Frame& b_in_a,
                        const Reach& reach, Vec3 last_normal, const HullKernels& kernels) {
  Patches patches;
  const Meeting meeting{surface, b, b_in_a, last_normal, kernels};
  float hardest = 0;
  if (const std::optional<uint32_t> over = surface.triangle_over(b_in_a.position))
    push_out(Facet::of(surface.corners(*over)), meeting, reach);
  else
    hardest = follow_path(meeting, reach);
  add_patches(scratch.touches, b, reach, kMaxPatches - kMaxCorePatches, patches);

  // The solver takes turning to be linear, so a shape that is stopped by a corner can swing its
  // centre through a sheet within the step. A ball inside it has no corners.
  if (b.kind != Geometry::Kind::Sphere && hardest > b.inner_radius()) {
    const Geometry core = Geometry::sphere(kCore * b.inner_radius());
    const Reach core_reach{reach.tolerance, reach.travel, reach.tolerance};
    follow_path({surface, core, b_in_a, last_normal, kernels}, core_reach);
    add_patches(scratch.touches, core, core_reach, kMaxCorePatches, patches);
  }
  return patches;
}

float clearance(const Surface& surface, const Geometry& b, const Frame& b_in_a, float limit,
                const HullKernels& kernels) {
  if (surface.contains(b_in_a.position)) return 0;
  const Bounds box = bounds_of(b, b_in_a.rotation, kernels) + b_in_a.position;
  scratch.leg.triangles.clear();
  surface.query(box.grown(limit), scratch.leg.triangles);
  for (const uint32_t triangle : scratch.leg.triangles) {
    const Corners corners = surface.corners(triangle);
    const Bounds other = bounds_of(corners);
    const float box_gap = length(max(max(other.low - box.high, box.low - other.high), {}));
    if (box_gap >= limit) continue;
    Facet facet = Facet::of(corners);
    if (facet.height_of(b_in_a.position) < 0) facet.flip();
    const float plane_gap = facet.height_of(lowest_point(b, b_in_a, facet.normal, kernels));
    limit = std::min(limit, std::max(box_gap, plane_gap));
    if (limit <= 0) break;
  }
  return limit;
}

}  // namespace rubble::collision
