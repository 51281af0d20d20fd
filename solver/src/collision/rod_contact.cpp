// First the axis that separates the shapes most, and then the balls of the rod that touch along it.
#include "collision/rod_contact.hpp"

#include <optional>

namespace rubble::collision {
namespace {

/// Two directions within 18 degrees of each other can belong to one contact.
constexpr float kAlignedCosine = 0.95f;

/// Gathers balls of a rod, and keeps the nearest and the two that are furthest apart.
class Footprint {
 public:
  Footprint(const Rod& rod, Vec3 normal, float gap, const Reach& reach)
      : rod_(rod),
        normal_(normal),
        gap_(gap),
        lift_(std::max(-gap, 0.0f)),
        limit_(reach.along(normal) + reach.margin + reach.tolerance),
        tolerance_(reach.tolerance) {}

  /// Moved out of any overlap, so that what touches is what is nearest.
  Rod lifted() const {
    return {{rod_.ends[0] + normal_ * lift_, rod_.ends[1] + normal_ * lift_}, rod_.radii};
  }

  /// A ball of lifted(), which is `distance` from the other shape along `normal`.
  void add(float along, Vec3 normal, float distance) {
    const Foot foot{along, distance - lift_};
    if (foot.separation < nearest_.separation) nearest_ = foot;
    if (foot.separation > limit_ || dot(normal, normal_) < kAlignedCosine) return;
    if (along < first_.along) first_ = foot;
    if (along > last_.along) last_ = foot;
  }

  /// The ends of the stretch that lies along another rod or an edge, if there is one.
  void add_beside(const Rod& other) {
    const Rod rod = lifted();
    const Vec3 side = rod.surface_at(1, -normal_) - rod.surface_at(0, -normal_);
    const Vec3 tail = other.surface_at(0, normal_), head = other.surface_at(1, normal_);
    if (std::abs(dot(side, head - tail)) <= kAlignedCosine * length(side) * length(head - tail))
      return;
    for (const Vec3 end : {tail, head}) {
      const float along = std::clamp(
          dot(end - rod.surface_at(0, -normal_), side) / length_squared(side), 0.0f, 1.0f);
      const NearestBall ball = nearest_ball(other, rod.center_at(along));
      add(along, ball.normal, ball.distance - rod.radius_at(along));
    }
  }

  Manifold manifold() const {
    Manifold manifold = Manifold::at(rod_.surface_at(nearest_.along, -normal_), normal_, gap_);
    if (first_.along >= last_.along) return manifold;
    // The nearest ball stands for an end of the stretch that is close to it.
    const float close =
        std::max(0.25f * (last_.along - first_.along), tolerance_ / length(rod_.axis()));
    for (const Foot& foot : {first_, last_})
      if (std::abs(foot.along - nearest_.along) > close)
        manifold.points[manifold.count++] = {rod_.surface_at(foot.along, -normal_),
                                             std::max(foot.separation, gap_)};
    return manifold;
  }

 private:
  struct Foot {
    float along, separation;
  };

  const Rod& rod_;
  const Vec3 normal_;
  const float gap_, lift_, limit_, tolerance_;
  Foot nearest_{0, Bounds::kFar}, first_{2, 0}, last_{-1, 0};
};

/// The first and last balls whose centres are over a face.
std::optional<std::array<float, 2>> stretch_over(const Hull& hull, uint32_t face, const Rod& rod) {
  float first = 0, last = 1;
  const auto corners = hull.corners_of(face);
  Vec3 tail = hull.vertices()[corners.back()];
  for (const uint32_t corner : corners) {
    const Vec3 head = hull.vertices()[corner], outward = cross(head - tail, hull.normals()[face]);
    const float from = dot(rod.ends[0] - tail, outward), to = dot(rod.ends[1] - tail, outward);
    if (from > 0 && to > 0) return std::nullopt;
    if (from > 0) first = std::max(first, from / (from - to));
    if (to > 0) last = std::min(last, from / (from - to));
    tail = head;
  }
  if (first > last) return std::nullopt;
  return std::array{first, last};
}

class HullAndRod {
 public:
  HullAndRod(const Hull& hull, const Rod& rod, const HullKernels& kernels)
      : hull_(hull), rod_(rod), kernels_(kernels) {}

  float gap_along(Vec3 normal) const {
    return -rod_.extent(-normal) - kernels_.support(hull_, normal).value;
  }

  Manifold collide(const Reach& reach) {
    try_faces();
    if (gap_ > reach.along(normal_)) return Manifold::apart(normal_, gap_);
    try_edges();
    if (gap_ > reach.along(normal_)) return Manifold::apart(normal_, gap_);

    Footprint footprint(rod_, normal_, gap_, reach);
    const Rod rod = footprint.lifted();
    const Extreme top = kernels_.support(hull_, normal_);
    const NearestBall at_top = nearest_ball(rod, hull_.vertices()[top.index]);
    footprint.add(at_top.along, -at_top.normal, at_top.distance);
    add_faces_at(top.index, footprint);
    add_edges_above(top.value - rounding(), footprint);
    return footprint.manifold();
  }

