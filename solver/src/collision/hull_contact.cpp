// The separating-axis test between two hulls, and clipping for their contact points. Pruning edge
// pairs on the Gauss map is Dirk Gregorius's idea; remembering the last axis is Erin Catto's.
#include "collision/hull_contact.hpp"

#include <utility>

namespace rubble::collision {
namespace {

/// Space for a face clipped by every side of another. Rounding can add a few points more.
constexpr uint32_t kMaxClipped = 2 * kMaxHullVertices + 8;

/// The face at `vertex` that most nearly opposes `normal`.
uint32_t opposing_face(const Hull& hull, uint32_t vertex, Vec3 normal) {
  uint32_t best = 0;
  float lowest = Bounds::kFar;
  for (const uint32_t face : hull.faces_at(vertex)) {
    const float alignment = dot(hull.normals()[face], normal);
    best = alignment < lowest ? face : best;
    lowest = std::min(alignment, lowest);
  }
  return best;
}

/// Whether any of a polygon is further than `slack` beyond a plane.
bool sticks_out(std::span<const ContactPoint> polygon, Vec3 origin, Vec3 outward, float slack) {
  float furthest = 0;
  for (const ContactPoint& point : polygon)
    furthest = std::max(furthest, dot(point.position - origin, outward));
  return furthest > 0 && furthest * furthest >= slack * slack * length_squared(outward);
}

/// Keeps the part of a polygon behind a plane.
uint32_t clip(const ContactPoint* polygon, uint32_t count, Vec3 origin, Vec3 outward,
              ContactPoint* kept) {
  uint32_t size = 0;
  Vec3 from = polygon[count - 1].position;
  float from_height = dot(from - origin, outward);
  for (uint32_t i = 0; i < count && size + 2 <= kMaxClipped; ++i) {
    const Vec3 to = polygon[i].position;
    const float to_height = dot(to - origin, outward);
    if ((from_height > 0) != (to_height > 0))
      kept[size++].position = from + (to - from) * (from_height / (from_height - to_height));
    kept[size].position = to;
    size += to_height <= 0;
    from = to;
    from_height = to_height;
  }
  return size;
}

/// The points of `other` that lie over one face of `hull`, up to `limit` above it. `deepest` is the
/// vertex of `other` that is lowest there.
Manifold contact_over_face(const Hull& hull, Extreme face, const Hull& other, uint32_t deepest,
                           const Frame& frame, float limit, float tolerance) {
  Manifold manifold = Manifold::apart(hull.normals()[face.index], face.value);
  Uninitialized<ContactPoint, kMaxClipped> first, second;
  ContactPoint *polygon = first.items, *spare = second.items;
  uint32_t count = 0;
  for (const uint32_t corner :
       other.corners_of(opposing_face(other, deepest, frame.unrotate(manifold.normal))))
    polygon[count++].position = frame * other.vertices()[corner];

  const auto corners = hull.corners_of(face.index);
  Vec3 tail = hull.vertices()[corners.back()];
  for (const uint32_t corner : corners) {
    const Vec3 head = hull.vertices()[corner];
    const Vec3 outward = cross(head - tail, manifold.normal);
    // The faces of a broken bond are the same but for rounding, which is not worth clipping.
    if (sticks_out({polygon, count}, tail, outward, 0.1f * tolerance)) {
      count = clip(polygon, count, tail, outward, spare);
      if (count == 0) return manifold;
      std::swap(polygon, spare);
    }
    tail = head;
  }

  uint32_t near = 0;
  for (uint32_t i = 0; i < count; ++i) {
    polygon[near] = {polygon[i].position, hull.height_above(face.index, polygon[i].position)};
    near += polygon[near].separation <= limit;
  }
  choose_points({polygon, near}, tolerance, manifold);
  return manifold;
}

struct PlacedEdge {
  Vec3 tail, direction, left, right;
};

inline PlacedEdge edge_of(const Hull& hull, uint32_t index) {
  const Hull::Edge edge = hull.edge(index);
  const Vec3 tail = hull.vertices()[edge.tail];
  return {tail, hull.vertices()[edge.head] - tail, hull.normals()[edge.left],
          hull.normals()[edge.right]};
}

/// The point of edge `b` that is nearest to the line of `a`.
Vec3 nearest_on(const PlacedEdge& b, const PlacedEdge& a, Vec3 normal) {
  const Vec3 across = cross(a.direction, normal);
  const float along = dot(a.tail - b.tail, across) / dot(b.direction, across);
  return b.tail + b.direction * (along > 0 ? std::min(along, 1.0f) : 0);
}

class HullPair {
 public:
  HullPair(const Hull& a, const Hull& b, const Frame& b_in_a, const Reach& reach,
           const HullKernels& kernels)
      : a_(a),
        b_(b),
        b_in_a_(b_in_a),
        a_in_b_(b_in_a.inverse()),
        reach_(reach),
        kernels_(kernels) {}

