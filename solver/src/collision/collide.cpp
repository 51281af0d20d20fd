#include "collision/collide.hpp"

#include "collision/hull_contact.hpp"
#include "collision/rod_contact.hpp"

namespace rubble::collision {
namespace {

using Kind = Geometry::Kind;
constexpr Vec3 kUp{0, 1, 0};

/// For a sphere whose centre is `distance` from the other shape along `normal`.
Manifold sphere_contact(Vec3 center, float radius, Vec3 normal, float distance,
                        const Reach& reach) {
  const float gap = distance - radius;
  if (gap > reach.along(normal)) return Manifold::apart(normal, gap);
  return Manifold::at(center - normal * radius, normal, gap);
}

Manifold collide_spheres(float radius_a, Vec3 center, float radius, const Reach& reach) {
  const float distance = length(center);
  return sphere_contact(center, radius, distance > 0 ? center / distance : kUp, distance - radius_a,
                        reach);
}

Manifold collide_rod_sphere(const Rod& rod, Vec3 center, float radius, const Reach& reach) {
  const NearestBall ball = nearest_ball(rod, center);
  return sphere_contact(center, radius, ball.normal, ball.distance, reach);
}

bool is_over_face(const Hull& hull, uint32_t face, Vec3 point) {
  const auto corners = hull.corners_of(face);
  Vec3 tail = hull.vertices()[corners.back()];
  for (const uint32_t corner : corners) {
    const Vec3 head = hull.vertices()[corner];
    if (dot(point - tail, cross(head - tail, hull.normals()[face])) > 0) return false;
    tail = head;
  }
  return true;
}

/// From the nearest point on any edge to `point`.
Vec3 offset_from_edges(const Hull& hull, Vec3 point) {
  Vec3 nearest;
  float least = Bounds::kFar;
  for (uint32_t index = 0; index < hull.edge_count(); ++index) {
    const Hull::Edge edge = hull.edge(index);
    const Vec3 tail = hull.vertices()[edge.tail], direction = hull.vertices()[edge.head] - tail;
    const float along =
        std::clamp(dot(point - tail, direction) / length_squared(direction), 0.0f, 1.0f);
    const Vec3 offset = point - tail - direction * along;
    if (length_squared(offset) < least) {
      least = length_squared(offset);
      nearest = offset;
    }
  }
  return nearest;
}

Manifold collide_hull_sphere(const Hull& hull, Vec3 center, float radius, const Reach& reach,
                             const HullKernels& kernels) {
  const Extreme face = kernels.highest_face(hull, center);
  const Manifold on_face =
      sphere_contact(center, radius, hull.normals()[face.index], face.value, reach);
  if (on_face.count == 0 || face.value <= 0 || is_over_face(hull, face.index, center))
    return on_face;
  const Vec3 offset = offset_from_edges(hull, center);
  const Vec3 normal = normalized(offset);
  // Very near an edge, rounding decides the offset's direction, so measure along it.
  const float distance = dot(normal, center) - kernels.support(hull, normal).value;
  return distance > face.value ? sphere_contact(center, radius, normal, distance, reach) : on_face;
}

Manifold collide_plane_hull(const Hull& hull, const Frame& frame, const Reach& reach,
                            const HullKernels& kernels) {
  const Vec3 up = frame.unrotate(kUp);
  Manifold manifold = Manifold::apart(kUp, frame.position.y - kernels.support(hull, -up).value);
  if (manifold.gap > reach.along(kUp)) return manifold;

  const float limit = reach.along(kUp) + reach.margin + reach.tolerance;
  Uninitialized<ContactPoint, kMaxHullVertices> near;
  uint32_t count = 0;
  for (uint32_t v = 0; v < hull.vertex_count(); ++v) {
    const float height = frame.position.y + dot(up, hull.vertices()[v]);
    if (height <= limit) near.items[count++] = {frame * hull.vertices()[v], height};
  }
  choose_points({near.items, count}, reach.tolerance, manifold);
  return manifold;
}

Manifold collide_swapped(const Geometry& a, const Geometry& b, const Frame& b_in_a, Reach reach,
                         const HullKernels& kernels) {
  reach.travel = -b_in_a.unrotate(reach.travel);
  Manifold manifold = collide(b, a, b_in_a.inverse(), reach, {}, kernels);
  manifold.normal = -(b_in_a.rotation * manifold.normal);
  for (ContactPoint& point : manifold.touching())
    point.position = b_in_a * point.position + manifold.normal * point.separation;
  return manifold;
}

}  // namespace

Manifold collide(const Geometry& a, const Geometry& b, const Frame& b_in_a, const Reach& reach,
                 Vec3 last_normal, const HullKernels& kernels) {
  if (a.kind > b.kind) return collide_swapped(a, b, b_in_a, reach, kernels);
  const Vec3 center = b_in_a.position;
  switch (a.kind) {
    case Kind::Plane:
      if (b.kind == Kind::Hull) return collide_plane_hull(b.hull, b_in_a, reach, kernels);
      if (b.kind == Kind::Rod) return collide_plane_rod(b.rod.placed(b_in_a), reach);
      if (b.kind == Kind::Sphere) return sphere_contact(center, b.radius, kUp, center.y, reach);
      return Manifold::apart(kUp, Bounds::kFar);
    case Kind::Hull:
      if (b.kind == Kind::Hull)
        return collide_hulls(a.hull, b.hull, b_in_a, reach, last_normal, kernels);
      if (b.kind == Kind::Rod)
        return collide_hull_rod(a.hull, b.rod.placed(b_in_a), reach, last_normal, kernels);
      return collide_hull_sphere(a.hull, center, b.radius, reach, kernels);
    case Kind::Rod:
      if (b.kind == Kind::Rod) return collide_rods(a.rod, b.rod.placed(b_in_a), reach);
      return collide_rod_sphere(a.rod, center, b.radius, reach);
    default: return collide_spheres(a.radius, center, b.radius, reach);
  }
}

Manifold collide_moving(const Geometry& a, const Geometry& b, const Frame& b_in_a,
                        const Reach& reach, Vec3 last_normal, const HullKernels& kernels) {
  constexpr int kMaxAdvances = 4;
  constexpr float kLookAhead = 1.5f;  // In steps: the solver brakes up to a substep early.
  Manifold manifold = collide(a, b, b_in_a, reach, last_normal, kernels);
  if (a.kind == Kind::Plane || length_squared(reach.travel) < reach.margin * reach.margin)
    return manifold;

  // Conservative advancement (Mirtich, 1996), without turning: the margin allows for that.
  Frame ahead = b_in_a;
  Reach rest = reach;
  rest.travel *= kLookAhead;
  for (int i = 0; i < kMaxAdvances && manifold.count > 0; ++i) {
    const float room = manifold.gap - reach.tolerance, closing = -dot(manifold.normal, rest.travel);
    if (room < 2 * reach.tolerance || closing <= room) break;
    const Vec3 advance = rest.travel * (room / closing);
    ahead.position += advance;
    rest.travel -= advance;
    manifold = collide(a, b, ahead, rest, {}, kernels);
  }

  const Vec3 back = ahead.position - b_in_a.position;
  const float closed = -dot(manifold.normal, back);
  manifold.gap += closed;
  for (ContactPoint& point : manifold.touching())
    point = {point.position - back, point.separation + closed};
  // Moving off along this normal, the shapes only brushed past each other.
  if (closed < -reach.tolerance) manifold.count = 0;
  return manifold;
}

}  // namespace rubble::collision
