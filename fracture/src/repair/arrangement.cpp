#include "repair/arrangement.hpp"

#include "solid/wide.hpp"

namespace rubble::cutting {
namespace {

constexpr int kUnknown = std::numeric_limits<int>::min();
/// How far inside its triangle a probe starts, in steps: far above rounding, far below the shaking.
constexpr double kProbeInset = 16;

/// A plane whose normal keeps its precision however thin the triangle is.
struct ExactPlane {
  Vec3d origin, normal;

  ExactPlane(const Surface& surface, uint32_t triangle) {
    const auto [a, b, c] = surface.corners_of(triangle);
    origin = a;
    normal = Vec3d(wide_cross(b - a, c - a));
  }
  double height(Vec3d point) const { return dot(normal, point - origin); }
};

}  // namespace

Arrangement::Arrangement(const Surface& surface, Crossings found)
    : points(surface.positions),
      crossings(std::move(found)),
      surface_(&surface),
      piercings_of_(group_by(surface.vertex.size(), crossings.piercings.size(),
                             [&](uint32_t i) { return crossings.piercings[i].edge; })),
      segments_of_(
          group_by(surface.triangle_count(), 2 * crossings.segments.size(),
                   [&](uint32_t i) { return crossings.segments[i / 2].triangles[i % 2]; })),
      start_winding_(surface.vertex.size(), kUnknown) {
  for (const Crossings::Piercing& piercing : crossings.piercings) {
    const Vec3d from = surface.position_at(piercing.edge);
    points.push_back(from +
                     (surface.position_at(next_corner(piercing.edge)) - from) * piercing.along);
  }
}

template <class Visit>
int Arrangement::walk_edge(uint32_t corner, const Visit& visit) const {
  const bool forward = corner < surface_->twin[corner];
  const std::span<const uint32_t> piercings =
      piercings_of_[forward ? corner : surface_->twin[corner]];
  uint32_t from = surface_->vertex[corner];
  int change = 0;
  for (size_t i = 0; i < piercings.size(); ++i) {
    const uint32_t piercing = piercings[forward ? i : piercings.size() - 1 - i];
    const uint32_t to = uint32_t(surface_->positions.size()) + piercing;
    visit(std::exchange(from, to), to, change);
    change += crossings.piercings[piercing].enters == forward ? 1 : -1;
  }
  visit(from, surface_->vertex[next_corner(corner)], change);
  return change;
}

/// From the end of the previous edge to the start of the corner's own.
int Arrangement::change_around(uint32_t corner) const {
  int change = 0;
  for (const uint32_t entry : segments_of_[corner / 3]) {
    const auto [from, to] = crossings.segments[entry / 2].ends;
    const uint32_t vertex = surface_->vertex[corner];
    change += (int(to == vertex) - int(from == vertex)) * (entry % 2 ? -1 : 1);
  }
  return change;
}

/// Casts a ray from beside an edge of the largest triangle. Returns its corner and start winding.
std::pair<uint32_t, int> Arrangement::probe(std::span<const uint32_t> component,
                                            const BoxTree& tree) const {
  const Surface& surface = *surface_;
  const uint32_t own = *std::max_element(component.begin(), component.end(), [&](auto a, auto b) {
    return length_squared(surface.area_vector(a)) < length_squared(surface.area_vector(b));
  });
  const Vec3d normal = normalized(surface.area_vector(own));
  Vec3d start;
  double longest = -1;
  uint32_t best = kNone;
  int winding = 0;
  for (uint32_t corner = 3 * own; corner < 3 * own + 3; ++corner) {
    walk_edge(corner, [&](uint32_t from, uint32_t to, int change) {
      const Vec3d stretch = points[to] - points[from];
      if (length(stretch) <= longest) return;
      std::tie(longest, best, winding) = std::tuple(length(stretch), corner, -change);
      start = points[from] + stretch * 0.5 + cross(normal, stretch) * (kProbeInset / longest);
    });
  }

  const int axis = largest_axis(abs(normal)), way = normal[axis] > 0 ? 1 : -1;
  Extent ray{start, start};
  (way > 0 ? ray.high : ray.low)[axis] = way * Extent::kFar;
  tree.for_each_in(ray, [&](uint32_t t) {
    const auto [a, b, c] = surface.corners_of(t);
    const Hit hit = hit_along(axis, start, a, b, c);
    if (t != own && way * (hit.depth - start[axis]) > 0) winding += way * hit.sign;
  });
  return {best, winding};
}

bool Arrangement::flood(uint32_t corner, int winding) {
  bool agrees = true;
  std::vector<uint32_t> pending;
  const auto reach = [&](uint32_t next, int value) {
    if (start_winding_[next] == kUnknown) {
      start_winding_[next] = value;
      pending.push_back(next);
    }
    agrees &= start_winding_[next] == value;
  };
  for (reach(corner, winding); !pending.empty();) {
    corner = pending.back();
    pending.pop_back();
    const int end = start_winding_[corner] + walk_edge(corner, [](uint32_t, uint32_t, int) {});
    reach(surface_->twin[corner], end);
    reach(next_corner(corner), end + change_around(next_corner(corner)));
  }
  return agrees;
}

/// Three triangles can meet only if each crosses both others.
void Arrangement::find_meetings() {
  const std::vector<Crossings::Segment>& segments = crossings.segments;
  for (uint32_t ab = 0; ab < segments.size(); ++ab) {
    const auto [a, b] = segments[ab].triangles;
    for (const uint32_t entry : segments_of_[b]) {
      if (entry % 2) continue;
      const uint32_t bc = entry / 2, c = segments[bc].triangles[1];
      const std::array wanted{a, c};
      const std::span<const uint32_t> of_a = segments_of_[a];
      const auto ac = std::partition_point(of_a.begin(), of_a.end(), [&, wanted](uint32_t other) {
        return segments[other / 2].triangles < wanted;
      });
      if (ac != of_a.end() && segments[*ac / 2].triangles == wanted)
        add_meeting({a, b, c}, {bc, *ac / 2, ab});
    }
  }
  std::sort(stops_.begin(), stops_.end());
}

/// Each segment is the one that its triangle is not in.
void Arrangement::add_meeting(const Triangle& triangles, const Triangle& segments) {
  const auto first_ends = crossings.segments[segments[0]].ends;
  for (const uint32_t end : crossings.segments[segments[1]].ends)
    if (end == first_ends[0] || end == first_ends[1]) return;  // At a vertex of all three.

  Vec3d position;
  std::array<int, 3> changes{};
  for (int k = 0; k < 3; ++k) {
    const auto [from, to] = crossings.segments[segments[k]].ends;
    const ExactPlane plane(*surface_, triangles[k]);
    const double start = plane.height(points[from]), end = plane.height(points[to]);
    if ((start > 0) == (end > 0)) return;
    position = points[from] + (points[to] - points[from]) * (start / (start - end));
    changes[k] = start > 0 ? 1 : -1;
  }
  for (int k = 0; k < 3; ++k) {
    const auto [from, to] = crossings.segments[segments[k]].ends;
    stops_.push_back({segments[k], dot(position - points[from], points[to] - points[from]),
                      uint32_t(points.size()), changes[k]});
  }
  points.push_back(position);
  meetings.push_back(triangles);
}

std::span<const Arrangement::Stop> Arrangement::stops_on(uint32_t segment) const {
  const auto before = [&](uint32_t limit) {
    return std::partition_point(stops_.begin(), stops_.end(),
                                [limit](const Stop& stop) { return stop.segment < limit; });
  };
  return {before(segment), before(segment + 1)};
}

bool Arrangement::wind_segments() {
  std::vector<int> in_front(points.size());  // Of the triangle that each piercing is in.
  for (uint32_t corner = 0; corner < piercings_of_.size(); ++corner) {
    if (piercings_of_[corner].empty()) continue;
    walk_edge(corner, [&](uint32_t from, uint32_t to, int change) {
      in_front[to] = start_winding_[corner] + change;
      in_front[from] = std::min(in_front[from], in_front[to]);
    });
  }
  for (uint32_t i = 0; i < crossings.segments.size(); ++i) {
    const auto [from, to] = crossings.segments[i].ends;
    int change = 0;
    for (const Stop& stop : stops_on(i)) change += stop.change;
    segment_winding_.push_back(is_vertex(from) ? in_front[to] - change : in_front[from]);
    if (!is_vertex(to) && segment_winding_[i] + change != in_front[to]) return false;
  }
  return true;
}

std::optional<Arrangement> Arrangement::of(const Shaken& shaken, const Components& components,
                                           const Job& job) {
  const BoxTree tree(shaken.surface.triangle_extents());
  std::optional<Crossings> crossings = find_crossings(shaken, tree, job);
  if (!crossings) return std::nullopt;
  Arrangement arrangement(shaken.surface, *std::move(crossings));
  for (uint32_t i = 0; i < components.triangles.size(); ++i) {
    const auto [corner, winding] = arrangement.probe(components.triangles[i], tree);
    if (!arrangement.flood(corner, winding)) return std::nullopt;
  }
  arrangement.find_meetings();
  if (!arrangement.wind_segments()) return std::nullopt;
  return arrangement;
}

std::vector<Side> Arrangement::sides_of(uint32_t triangle) const {
  std::vector<Side> sides;
  for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; ++corner)
    walk_edge(corner, [&](uint32_t from, uint32_t to, int change) {
      sides.push_back({from, to, start_winding_[corner] + change});
    });
  for (const uint32_t entry : segments_of_[triangle]) {
    const int second = int(entry % 2);
    uint32_t from = crossings.segments[entry / 2].ends[0];
    int winding = segment_winding_[entry / 2];
    const auto go_to = [&](uint32_t to) {
      sides.insert(sides.end(), {{from, to, winding + 1 - second}, {to, from, winding + second}});
      from = to;
    };
    for (const Stop& stop : stops_on(entry / 2)) {
      go_to(stop.point);
      winding += stop.change;
    }
    go_to(crossings.segments[entry / 2].ends[1]);
  }
  return sides;
}

}  // namespace rubble::cutting