  Manifold collide() {
    face_a_ = kernels_.separating_face(a_, b_, b_in_a_);
    const Vec3 normal_a = a_.normals()[face_a_.index];
    if (face_a_.value > reach_.along(normal_a)) return Manifold::apart(normal_a, face_a_.value);
    deepest_b_ = kernels_.support(b_, -b_in_a_.unrotate(normal_a)).index;
    if (is_squarely_over(a_, face_a_, b_in_a_ * b_.vertices()[deepest_b_]))
      if (const Manifold face = face_contact(false, normal_a); is_faithful(face)) return face;

    face_b_ = kernels_.separating_face(b_, a_, a_in_b_);
    const Vec3 normal_b = -(b_in_a_.rotation * b_.normals()[face_b_.index]);
    if (face_b_.value > reach_.along(normal_b)) return Manifold::apart(normal_b, face_b_.value);
    deepest_a_ = kernels_.support(a_, normal_b).index;

    const bool use_b = face_b_.value > face_a_.value + 0.1f * reach_.tolerance;
    const float face_gap = std::max(face_a_.value, face_b_.value);
    const Vec3 face_normal = use_b ? normal_b : normal_a;

    // Faces that lie flat together, as those of a broken bond do, need no test of the edges.
    const bool sure = (dot(normal_a, normal_b) > kFlatCosine && face_gap > -reach_.tolerance) ||
                      (use_b && is_squarely_over(b_, face_b_, a_in_b_ * a_.vertices()[deepest_a_]));
    Manifold face = Manifold::apart(face_normal, face_gap);
    if (sure) {
      face = face_contact(use_b, face_normal);
      if (is_faithful(face)) return face;
    }

    const Manifold edge = edge_contact(face_gap);
    if (edge.count > 0 && edge.gap > reach_.along(edge.normal))
      return Manifold::apart(edge.normal, edge.gap);
    // A face gives several points, and so a steadier contact, if it describes the same touch.
    const bool edge_is_better = edge.count > 0 && edge.gap > face_gap + 0.1f * reach_.tolerance;
    if (edge_is_better && dot(edge.normal, face_normal) < kFlatCosine) return edge;
    if (!sure) face = face_contact(use_b, face_normal);
    if (edge_is_better &&
        (face.count == 0 || std::abs(face.points[0].separation - edge.gap) > reach_.tolerance))
      return edge;
    if (face.count > 0) return face;
    if (face_gap > 0 && would_close(face_normal, face_gap))
      if (const Manifold pass = passing_contact(); pass.count > 0) return pass;
    if (edge.count > 0) return edge;
    // The nearest features are corners, beside the face.
    return Manifold::at(use_b ? a_.vertices()[deepest_a_] + normal_b * face_b_.value
                              : b_in_a_ * b_.vertices()[deepest_b_],
                        face_normal, face.gap);
  }

 private:
  static constexpr float kFlatCosine = 0.99f;

  /// Whether a face is the nearest part of the hull's surface to the other's deepest corner. Then
  /// no axis can separate the two by more.
  bool is_squarely_over(const Hull& hull, Extreme face, Vec3 corner) const {
    const Vec3 foot = corner - hull.normals()[face.index] * std::max(face.value, 0.0f);
    return kernels_.highest_face(hull, foot).value <=
           std::min(face.value, 0.0f) + 0.01f * reach_.tolerance;
  }

  /// Whether clipping has kept a point that is as deep as the gap says.
  bool is_faithful(const Manifold& face) const {
    return face.count > 0 && face.points[0].separation < face.gap + reach_.tolerance;
  }

  Manifold face_contact(bool of_b, Vec3 normal) const {
    const float limit = reach_.along(normal) + reach_.margin;
    if (!of_b)
      return contact_over_face(a_, face_a_, b_, deepest_b_, b_in_a_, limit, reach_.tolerance);
    Manifold manifold =
        contact_over_face(b_, face_b_, a_, deepest_a_, a_in_b_, limit, reach_.tolerance);
    manifold.normal = normal;
    for (ContactPoint& point : manifold.touching())
      point.position = b_in_a_ * point.position + normal * point.separation;
    return manifold;
  }