 private:
  float rounding() const { return 1e-5f * (hull_.outer_radius() + length(rod_.axis())); }

  Rod edge_at(uint32_t index) const {
    const Hull::Edge edge = hull_.edge(index);
    return Rod::segment(hull_.vertices()[edge.tail], hull_.vertices()[edge.head]);
  }

  void try_faces() {
    uint32_t best = 0;
    for (uint32_t face = 0; face < hull_.face_count(); ++face) {
      const float gap = -rod_.extent(-hull_.normals()[face]) - hull_.offsets()[face];
      best = gap > gap_ ? face : best;
      gap_ = std::max(gap, gap_);
    }
    normal_ = hull_.normals()[best];
  }

  /// And their ends. Only those that could do as well as the best face are looked at.
  void try_edges() {
    edge_count_ =
        kernels_.promising_edges(hull_, {rod_.ends[0], rod_.radii[0]},
                                 {rod_.ends[1], rod_.radii[1]}, gap_ - rounding(), edges_.items);
    for (const uint32_t index : std::span(edges_.items, edge_count_)) {
      const Rod edge = edge_at(index);
      const NearestBall ball = nearest_ball(rod_, edge);
      if (ball.distance <= gap_) continue;
      try_normal(-ball.normal);
      const CrossingNormals crossing(edge, rod_);
      for (const Vec3 normal : crossing.all())
        if (collision::gap_along(normal, edge, rod_) > gap_) try_normal(normal);
    }
  }

  void try_normal(Vec3 normal) {
    const float gap = gap_along(normal);
    if (gap > gap_) normal_ = normal;
    gap_ = std::max(gap, gap_);
  }

  void add_faces_at(uint32_t vertex, Footprint& footprint) const {
    const Rod rod = footprint.lifted();
    for (const uint32_t face : hull_.faces_at(vertex)) {
      const Vec3 normal = hull_.normals()[face];
      if (dot(normal, normal_) < kAlignedCosine) continue;
      const auto stretch = stretch_over(hull_, face, rod);
      if (!stretch) continue;
      for (const float along : *stretch)
        footprint.add(along, normal,
                      hull_.height_above(face, rod.center_at(along)) - rod.radius_at(along));
    }
  }

  void add_edges_above(float height, Footprint& footprint) const {
    const Rod rod = footprint.lifted();
    for (const uint32_t index : std::span(edges_.items, edge_count_)) {
      const Rod edge = edge_at(index);
      if (edge.extent(normal_) < height) continue;
      const NearestBall ball = nearest_ball(rod, edge);
      footprint.add(ball.along, -ball.normal, ball.distance);
      footprint.add_beside(edge);
    }
  }

  const Hull& hull_;
  const Rod& rod_;
  const HullKernels& kernels_;
  Vec3 normal_;  // The best so far.
  float gap_ = -Bounds::kFar;
  Uninitialized<uint16_t, kMaxHullEdges> edges_;
  uint32_t edge_count_ = 0;
};

}  // namespace

Manifold collide_plane_rod(const Rod& rod, const Reach& reach) {
  constexpr Vec3 kUp{0, 1, 0};
  const float gap = -rod.extent(-kUp);
  if (gap > reach.along(kUp)) return Manifold::apart(kUp, gap);
  Footprint footprint(rod, kUp, gap, reach);
  for (const float end : {0.0f, 1.0f})
    footprint.add(end, kUp, footprint.lifted().surface_at(end, -kUp).y);
  return footprint.manifold();
}

Manifold collide_rods(const Rod& a, const Rod& b, const Reach& reach) {
  const NearestBall ball = nearest_ball(b, a);
  const Vec3 normal = -ball.normal;
  if (ball.distance > reach.along(normal)) return Manifold::apart(normal, ball.distance);
  Footprint footprint(b, normal, ball.distance, reach);
  footprint.add(ball.along, normal, std::max(ball.distance, 0.0f));
  footprint.add_beside(a);
  return footprint.manifold();
}

Manifold collide_hull_rod(const Hull& hull, const Rod& rod, const Reach& reach, Vec3 last_normal,
                          const HullKernels& kernels) {
  HullAndRod pair(hull, rod, kernels);
  if (last_normal != Vec3{}) {
    const float gap = pair.gap_along(last_normal);
    if (gap > reach.along(last_normal)) return Manifold::apart(last_normal, gap);
  }
  return pair.collide(reach);
}

}  // namespace rubble::collision
