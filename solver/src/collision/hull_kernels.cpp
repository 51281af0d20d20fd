#include "collision/hull_kernels.hpp"

#include "simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/hull_kernels.cpp"
#include <hwy/foreach_target.h>

#include "lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rubble::collision::HWY_NAMESPACE {
namespace {

using namespace lanes::HWY_NAMESPACE;

HWY_INLINE Vectors rows(const Hull::Columns& columns, uint32_t first) {
  return {load(columns.x + first), load(columns.y + first), load(columns.z + first)};
}

/// The greatest of `count` values, given the greatest in each lane.
HWY_INLINE Extreme find_greatest(const float* values, uint32_t count, Floats by_lane) {
  const Floats best = hn::MaxOfLanes(kFloats, by_lane);
  // Which vector holds it is a guess that a branch would often get wrong, so 64 go at a time.
  for (uint32_t first = 0; first < count; first += 64) {
    uint64_t bits = 0;
    for (uint32_t i = first; i < std::min(count, first + 64); i += kLanes)
      bits |= uint64_t(bits_of(load(values + i) == best)) << (i - first);
    if (bits == 0) continue;
    const uint32_t index = first + uint32_t(std::countr_zero(bits));
    return {index, values[index]};
  }
  return {0, values[0]};
}

Extreme support(const Hull& hull, Vec3 direction) {
  HWY_ALIGN float heights[kMaxHullVertices];
  const Vectors along = splat(direction);
  Floats best = splat(-Bounds::kFar);
  for (uint32_t v = 0; v < hull.vertex_count(); v += kLanes) {
    const Floats height = dot(rows(hull.vertices(), v), along);
    store(height, heights + v);
    best = hn::Max(best, height);
  }
  return find_greatest(heights, hull.vertex_count(), best);
}

HWY_INLINE Floats extent_by_lane(const Hull& hull, Vec3 direction) {
  Floats best = splat(-Bounds::kFar);
  for (uint32_t v = 0; v < hull.vertex_count(); v += kLanes)
    best = hn::Max(best, dot(rows(hull.vertices(), v), splat(direction)));
  return best;
}

float gap_along(Vec3 normal, const Hull& a, const Hull& b, const Frame& b_in_a) {
  const Floats of_a = extent_by_lane(a, normal), of_b = extent_by_lane(b, -b_in_a.unrotate(normal));
  return dot(normal, b_in_a.position) - greatest_lane(of_a) - greatest_lane(of_b);
}

/// Fills `heights` with the point's height above each face; returns the greatest in each lane.
HWY_INLINE Floats heights_above_faces(const Hull& hull, Vec3 point, float* heights) {
  Floats best = splat(-Bounds::kFar);
  for (uint32_t f = 0; f < hull.face_count(); f += kLanes) {
    const Floats height = dot(rows(hull.normals(), f), splat(point)) - load(hull.offsets() + f);
    store(height, heights + f);
    best = hn::Max(best, height);
  }
  return best;
}

Extreme highest_face(const Hull& hull, Vec3 point) {
  HWY_ALIGN float heights[kMaxHullFaces];
  const Floats best = heights_above_faces(hull, point, heights);
  return find_greatest(heights, hull.face_count(), best);
}

Extreme separating_face(const Hull& hull, const Hull& other, const Frame& frame) {
  HWY_ALIGN float separations[kMaxHullFaces];
  const Hull::Columns vertices = other.vertices();
  Floats best = splat(-Bounds::kFar);
  for (uint32_t f = 0; f < hull.face_count(); f += kLanes) {
    const Vectors normal = rows(hull.normals(), f);
    const Vectors turned{dot(normal, splat(frame.rotation.x)), dot(normal, splat(frame.rotation.y)),
                         dot(normal, splat(frame.rotation.z))};
    // Two chains hide the latency of Min; padding makes the odd vertex safe.
    Floats even = splat(Bounds::kFar), odd = even;
    for (uint32_t v = 0; v < other.vertex_count(); v += 2) {
      even = hn::Min(even, dot(turned, splat(vertices[v])));
      odd = hn::Min(odd, dot(turned, splat(vertices[v + 1])));
    }
    const Floats origin = dot(normal, splat(frame.position)) - load(hull.offsets() + f);
    const Floats separation = hn::Min(even, odd) + origin;
    store(separation, separations + f);
    best = hn::Max(best, separation);
  }
  return find_greatest(separations, hull.face_count(), best);
}

/// Whether a point is more than `height` above an edge along any of the edge's normals, which
/// form an arc between those of its faces. `left` and `right` are its heights above the faces.
HWY_INLINE Mask clears_edge(Floats left, Floats right, Floats cosine, float height) {
  const Floats zero = splat(0), left_share = left - cosine * right,
               right_share = right - cosine * left;
  const Mask within_arc = hn::And(left_share >= zero, right_share >= zero);
  const Mask far_enough = left * left_share + right * right_share >=
                          splat(height > 0 ? height * height : 0) * (splat(1) - cosine * cosine);
  return hn::Or(hn::Max(left, right) > splat(height), hn::And(within_arc, far_enough));
}

uint32_t promising_edges(const Hull& hull, Probe first, Probe second, float separation,
                         uint16_t* edges) {
  HWY_ALIGN float first_heights[kMaxHullFaces], second_heights[kMaxHullFaces];
  heights_above_faces(hull, first.center, first_heights);
  heights_above_faces(hull, second.center, second_heights);
  constexpr hn::Rebind<uint16_t, decltype(kFloats)> kShorts;
  uint32_t count = 0;
  for (uint32_t e = 0; e < hull.edge_count(); e += kLanes) {
    const Ints left = hn::PromoteTo(kInts, hn::LoadU(kShorts, hull.left_faces() + e));
    const Ints right = hn::PromoteTo(kInts, hn::LoadU(kShorts, hull.right_faces() + e));
    const Floats cosine = load(hull.edge_cosines() + e);
    const Mask promising = hn::And(clears_edge(look_up(first_heights, hull.face_count(), left),
                                               look_up(first_heights, hull.face_count(), right),
                                               cosine, separation + first.radius),
                                   clears_edge(look_up(second_heights, hull.face_count(), left),
                                               look_up(second_heights, hull.face_count(), right),
                                               cosine, separation + second.radius));
    for (uint32_t bits = bits_of(hn::And(promising, hn::FirstN(kFloats, hull.edge_count() - e)));
         bits; bits &= bits - 1)
      edges[count++] = uint16_t(e + std::countr_zero(bits));
  }
  return count;
}

Bounds bounds(const Hull& hull, const Mat3& rotation) {
  const Mat3 axes = transposed(rotation);
  Vectors low = splat(Vec3{}), high = low;  // The origin is inside.
  for (uint32_t v = 0; v < hull.vertex_count(); v += kLanes) {
    const Vectors vertex = rows(hull.vertices(), v);
    const Vectors p{dot(vertex, splat(axes.x)), dot(vertex, splat(axes.y)),
                    dot(vertex, splat(axes.z))};
    low = {hn::Min(low.x, p.x), hn::Min(low.y, p.y), hn::Min(low.z, p.z)};
    high = {hn::Max(high.x, p.x), hn::Max(high.y, p.y), hn::Max(high.z, p.z)};
  }
  return {{least_lane(low.x), least_lane(low.y), least_lane(low.z)},
          {greatest_lane(high.x), greatest_lane(high.y), greatest_lane(high.z)}};
}

}  // namespace

const HullKernels& kernels() {
  static constexpr HullKernels kAll{support,         gap_along,       highest_face,
                                    separating_face, promising_edges, bounds};
  return kAll;
}

}  // namespace rubble::collision::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rubble::collision {

const HullKernels& hull_kernels(Simd simd) { return RUBBLE_KERNEL(simd, kernels)(); }

}  // namespace rubble::collision
#endif