  /// Within the many steps for which a slow contact may be kept.
  bool would_close(Vec3 normal, float gap) const {
    return gap + 32 * dot(normal, reach_.travel) < 0;
  }

  /// A contact across a face that keeps the hulls apart as they travel, if there is one.
  /// Without it, a box that falls close beside another would catch on the plane of its top.
  Manifold passing_contact() const {
    Manifold best = Manifold::apart({}, 0);
    const auto consider = [&](Vec3 normal) {
      const float gap = kernels_.gap_along(normal, a_, b_, b_in_a_);
      if (gap <= best.gap || would_close(normal, gap)) return;
      const uint32_t nearest = kernels_.support(b_, -b_in_a_.unrotate(normal)).index;
      best = Manifold::at(b_in_a_ * b_.vertices()[nearest], normal, gap);
    };
    for (uint32_t face = 0; face < a_.face_count(); ++face) consider(a_.normals()[face]);
    for (uint32_t face = 0; face < b_.face_count(); ++face)
      consider(-(b_in_a_.rotation * b_.normals()[face]));
    return best;
  }

  /// The pair of edges that separates the hulls most, if by more than `gap`.
  Manifold edge_contact(float gap) const {
    Manifold best = Manifold::apart({}, gap);
    uint16_t edges_a[kMaxHullEdges], edges_b[kMaxHullEdges];
    const uint32_t count_a =
        kernels_.promising_edges(a_, {b_in_a_.position, b_.inner_radius()},
                                 {b_in_a_ * b_.vertices()[deepest_b_], 0}, gap, edges_a);
    if (count_a == 0) return best;
    const uint32_t count_b =
        kernels_.promising_edges(b_, {a_in_b_.position, a_.inner_radius()},
                                 {a_in_b_ * a_.vertices()[deepest_a_], 0}, gap, edges_b);
    Uninitialized<PlacedEdge, kMaxHullEdges> placed_a;
    for (uint32_t i = 0; i < count_a; ++i) placed_a.items[i] = edge_of(a_, edges_a[i]);

    const Mat3& turn = b_in_a_.rotation;
    for (const uint32_t index : std::span(edges_b, count_b)) {
      const PlacedEdge local = edge_of(b_, index);
      const PlacedEdge b{b_in_a_ * local.tail, turn * local.direction, turn * local.left,
                         turn * local.right};
      for (const PlacedEdge& a : std::span(placed_a.items, count_a)) {
        // The edges form a face of the Minkowski difference if their arcs of normals cross.
        const float b_left = dot(b.left, a.direction), b_right = dot(b.right, a.direction);
        const float a_left = dot(a.left, b.direction), a_right = dot(a.right, b.direction);
        if (std::max(std::max(b_left * b_right, a_left * a_right), b_left * a_right) >= 0) continue;
        Vec3 normal = cross(a.direction, b.direction);
        const float size = length_squared(normal);
        if (size <= 1e-6f * length_squared(a.direction) * length_squared(b.direction)) continue;
        normal *= (a_left > 0 ? 1 : -1) / std::sqrt(size);
        if (dot(normal, b.tail - a.tail) <= best.gap) continue;
        // A very short edge points only roughly along its faces, so measure the whole hulls.
        const float separation = kernels_.gap_along(normal, a_, b_, b_in_a_);
        if (separation > best.gap)
          best = Manifold::at(nearest_on(b, a, normal), normal, separation);
      }
    }
    return best;
  }

  const Hull &a_, &b_;
  const Frame& b_in_a_;
  const Frame a_in_b_;
  const Reach& reach_;
  const HullKernels& kernels_;
  Extreme face_a_{}, face_b_{};
  uint32_t deepest_a_ = 0, deepest_b_ = 0;  // The vertices nearest the other hull's best face.
};

}  // namespace

Manifold collide_hulls(const Hull& a, const Hull& b, const Frame& b_in_a, const Reach& reach,
                       Vec3 last_normal, const HullKernels& kernels) {
  if (last_normal != Vec3{}) {
    const float gap = kernels.gap_along(last_normal, a, b, b_in_a);
    if (gap > reach.along(last_normal)) return Manifold::apart(last_normal, gap);
  }
  return HullPair(a, b, b_in_a, reach, kernels).collide();
}

}  // namespace rubble::collision
