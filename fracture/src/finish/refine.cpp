// Splits the longest edge again and again, and keeps the mesh Delaunay by Lawson's flips. Slivers
// would stand on edge when their corners move.
#include "finish/refine.hpp"

#include <map>
#include <queue>

#include "solid/surface.hpp"

namespace rubble::cutting {
namespace {

Vec2 mix(Vec2 a, Vec2 b, float share) {
  return {a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

bool is_wide(const Crack& crack, double spacing) {
  return 8 * crack.area > spacing * crack.perimeter;
}

void split_border(uint32_t a, uint32_t b, double spacing, Places& places) {
  if (length(places[b] - places[a]) <= spacing) return;
  uint32_t middle = places.middle(a, b);
  if (middle == kNone) places.set_middle(a, b, middle = places.add((places[a] + places[b]) / 2));
  split_border(a, middle, spacing, places);
  split_border(middle, b, spacing, places);
}

/// Edge 3t + k runs from corner k of triangle t to the next.
class Refiner {
 public:
  Refiner(Crack& crack, const Mesh& mesh, const Places& places) : crack_(crack) {
    using Corner = Crack::Corner;
    std::map<uint32_t, uint32_t> numbers;
    const auto number = [&](const Corner& corner) {
      const auto [entry, fresh] = numbers.emplace(corner.place, uint32_t(crack.corners.size()));
      if (fresh) crack.corners.push_back(corner);
      return entry->second;
    };
    const auto corner_at = [&](uint32_t v) {
      return Corner{places.of_vertex(v), places[places.of_vertex(v)], mesh.uv_sets[0][v]};
    };
    for (const uint32_t t : crack.sides[0].triangles) {
      const auto [u, v, w] = mesh.triangles[t];
      places.split(
          std::array{corner_at(u), corner_at(v), corner_at(w)},
          [&](const Corner& a, const Corner& b, uint32_t place, float share) {
            return Corner{place, places[place], mix(a.uv, b.uv, share)};
          },
          [&](const Corner& a, const Corner& b, const Corner& c) {
            crack.triangles.push_back({number(a), number(b), number(c)});
          });
    }
    link_twins();
    unsure_ = indices_below(twin_.size());
    make_delaunay();
  }

  void shorten_to(double spacing) {
    // Far more than it takes; only a face that rounding has tangled could go on splitting.
    const double most = 8 * (double(crack_.corners.size()) + crack_.area / (spacing * spacing));
    while (!longest_.empty() && longest_.top().first > spacing * spacing &&
           double(crack_.corners.size()) < most) {
      const auto [squared, edge] = longest_.top();
      longest_.pop();
      if (twin_[edge] == kNone || squared_length(edge) != squared) continue;
      halve(edge);
      make_delaunay();
    }
  }

 private:
  uint32_t& from(uint32_t edge) { return crack_.triangles[edge / 3][edge % 3]; }
  Vec3d point(uint32_t edge) { return crack_.corners[from(edge)].point; }
  double squared_length(uint32_t edge) {
    return length_squared(point(next_corner(edge)) - point(edge));
  }
  double turn(Vec3d a, Vec3d b, Vec3d c) const { return dot(cross(b - a, c - a), crack_.normal); }

  void link(uint32_t edge, uint32_t twin) {
    twin_[edge] = twin;
    if (twin != kNone) twin_[twin] = edge;
    unsure_.push_back(edge);
  }

  void link_twins() {
    twin_.assign(3 * crack_.triangles.size(), kNone);
    std::map<Edge, uint32_t> waiting;
    for (uint32_t edge = 0; edge < twin_.size(); ++edge) {
      const uint32_t a = from(edge), b = from(next_corner(edge));
      if (const auto twin = waiting.extract({b, a}))
        link(edge, twin.mapped());
      else
        waiting.emplace(Edge{a, b}, edge);
    }
  }

  /// Whether the angles that face an edge add up to more than a half turn.
  bool should_flip(uint32_t edge) {
    const Vec3d a = point(edge), b = point(twin_[edge]), c = point(previous_corner(edge)),
                d = point(previous_corner(twin_[edge]));
    const double sine = turn(c, a, b) * dot(b - d, a - d) + dot(a - c, b - c) * turn(d, b, a);
    const double margin = 1e-9 * length_squared(b - a) * length_squared(d - c);
    return sine < -margin && turn(c, a, d) > 0 && turn(d, b, c) > 0;
  }

  void flip(uint32_t edge) {
    const uint32_t twin = twin_[edge], before = previous_corner(edge),
                   twin_before = previous_corner(twin);
    const uint32_t outer = twin_[before], twin_outer = twin_[twin_before];
    from(edge) = from(twin_before);
    from(twin) = from(before);
    link(edge, twin_outer);
    link(twin, outer);
    link(before, twin_before);
    unsure_.insert(unsure_.end(), {next_corner(edge), next_corner(twin)});
  }

  void make_delaunay() {
    while (!unsure_.empty()) {
      const uint32_t edge = unsure_.back();
      unsure_.pop_back();
      if (twin_[edge] == kNone) continue;
      if (should_flip(edge))
        flip(edge);
      else
        longest_.emplace(squared_length(edge), edge);
    }
  }

  /// Ends an edge at a corner, and returns its other half, in a new triangle.
  uint32_t cut_short(uint32_t edge, uint32_t corner) {
    const uint32_t next = next_corner(edge), half = uint32_t(twin_.size());
    crack_.triangles.push_back({corner, from(next), from(previous_corner(edge))});
    twin_.resize(half + 3, kNone);
    from(next) = corner;
    link(half + 1, twin_[next]);
    link(half + 2, next);
    unsure_.push_back(previous_corner(edge));
    return half;
  }

  void halve(uint32_t edge) {
    const uint32_t twin = twin_[edge], corner = uint32_t(crack_.corners.size());
    const Crack::Corner a = crack_.corners[from(edge)], b = crack_.corners[from(twin)];
    crack_.corners.push_back({kNone, (a.point + b.point) / 2, mix(a.uv, b.uv, 0.5f)});
    const uint32_t half = cut_short(edge, corner), twin_half = cut_short(twin, corner);
    link(edge, twin_half);
    link(twin, half);
  }

  Crack& crack_;
  std::vector<uint32_t> twin_;                                // For each edge; kNone on the border.
  std::vector<uint32_t> unsure_;                              // Edges that may need a flip.
  std::priority_queue<std::pair<double, uint32_t>> longest_;  // Some are out of date.
};

}  // namespace

void refine(std::vector<Crack>& cracks, const Mesh& mesh, double spacing, Places& places,
            const Job& job) {
  for (const Crack& crack : cracks)
    if (is_wide(crack, spacing))
      for (const auto [a, b] : crack.border) split_border(a, b, spacing, places);
  job.for_each(cracks.size(), 16, [&](uint32_t i, int) {
    Refiner refiner(cracks[i], mesh, places);
    if (is_wide(cracks[i], spacing)) refiner.shorten_to(spacing);
  });
  for (Crack& crack : cracks)
    for (Crack::Corner& corner : crack.corners)
      if (corner.place == kNone) corner.place = places.add(corner.point);
}

}  // namespace rubble::cutting
