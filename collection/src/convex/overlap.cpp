// The separating axis test. Pairs of edges are pruned on the Gauss map (Gregorius, 2013).
#include "convex/overlap.hpp"

namespace rubble::convex {
namespace {

struct Edge {
  Vec3d along;
  Vec3d left, right;  ///< The normals of its faces.
};

std::vector<Edge> edges_of(const Polyhedron& hull) {
  std::vector<std::pair<uint64_t, uint32_t>> sides;  // An edge's ends, and one of its faces.
  sides.reserve(hull.corners.size());
  for (uint32_t face = 0; face < hull.faces.size(); ++face) {
    const auto corners = hull.faces[face].corners.of(hull.corners);
    uint32_t from = corners.back();
    for (const uint32_t to : corners) {
      sides.emplace_back(uint64_t(std::min(from, to)) << 32 | std::max(from, to), face);
      from = to;
    }
  }
  std::sort(sides.begin(), sides.end());
  std::vector<Edge> edges;
  edges.reserve(sides.size() / 2);
  for (size_t i = 0; i + 1 < sides.size(); i += 2) {
    const uint64_t ends = sides[i].first;
    edges.push_back({Vec3d(hull.vertices[ends >> 32]) - Vec3d(hull.vertices[uint32_t(ends)]),
                     Vec3d(hull.faces[sides[i].second].normal),
                     Vec3d(hull.faces[sides[i + 1].second].normal)});
  }
  return edges;
}

/// Whether the edge is its hull's outline, seen along `view`.
bool is_outline(const Edge& edge, Vec3d view) {
  return dot(edge.left, view) * dot(edge.right, view) <= 0;
}

}  // namespace

std::optional<Overlap> overlap_of(const Polyhedron& a, const Polyhedron& b, Vec3d shift,
                                  double allowed) {
  Overlap least{kInfinity, {}};
  const auto parts_them = [&](Vec3d axis) {
    const double depth = support(a, axis) + support(b, -axis) - dot(shift, axis);
    if (depth < least.depth) least = {depth, axis};
    return depth <= allowed;
  };
  // Faces that look at the other hull are the likeliest to part them.
  for (const bool facing : {true, false}) {
    for (const auto& [hull, sign] : {std::pair(&a, 1.0), std::pair(&b, -1.0)}) {
      for (const Polyhedron::Face& face : hull->faces) {
        const Vec3d axis = Vec3d(face.normal) * sign;
        const double toward = dot(axis, shift);
        if ((toward > 0 && 2 * toward * toward > length_squared(shift)) == facing &&
            parts_them(axis))
          return std::nullopt;
      }
    }
  }
  const std::vector<Edge> edges_of_b = edges_of(b);
  for (const Edge& first : edges_of(a)) {
    for (const Edge& second : edges_of_b) {
      if (!is_outline(first, second.along) || !is_outline(second, first.along)) continue;
      Vec3d axis = normalized(cross(first.along, second.along));
      if (dot(axis, first.left + first.right) < 0) axis = -axis;
      if (dot(axis, second.left + second.right) < 0 && parts_them(axis)) return std::nullopt;
    }
  }
  return least;
}

}  // namespace rubble::convex
