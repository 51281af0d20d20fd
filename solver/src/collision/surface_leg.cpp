#include "collision/surface_leg.hpp"

#include "collision/triangle_contact.hpp"

namespace rubble::collision {
namespace {

constexpr int kMaxAdvances = 8;
/// The cosine between normals that are on opposite sides of a sheet.
constexpr float kOpposite = -0.9f;
/// A neighbour hides a contact if it is nearer by this share: a quarter of a degree, on the flat.
constexpr double kHidden = 1e-5;

}  // namespace

Leg::Leg(const Meeting& meeting, Vec3 start, const Reach& reach, Scratch& scratch)
    : meeting_(meeting),
      start_(start),
      reach_(reach),
      scratch_(scratch),
      range_(meeting.shape.outer_radius() + resting_margin(reach)),
      solid_(meeting.surface.is_solid()),
      fast_(length(reach.travel) > meeting.shape.inner_radius() / 2 + resting_margin(reach)) {}

Corners Leg::corners_of(uint32_t triangle) const {
  Corners corners = meeting_.surface.corners(triangle);
  for (Vec3& corner : corners) corner = corner - meeting_.frame.position - start_;
  return corners;
}

float Leg::landing_time(Vec3 normal, float gap) const {
  const float closing = -dot(normal, reach_.travel);
  if (gap < 3 * reach_.tolerance) return 0;
  return closing > gap ? gap / closing : gap > reach_.margin ? 1 : 0;
}

/// A normal is one of the whole surface's if a small ball can rest on the point from that side.
/// This needs no adjacency, so seams, windings and T-junctions are all the same to it.
bool Leg::is_exposed(const Facet& facet, Vec3 point, Vec3 normal) {
  const double radius = resting_margin(reach_) / 2;
  const Vec3d center =
      Vec3d(point) - offset_from(facet.corners, Vec3d(point)) + Vec3d(normal) * radius;
  const double own = length_squared(offset_from(facet.corners, center));
  const Vec3 at = meeting_.frame.position + start_ + Vec3(center);
  scratch_.triangles.clear();
  meeting_.surface.query(Bounds{at, at}.grown(float(radius)), scratch_.triangles);
  return std::ranges::none_of(scratch_.triangles, [&](uint32_t triangle) {
    return length_squared(offset_from(corners_of(triangle), center)) < own * (1 - 2 * kHidden);
  });
}

/// Whether the ball around the shape misses a facet, up to the horizon. Its plane and the
/// directions to it from the two ends of the path are tried as axes.
bool Leg::is_out_of_range(const Facet& facet) const {
  const Vec3 end = reach_.travel * std::min(horizon_, 1.0f);
  const auto separates = [&](Vec3 axis) {
    return std::min(dot(axis, end), 0.0f) - facet.extent(axis) > range_;
  };
  const auto away_from = [&](Vec3 at) {
    return normalized(Vec3(offset_from(facet.corners, Vec3d(at))));
  };
  return separates(facet.normal) || separates(away_from({})) || separates(away_from(end));
}

void Leg::gather() {
  const Geometry& shape = meeting_.shape;
  const Bounds box = bounds_of(shape, meeting_.frame.rotation, meeting_.kernels);
  const Bounds turning = box.grown(reach_.margin), ball = Bounds{{}, {}}.grown(range_);
  const Bounds start{max(turning.low, ball.low), min(turning.high, ball.high)};
  const SweptBox swept{start + (meeting_.frame.position + start_), reach_.travel};
  scratch_.triangles.clear();
  if (length(reach_.travel) > 4 * shape.outer_radius())
    meeting_.surface.query(swept, scratch_.triangles);
  else
    meeting_.surface.query(swept.bounds(), scratch_.triangles);

  scratch_.candidates.clear();
  for (const uint32_t triangle : scratch_.triangles) {
    Candidate candidate{Facet::of(corners_of(triangle))};
    Facet& facet = candidate.facet;
    if (facet.is_degenerate()) continue;
    const auto measure = [&] {
      candidate.lowest = lowest_point(shape, frame_at(0), facet.normal, meeting_.kernels);
      candidate.gap = facet.height_of(candidate.lowest);
    };
    if (facet.height_of({}) < 0) facet.flip();
    measure();
    if (dot(facet.normal, meeting_.last_normal) < kOpposite &&
        facet.height_of({}) < -candidate.gap) {
      facet.flip();
      measure();
    }
    if (candidate.gap <= reach_.along(facet.normal)) scratch_.candidates.push_back(candidate);
  }
}

/// Whether the shape's lowest point lands on the facet, which then stands for its whole plane.
bool Leg::is_floor(const Candidate& candidate) {
  const auto& [facet, lowest, gap, done] = candidate;
  const float time = landing_time(facet.normal, gap), slack = 0.01f * reach_.tolerance;
  const Vec3 landing = lowest + reach_.travel * time;
  if (time > horizon_ || !may_push(facet.normal) || !facet.covers(landing, slack)) return false;
  // A point far under a ledge may have come round its edge.
  const float height = std::max(facet.height_of({}), 0.0f);
  if (gap < -resting_margin(reach_) && !facet.covers(lowest * (height / (height - gap)), slack))
    return false;
  // A sliver's normal may be only the rounding of its corners.
  return facet.width > resting_margin(reach_) || is_exposed(facet, landing, facet.normal);
}

void Leg::stand_on(const Candidate& floor) {
  const Vec3 up = floor.facet.normal;
  const float level = dot(up, floor.lowest) - floor.gap, flat = reach_.tolerance / 2;
  const auto is_below = [&](const Facet& facet) { return facet.extent(up) <= level + flat; };
  scratch_.level.assign(1, &floor.facet);
  for (Candidate& other : scratch_.candidates) {
    if (other.done || !is_below(other.facet) || -other.facet.extent(-up) < level - flat) continue;
    other.done = true;
    if (dot(other.facet.normal, up) > 1 - kAlike) scratch_.level.push_back(&other.facet);
  }

  const float time = landing_time(up, floor.gap);
  const float limit = reach_.along(up) + reach_.margin + reach_.tolerance;
  const Frame frame = frame_at(time);
  bool held = true;
  for_each_foot(meeting_.shape, frame.rotation, up, level + limit, [&](Vec3 foot) {
    foot += frame.position;
    if (std::ranges::any_of(scratch_.level,
                            [&](const Facet* facet) { return facet->covers(foot, flat); }))
      add(up, {foot, dot(up, foot) - level}, time);
    else
      held = false;
  });

  if (held) {
    for (Candidate& other : scratch_.candidates) other.done |= is_below(other.facet);
    return;
  }
  for (const Facet* facet : scratch_.level) {
    const Manifold over =
        contact_over_facet(*facet, meeting_.shape, frame, limit + dot(up, frame.position),
                           reach_.tolerance, meeting_.kernels);
    for (const ContactPoint& point : over.touching()) add(up, point, time);
  }
}

/// Conservative advancement (Mirtich, 1996), without turning: the margin allows for that.
void Leg::approach(const Facet& facet) {
  float time = 0;
  Manifold manifold;
  for (int advances = 0;; ++advances) {
    const Reach rest{reach_.margin, reach_.travel * (1 - time), reach_.tolerance};
    manifold = collide_facet(facet, meeting_.shape, frame_at(time), rest, meeting_.kernels);
    if (manifold.count == 0) return;
    const float room = manifold.gap - rest.tolerance, closing = -dot(manifold.normal, rest.travel);
    if (room < 2 * rest.tolerance || closing <= room || advances == kMaxAdvances) break;
    time += (1 - time) * (room / closing);
    if (time > horizon_) return;
  }

  const Vec3 normal = manifold.normal;
  const ContactPoint& deepest = manifold.points[0];
  const bool on_face = length_squared(normal - facet.normal) < 1e-10f;
  if (may_push(normal) && (dot(normal, facet.normal) > kOpposite || manifold.gap > 0) &&
      ((on_face && facet.width > resting_margin(reach_)) ||
       is_exposed(facet, deepest.position - normal * deepest.separation, normal))) {
    for (const ContactPoint& point : manifold.touching()) add(normal, point, time);
  } else {
    scratch_.doubts.push_back({&facet, manifold, time});
  }
  if (!on_face) add_feet(facet, time);
}

/// Feet that are about to come down on a facet, although something else is nearer to it.
void Leg::add_feet(const Facet& facet, float time) {
  const Vec3 up = facet.normal;
  if (!may_push(up) || facet.width <= resting_margin(reach_)) return;
  const Frame frame = frame_at(time);
  const float closing = -dot(up, reach_.travel);
  for_each_foot(meeting_.shape, frame.rotation, up, reach_.margin - facet.height_of(frame.position),
                [&](Vec3 foot) {
                  foot += frame.position;
                  const float height = facet.height_of(foot);
                  const float wait = height > 0 && closing > height ? height / closing : 0;
                  if (height > -resting_margin(reach_) && facet.covers(foot, 0) &&
                      facet.covers(foot + reach_.travel * wait, 0))
                    add(up, {foot, height}, time);
                });
}

/// A doubtful contact may widen the support of one of the first `trusted` touches. It may push on
/// its own, along its facet's normal, only if it is an overlap that none of those explains.
void Leg::settle(const Doubt& doubt, size_t trusted) {
  const Facet& facet = *doubt.facet;
  const Manifold& own = doubt.manifold;
  std::optional<Vec3> like_own, like_facet;
  float deepest = 0;
  for (const Touch& touch : std::span(scratch_.found).first(trusted)) {
    if (length_squared(touch.normal - own.normal) < kAlike * kAlike) like_own = touch.normal;
    if (length_squared(touch.normal - facet.normal) < kAlike * kAlike) like_facet = touch.normal;
    deepest = std::min(deepest, touch.point.separation);
  }
  const bool unexplained = own.gap < deepest - reach_.tolerance && may_push(facet.normal);
  if (!unexplained && meeting_.shape.kind == Geometry::Kind::Sphere) return;
  if (like_own) {
    for (const ContactPoint& point : own.touching()) add(*like_own, point, doubt.time);
  } else if (like_facet || unexplained) {
    const Manifold over = contact_over_facet(facet, meeting_.shape, frame_at(doubt.time),
                                             reach_.margin, reach_.tolerance, meeting_.kernels);
    for (const ContactPoint& point : over.touching())
      add(like_facet.value_or(facet.normal), {point.position, std::max(point.separation, own.gap)},
          doubt.time);
  }
}

void Leg::add(Vec3 normal, ContactPoint point, float time) {
  scratch_.found.push_back({normal, point, time});
  const float closing = -dot(normal, reach_.travel), room = std::max(point.separation, 0.0f);
  if (!fast_ || closing * (1 - time) <= room + reach_.tolerance) return;
  // Stopping short leaves the next leg clear of the surface.
  const float arrival = time + std::max(room - reach_.tolerance, 0.0f) / closing;
  if (stop_ && stop_->time <= arrival) return;
  stop_ = Stop{arrival, normal};
  horizon_ =
      arrival + std::max(reach_.margin / length(reach_.travel), 2 * reach_.tolerance / closing);
}

std::optional<Leg::Stop> Leg::run(std::vector<Touch>& touches) {
  gather();
  scratch_.found.clear();
  scratch_.doubts.clear();
  for (Candidate& candidate : scratch_.candidates) {
    if (candidate.done || !is_floor(candidate)) continue;
    candidate.done = true;
    stand_on(candidate);
  }
  for (const Candidate& candidate : scratch_.candidates)
    if (!candidate.done && !is_out_of_range(candidate.facet)) approach(candidate.facet);

  std::erase_if(scratch_.found, [&](const Touch& touch) { return touch.time > horizon_; });
  const size_t trusted = scratch_.found.size();
  for (const Doubt& doubt : scratch_.doubts)
    if (doubt.time <= horizon_) settle(doubt, trusted);

  for (const auto& [normal, point, time] : scratch_.found) {
    const Vec3 along = reach_.travel * time;
    const float separation = point.separation - dot(normal, start_ + along);
    // A plane that the shape starts behind is one that it only brushes on its way out.
    if (separation >= std::min(point.separation, 0.0f) - reach_.tolerance)
      touches.push_back({normal, {point.position - along, separation}});
  }
  return stop_;
}

}  // namespace rubble::collision
