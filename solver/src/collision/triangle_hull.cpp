#include "collision/triangle_hull.hpp"

namespace rubble::collision {
namespace {

/// An edge's normal that is this near a face's describes the same touch, with fewer points.
constexpr float kFlatCosine = 0.99f;

/// A convex polygon that is cut down by planes.
class Outline {
 public:
  void add(Vec3 corner) { points_.items[size_++].position = corner; }

  /// Keeps what is behind a plane.
  void clip(Vec3 origin, Vec3 outward) {
    if (size_ == 0) return;
    Uninitialized<Vec3, kMost> kept;
    uint32_t count = 0;
    Vec3 from = points_.items[size_ - 1].position;
    float from_height = dot(from - origin, outward);
    for (uint32_t i = 0; i < size_ && count + 2 <= kMost; ++i) {
      const Vec3 to = points_.items[i].position;
      const float to_height = dot(to - origin, outward);
      if ((from_height > 0) != (to_height > 0))
        kept.items[count++] = from + (to - from) * (from_height / (from_height - to_height));
      if (to_height <= 0) kept.items[count++] = to;
      from = to;
      from_height = to_height;
    }
    size_ = 0;
    for (uint32_t i = 0; i < count; ++i) add(kept.items[i]);
  }

  /// Gives the manifold the best of the corners, once `measure` has made contact points of them.
  template <class Measure>
  void choose(float limit, float tolerance, Manifold& manifold, const Measure& measure) {
    uint32_t near = 0;
    for (uint32_t i = 0; i < size_; ++i) {
      points_.items[near] = measure(points_.items[i].position);
      near += points_.items[near].separation <= limit;
    }
    choose_points({points_.items, near}, tolerance, manifold);
  }

 private:
  static constexpr uint32_t kMost = kMaxHullVertices + 16;
  Uninitialized<ContactPoint, kMost> points_;
  uint32_t size_ = 0;
};

/// The part of a triangle that is under one face of a hull, all in the hull's frame.
Manifold facet_under_face(const Facet& facet, const Hull& hull, uint32_t face, float limit,
                          float tolerance) {
  const Vec3 outward = hull.normals()[face];
  Outline outline;
  for (const Vec3 corner : facet.corners) outline.add(corner);
  const auto corners = hull.corners_of(face);
  Vec3 tail = hull.vertices()[corners.back()];
  for (const uint32_t corner : corners) {
    const Vec3 head = hull.vertices()[corner];
    outline.clip(tail, cross(head - tail, outward));
    tail = head;
  }
  Manifold manifold = Manifold::apart(-outward, 0);
  outline.choose(limit, tolerance, manifold, [&](Vec3 point) {
    const float height = hull.height_above(face, point);
    return ContactPoint{point - outward * height, height};
  });
  return manifold;
}

/// All in the hull's frame.
class FacetAndHull {
 public:
  FacetAndHull(const Facet& facet, const Hull& hull, const Reach& reach, const HullKernels& kernels)
      : facet_(facet), hull_(hull), reach_(reach), kernels_(kernels) {}

  Manifold collide() {
    const float front = gap_along(facet_.normal), back = gap_along(-facet_.normal);
    if (back > front) facet_.flip();
    Manifold best = Manifold::apart(facet_.normal, std::max(front, back));
    if (is_out_of_reach(best)) return best;

    const Extreme face = separating_face();
    const bool use_face = face.value > best.gap + 0.1f * reach_.tolerance;
    const Vec3 face_normal = -hull_.normals()[face.index];
    if (use_face) best = Manifold::apart(face_normal, face.value);
    if (is_out_of_reach(best)) return best;

    const Manifold edge = edge_contact(best.gap + 0.1f * reach_.tolerance);
    if (edge.count > 0) best = edge;
    if (is_out_of_reach(best)) return Manifold::apart(best.normal, best.gap);

    const float to_facet = dot(best.normal, facet_.normal), to_face = dot(best.normal, face_normal);
    if (std::max(to_facet, to_face) < kFlatCosine) return best;
    const float limit = reach_.along(best.normal) + reach_.margin + reach_.tolerance;
    Manifold flat = (edge.count > 0 ? to_face > to_facet : use_face)
                        ? facet_under_face(facet_, hull_, face.index, limit, reach_.tolerance)
                        : hull_over_facet(facet_, hull_, {Mat3::identity(), {}}, limit,
                                          reach_.tolerance, kernels_);
    if (edge.count > 0 &&
        (flat.count == 0 || std::abs(flat.points[0].separation - edge.gap) > reach_.tolerance))
      return edge;
    flat.normal = best.normal;
    flat.gap = best.gap;
    return flat.count > 0 ? flat
                          : Manifold::at(corner_contact(best, use_face), best.normal, best.gap);
  }

