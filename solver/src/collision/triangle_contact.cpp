#include "collision/triangle_contact.hpp"

#include "collision/triangle_hull.hpp"

namespace rubble::collision {
namespace {

using Kind = Geometry::Kind;

Manifold collide_sphere(const Facet& facet, Vec3 center, float radius, const Reach& reach) {
  const Vec3d offset = offset_from(facet.corners, Vec3d(center));
  const double distance = length(offset);
  const Vec3 normal = distance > 0 ? Vec3(offset / distance) : facet.normal;
  const auto gap = float(distance - radius);
  if (gap > reach.along(normal)) return Manifold::apart(normal, gap);
  return Manifold::at(center - normal * radius, normal, gap);
}

/// The lowest points of a rod's two balls.
std::array<Vec3, 2> underside(const Rod& rod, Vec3 up) {
  return {rod.surface_at(0, -up), rod.surface_at(1, -up)};
}

/// The part of a line, from 0 to 1, that is kept by some planes.
struct Stretch {
  float first = 0, last = 1;

  /// Given how far the line's two ends are beyond a plane.
  void clip(float start, float end) {
    if (start > 0 && end > 0)
      last = -1;
    else if (start > 0)
      first = std::max(first, start / (start - end));
    else if (end > 0)
      last = std::min(last, start / (start - end));
  }
  bool empty() const { return first > last; }
};

Manifold rod_over_facet(const Facet& facet, const Rod& rod, float limit, float tolerance) {
  const auto [tail, head] = underside(rod, facet.normal);
  Manifold manifold =
      Manifold::apart(facet.normal, std::min(facet.height_of(tail), facet.height_of(head)));
  Stretch over;
  for (int i = 0; i < 3; ++i)
    over.clip(dot(tail - facet.corners[i], facet.outward(i)),
              dot(head - facet.corners[i], facet.outward(i)));
  if (over.empty()) return manifold;
  ContactPoint near[2];
  uint32_t count = 0;
  for (const float share : {over.first, over.last}) {
    const Vec3 point = tail + (head - tail) * share;
    near[count] = {point, facet.height_of(point)};
    count += near[count].separation <= limit;
  }
  choose_points({near, count}, tolerance, manifold);
  return manifold;
}

/// Tries every direction in which a feature of the triangle can face one of the rod.
Manifold widest_axis(const Facet& facet, const Rod& rod, float tolerance) {
  Manifold best = Manifold::apart(facet.normal, -Bounds::kFar);
  float bias = 0;
  const auto consider = [&](Vec3 normal) {
    const float gap = -rod.extent(-normal) - facet.extent(normal);
    if (gap > best.gap + bias) best = Manifold::apart(normal, gap);
  };
  consider(facet.normal);
  consider(-facet.normal);
  bias = 0.01f * tolerance;
  for (int i = 0; i < 3; ++i) {
    const Rod edge = Rod::segment(facet.corners[i], facet.corners[(i + 1) % 3]);
    consider(-nearest_ball(rod, edge).normal);
    const CrossingNormals crossing(rod, edge);
    for (const Vec3 normal : crossing.all()) consider(-normal);
  }
  return best;
}

/// Where the rod's underside passes over the triangle's edges, seen along the manifold's normal.
void add_points_over_edges(const Facet& facet, const Rod& rod, const Reach& reach,
                           Manifold& manifold) {
  constexpr float kAligned = 0.05f;  // How far to one side an edge may be, in radii.
  const Vec3 normal = manifold.normal;
  const Vec3 tail = rod.surface_at(0, -normal), head = rod.surface_at(1, -normal);
  const Vec3 line = head - tail, flat = line - normal * dot(line, normal);
  const Vec3 side = normalized(cross(normal, flat));
  const float top = facet.extent(normal), limit = reach.along(normal) + reach.margin;
  const float band = kAligned * std::min(rod.radii[0], rod.radii[1]);

  ContactPoint near[10];
  uint32_t count = 0;
  for (int i = 0; i < 3 && side != Vec3{}; ++i) {
    const Vec3 from = facet.corners[i] - tail, to = from + facet.edge(i);
    Stretch under;
    under.clip(-dot(from, flat), -dot(to, flat));
    under.clip(dot(from - flat, flat), dot(to - flat, flat));
    const float start = dot(from, side), end = dot(to, side);
    const auto add = [&](float share) {
      if (share < under.first || share > under.last ||
          std::abs(start + (end - start) * share) > band)
        return;
      const Vec3 below = from + facet.edge(i) * share;
      const Vec3 above = line * (dot(below, flat) / length_squared(flat));
      near[count] = {tail + above, dot(above - below, normal)};
      count += near[count].separation <= limit;
    };
    add(under.first);
    add(under.last);
    if ((start > 0) != (end > 0)) add(start / (start - end));
  }
  choose_points({near, count}, reach.tolerance, manifold);
  const float slack = reach.tolerance + 1e-3f * band;
  if (manifold.count > 0 && manifold.points[0].separation <= manifold.gap + slack) return;
  const Vec3 lowest = dot(line, normal) < 0 ? head : tail;
  near[count++] = {lowest, dot(lowest, normal) - top};
  choose_points({near, count}, reach.tolerance, manifold);
}

Manifold collide_rod(Facet facet, const Rod& rod, const Reach& reach) {
  Manifold manifold = widest_axis(facet, rod, reach.tolerance);
  if (manifold.gap > reach.along(manifold.normal)) return manifold;
  if (manifold.normal == -facet.normal) facet.flip();
  if (manifold.normal == facet.normal) {
    const float limit = reach.along(facet.normal) + reach.margin + reach.tolerance;
    Manifold face = rod_over_facet(facet, rod, limit, reach.tolerance);
    face.gap = manifold.gap;
    if (face.count > 0) return face;
  }
  add_points_over_edges(facet, rod, reach, manifold);
  return manifold;
}

}  // namespace

Manifold collide_facet(const Facet& facet, const Geometry& b, const Frame& b_in_a,
                       const Reach& reach, const HullKernels& kernels) {
  if (facet.is_degenerate()) return Manifold::apart({0, 1, 0}, Bounds::kFar);
  if (b.kind == Kind::Sphere) return collide_sphere(facet, b_in_a.position, b.radius, reach);

  // About the shape's origin, where there is most precision.
  Facet near = facet;
  for (Vec3& corner : near.corners) corner -= b_in_a.position;
  Manifold manifold = b.kind == Kind::Hull
                          ? collide_facet_hull(near, b.hull, b_in_a.rotation, reach, kernels)
                          : collide_rod(near, b.rod.placed(b_in_a.rotation), reach);
  for (ContactPoint& point : manifold.touching()) point.position += b_in_a.position;
  return manifold;
}

Manifold collide_triangle(const Corners& triangle, const Geometry& b, const Frame& b_in_a,
                          const Reach& reach, const HullKernels& kernels) {
  return collide_facet(Facet::of(triangle), b, b_in_a, reach, kernels);
}

Vec3 lowest_point(const Geometry& b, const Frame& b_in_a, Vec3 up, const HullKernels& kernels) {
  if (b.kind == Kind::Hull)
    return b_in_a * b.hull.vertices()[kernels.support(b.hull, -b_in_a.unrotate(up)).index];
  if (b.kind == Kind::Sphere) return b_in_a.position - up * b.radius;
  const auto [tail, head] = underside(b.rod.placed(b_in_a), up);
  return dot(head - tail, up) < 0 ? head : tail;
}

Manifold contact_over_facet(const Facet& facet, const Geometry& b, const Frame& b_in_a, float limit,
                            float tolerance, const HullKernels& kernels) {
  if (b.kind == Kind::Hull)
    return hull_over_facet(facet, b.hull, b_in_a, limit, tolerance, kernels);
  if (b.kind == Kind::Rod) return rod_over_facet(facet, b.rod.placed(b_in_a), limit, tolerance);
  const Vec3 lowest = lowest_point(b, b_in_a, facet.normal, kernels);
  const float gap = facet.height_of(lowest);
  return gap <= limit && facet.covers(lowest, 0) ? Manifold::at(lowest, facet.normal, gap)
                                                 : Manifold::apart(facet.normal, gap);
}

}  // namespace rubble::collision
