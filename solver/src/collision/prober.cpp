#include "collision/prober.hpp"

#include "collision/collide.hpp"
#include "collision/triangle_contact.hpp"

namespace rubble::collision {
namespace {

/// Of the coordinates' size: a few roundings.
constexpr float kPrecision = 5e-7f;
/// A mover that closes on what it touches by less than this share of its travel slides along it.
constexpr float kParallel = 1e-5f;
constexpr int kMostAdvances = 64;

Frame frame_of(const Placed& b, const Placed& seen_from) {
  const Quat into = inverse(seen_from.pose.rotation);
  return Frame::of({into * (b.pose.position - seen_from.pose.position), into * b.pose.rotation});
}

float size_of(const Corners& corners) {
  return length(max(abs(corners[0]), max(abs(corners[1]), abs(corners[2]))));
}

/// On the first shape, in the middle of the nearest points.
Vec3 touching_point(const Manifold& manifold, float tolerance, Vec3 otherwise) {
  Vec3 sum;
  float count = 0, least = Bounds::kFar;
  for (const ContactPoint& point : manifold.touching()) least = std::min(least, point.separation);
  for (const ContactPoint& point : manifold.touching()) {
    if (point.separation > least + 4 * tolerance) continue;
    sum += point.position - manifold.normal * point.separation;
    ++count;
  }
  return count > 0 ? sum / count : otherwise;
}

/// Conservative advancement (Mirtich, 1996): each collide_at(frame, reach) gives a plane between
/// the shapes, and the mover goes as far as that plane. `size` is that of the two together.
template <class Collide>
std::optional<CastHit> advance(const Collide& collide_at, Frame frame, Vec3 direction,
                               float distance, float size) {
  CastHit hit{.normal = -direction};
  for (int i = 0; i < kMostAdvances; ++i) {
    const float tolerance = kPrecision * (size + length(frame.position));
    const Manifold manifold =
        collide_at(frame, Reach{.margin = 100 * tolerance, .tolerance = tolerance});
    const float closing = -dot(manifold.normal, direction);
    const bool touching = manifold.gap <= 2 * tolerance;
    if (i == 0 && manifold.gap < -2 * tolerance)
      return CastHit{0, touching_point(manifold, tolerance, frame.position), -direction, true};
    if (closing > (touching ? kParallel : 0))
      hit.normal = manifold.normal;
    else if (i == 0 || !touching)
      return std::nullopt;

    // It stops just short, so that rounding cannot take it through a triangle.
    const float stride = touching ? 0 : (manifold.gap - tolerance) / closing;
    hit.distance += stride;
    if (hit.distance > distance) return std::nullopt;
    frame.position += direction * stride;
    if (touching || i + 1 == kMostAdvances)
      return CastHit{hit.distance, touching_point(manifold, tolerance, frame.position), hit.normal};
  }
  return std::nullopt;
}

}  // namespace

Bounds Prober::bounds_in(const Geometry& geometry, const Frame& frame) const {
  return bounds_of(geometry, frame.rotation, *kernels_) + frame.position;
}

Manifold Prober::nearest(const Placed& first, const Placed& second, const Reach& reach) {
  const Geometry &a = first.geometry, &b = second.geometry;
  const Frame b_in_a = frame_of(second, first);
  if (!a.surface) return collide(a, b, b_in_a, reach, {}, *kernels_);
  triangles_.clear();
  a.surface->query(bounds_in(b, b_in_a).grown(reach.margin), triangles_);
  Manifold best = Manifold::apart({0, 1, 0}, Bounds::kFar);
  for (const uint32_t triangle : triangles_) {
    const Manifold manifold =
        collide_triangle(a.surface->corners(triangle), b, b_in_a, reach, *kernels_);
    if (manifold.gap < best.gap) best = manifold;
  }
  return best;
}

bool Prober::overlap(const Placed& a, const Placed& b) {
  if (!is_convex(b.geometry)) return is_convex(a.geometry) && overlap(b, a);
  if (a.geometry.surface && a.geometry.surface->contains(frame_of(b, a).position)) return true;
  return nearest(a, b, {}).gap <= 0;
}

std::optional<CastHit> Prober::cast_at_surface(const Surface& surface, const Geometry& mover,
                                               const Frame& start, Vec3 direction, float distance) {
  if (surface.contains(start.position)) return CastHit{0, start.position, -direction, true};
  const Bounds box = bounds_in(mover, start).grown(4 * kPrecision * length(start.position));
  triangles_.clear();
  surface.query(SweptBox{box, direction * distance}, triangles_);
  std::optional<CastHit> first;
  for (const uint32_t triangle : triangles_) {
    const Corners corners = surface.corners(triangle);
    const auto collide_at = [&](const Frame& frame, const Reach& reach) {
      return collide_triangle(corners, mover, frame, reach, *kernels_);
    };
    std::optional<CastHit> hit =
        advance(collide_at, start, direction, first ? first->distance : distance,
                size_of(corners) + mover.radius);
    if (!hit || (first && hit->distance == first->distance && !hit->inside)) continue;
    if (mover.radius == 0) {
      // Near an edge, a ray's last plane could be any.
      const Vec3 normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
      hit->normal = dot(normal, direction) > 0 ? -normal : normal;
    }
    first = hit;
  }
  return first;
}

std::optional<CastHit> Prober::cast(const Placed& mover, Vec3 direction, float distance,
                                    const Placed& obstacle) {
  const Geometry& fixed = obstacle.geometry;
  const Frame start = frame_of(mover, obstacle);
  const Vec3 along = inverse(obstacle.pose.rotation) * direction;
  const auto collide_at = [&](const Frame& frame, const Reach& reach) {
    return collide(fixed, mover.geometry, frame, reach, {}, *kernels_);
  };
  std::optional<CastHit> hit =
      fixed.surface ? cast_at_surface(*fixed.surface, mover.geometry, start, along, distance)
                    : advance(collide_at, start, along, distance,
                              mover.geometry.radius + (is_convex(fixed) ? fixed.radius : 0));
  if (hit) {
    hit->position = obstacle.pose * hit->position;
    hit->normal = obstacle.pose.rotation * hit->normal;
  }
  return hit;
}

}  // namespace rubble::collision