 private:
  bool is_out_of_reach(const Manifold& axis) const { return axis.gap > reach_.along(axis.normal); }

  float gap_along(Vec3 normal) const {
    return -kernels_.support(hull_, -normal).value - facet_.extent(normal);
  }

  Extreme separating_face() const {
    Extreme best{0, -Bounds::kFar};
    for (uint32_t face = 0; face < hull_.face_count(); ++face) {
      const float gap = -facet_.extent(-hull_.normals()[face]) - hull_.offsets()[face];
      if (gap > best.value) best = {face, gap};
    }
    return best;
  }

  /// The pair of edges that separates the two most, if by more than `gap`. The normals of a
  /// triangle's edge are a half circle, which must cross the arc of the hull's edge.
  Manifold edge_contact(float gap) const {
    Manifold best = Manifold::apart({}, gap);
    // A better axis must clear all of the triangle, so also its points that are nearest the hull.
    const auto probe_near = [&](Vec3 point) {
      return Probe{point - Vec3(offset_from(facet_.corners, Vec3d(point))), 0};
    };
    const Vec3 lowest = hull_.vertices()[kernels_.support(hull_, -facet_.normal).index];
    uint16_t edges[kMaxHullEdges];
    const uint32_t count =
        kernels_.promising_edges(hull_, probe_near({}), probe_near(lowest), gap, edges);
    for (int side = 0; side < 3; ++side) {
      const Vec3 direction = facet_.edge(side), outward = facet_.outward(side);
      for (const uint32_t index : std::span(edges, count)) {
        const Hull::Edge edge = hull_.edge(index);
        const float left = dot(hull_.normals()[edge.left], direction),
                    right = dot(hull_.normals()[edge.right], direction);
        if (left * right >= 0) continue;
        const Vec3 between = hull_.normals()[edge.left] * -std::abs(right) -
                             hull_.normals()[edge.right] * std::abs(left);
        if (dot(between, outward) < 0) continue;
        const Vec3 normal = normalized(between), tail = hull_.vertices()[edge.tail];
        if (normal == Vec3{} || dot(normal, tail - facet_.corners[side]) <= best.gap) continue;
        const float separation = gap_along(normal);
        if (separation <= best.gap) continue;
        const Vec3 span = hull_.vertices()[edge.head] - tail, across = cross(direction, normal);
        const float share = dot(facet_.corners[side] - tail, across) / dot(span, across);
        best =
            Manifold::at(tail + span * (share > 0 ? std::min(share, 1.0f) : 0), normal, separation);
      }
    }
    return best;
  }

  /// For when the nearest features are corners, beside the face that separates them.
  Vec3 corner_contact(const Manifold& axis, bool of_facet) const {
    if (!of_facet) return hull_.vertices()[kernels_.support(hull_, -axis.normal).index];
    const Vec3 top =
        std::ranges::max(facet_.corners, {}, [&](Vec3 corner) { return dot(corner, axis.normal); });
    return top + axis.normal * axis.gap;
  }

  Facet facet_;
  const Hull& hull_;
  const Reach& reach_;
  const HullKernels& kernels_;
};

}  // namespace

Manifold hull_over_facet(const Facet& facet, const Hull& hull, const Frame& frame, float limit,
                         float tolerance, const HullKernels& kernels) {
  const Vec3 down = -frame.unrotate(facet.normal);
  const uint32_t lowest = kernels.support(hull, down).index;
  const uint32_t underside = std::ranges::max(
      hull.faces_at(lowest), {}, [&](uint32_t face) { return dot(hull.normals()[face], down); });
  Outline outline;
  for (const uint32_t corner : hull.corners_of(underside))
    outline.add(frame * hull.vertices()[corner]);
  for (int i = 0; i < 3; ++i) outline.clip(facet.corners[i], facet.outward(i));
  Manifold manifold =
      Manifold::apart(facet.normal, facet.height_of(frame * hull.vertices()[lowest]));
  outline.choose(limit, tolerance, manifold, [&](Vec3 point) {
    return ContactPoint{point, facet.height_of(point)};
  });
  return manifold;
}

Manifold collide_facet_hull(Facet facet, const Hull& hull, const Mat3& rotation, const Reach& reach,
                            const HullKernels& kernels) {
  const Frame frame{rotation, {}};
  for (Vec3& corner : facet.corners) corner = frame.unrotate(corner);
  facet.normal = frame.unrotate(facet.normal);
  const Reach seen{reach.margin, frame.unrotate(reach.travel), reach.tolerance};
  Manifold manifold = FacetAndHull(facet, hull, seen, kernels).collide();
  manifold.normal = rotation * manifold.normal;
  for (ContactPoint& point : manifold.touching()) point.position = rotation * point.position;
  return manifold;
}

}  // namespace rubble::collision
