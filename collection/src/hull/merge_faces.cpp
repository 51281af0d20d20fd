// Faces are flooded from the largest triangles, whose planes are the most trustworthy, and then
// checked. Around a faulty face the tolerance is tightened and the flood is run again. That must
// end well: with no tolerance left, the faces are those of an exact convex polyhedron.
#include "hull/merge_faces.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <utility>

namespace rubble::hulls {
namespace {

/// The share of the tolerance that a triangle has left after each fault.
constexpr std::array<double, 5> kSlack{1, 0.25, 0.05, 0.005, 0};
constexpr uint8_t kExact = kSlack.size() - 1;
constexpr int kMaxRounds = 32;

double distance_to_segment(Vec3d point, Vec3d from, Vec3d to) {
  const Vec3d along = to - from, offset = point - from;
  return length(offset - along * std::clamp(dot(offset, along) / length_squared(along), 0.0, 1.0));
}

class Merger {
 public:
  Merger(const TriangleHull& hull, std::span<const Vec3> positions, double tolerance)
      : hull_(hull),
        positions_(positions),
        tolerance_(tolerance),
        triangles_(hull.triangles.size()),
        vertices_(hull.points.size()) {
    sort_by_area();
    flooded_.reserve(by_area_.size());
    faces_.reserve(by_area_.size());
    corners_.reserve(3 * by_area_.size());
  }

  /// Returns whether every face passes its checks.
  bool merge() {
    for (int round = 0; round < kMaxRounds; ++round) {
      build_faces();
      if (check_faces()) return true;
      if (!tighten()) return false;
    }
    for (TriangleState& triangle : triangles_) triangle.faults = kExact;
    build_faces();
    return check_faces();
  }

  Polyhedron polyhedron() {
    Polyhedron result;
    result.vertices.reserve(by_area_.size() / 2 + 2);
    result.corners.reserve(corners_.size());
    result.faces.reserve(faces_.size());
    for (const Edge corner : corners_) {
      uint32_t& index = vertices_[hull_.start(corner)].output;
      if (index == kNone) {
        index = uint32_t(result.vertices.size());
        result.vertices.push_back(positions_[hull_.start(corner)]);
      }
      result.corners.push_back(index);
    }
    for (const Face& face : faces_) {
      const Vec3 normal(face.normal);
      float offset = std::numeric_limits<float>::lowest();
      for (const Vec3 vertex : result.vertices) offset = std::max(offset, dot(normal, vertex));
      result.faces.push_back({normal, offset, face.corners});
    }
    return result;
  }

 private:
  struct TriangleState {
    uint32_t face = kNone;
    uint8_t faults = 0;
  };
  struct VertexState {
    uint32_t degree = 0;  ///< How many faces meet here. With fewer than three it is dropped.
    uint32_t last_face = kNone;
    uint32_t output = kNone;
  };
  struct Face {
    Vec3d normal;
    Range triangles;  ///< In `flooded_`.
    Range corners;
    Edge border = kNone;  ///< Any one edge of its outline.
    uint32_t border_count = 0;
    bool faulty = false;
  };

  uint32_t face_across(Edge edge) const { return triangles_[triangle_of(hull_.twin(edge))].face; }
  Vec3d position(Edge edge) const { return hull_.points[hull_.start(edge)]; }
  Vec3d unrounded(Edge edge) const { return Vec3d(positions_[hull_.start(edge)]); }
  bool is_corner(Edge edge) const { return vertices_[hull_.start(edge)].degree >= 3; }

  Edge next_on_outline(Edge edge, uint32_t face) const {
    for (edge = next(edge); face_across(edge) == face;) edge = next(hull_.twin(edge));
    return edge;
  }

  void sort_by_area() {
    by_area_.reserve(triangles_.size());
    for (uint32_t t = 0; t < triangles_.size(); ++t) {
      // Positive floats sort as their bits do.
      const uint64_t key = std::bit_cast<uint32_t>(float(hull_.triangles[t].inverse_length));
      if (hull_.triangles[t].alive) by_area_.push_back(key << 32 | t);
    }
    std::sort(by_area_.begin(), by_area_.end());
  }

  void build_faces() {
    flooded_.clear();
    faces_.clear();
    corners_.clear();
    for (TriangleState& triangle : triangles_) triangle.face = kNone;
    std::fill(vertices_.begin(), vertices_.end(), VertexState{});
    for (const uint64_t key : by_area_)
      if (triangles_[uint32_t(key)].face == kNone) flood(uint32_t(key));
    for (uint32_t face = 0; face < faces_.size(); ++face) trace_outline(face);
  }

  /// Whether the triangle of `edge`, which the face of `seed` has reached, belongs in that face.
  bool belongs(Edge edge, const HullTriangle& seed) const {
    const double tolerance = tolerance_ * kSlack[triangles_[triangle_of(edge)].faults];
    const Vec3d tip = position(next(next(edge)));
    if (-seed.height(tip) > tolerance) return false;
    // From round a sharp edge only a needle along that edge may join: its normal means nothing.
    return dot(hull_.triangles[triangle_of(edge)].normal, seed.normal) > 0 ||
           distance_to_segment(tip, position(edge), position(next(edge))) < tolerance;
  }

  void flood(uint32_t first) {
    const HullTriangle& seed = hull_.triangles[first];
    const auto id = uint32_t(faces_.size());
    Face face{seed.normal * seed.inverse_length, {uint32_t(flooded_.size()), 0}};
    const auto take = [&](uint32_t triangle) {
      triangles_[triangle].face = id;
      flooded_.push_back(triangle);
      ++face.triangles.count;
    };
    take(first);
    for (size_t i = face.triangles.first; i < flooded_.size(); ++i) {
      for (uint32_t side = 0; side < 3; ++side) {
        const Edge twin = hull_.twin(edge_of(flooded_[i], side));
        if (triangles_[triangle_of(twin)].face == kNone && belongs(twin, seed))
          take(triangle_of(twin));
      }
    }
    for (const uint32_t triangle : face.triangles.of(flooded_)) {
      for (uint32_t side = 0; side < 3; ++side) {
        const Edge edge = edge_of(triangle, side);
        const bool on_outline = face_across(edge) != id;
        face.border = on_outline ? edge : face.border;
        face.border_count += on_outline;
        vertices_[hull_.start(edge)].degree += on_outline;
      }
    }
    faces_.push_back(face);
  }

  /// Lists a face's corners. It is faulty unless its outline is one simple loop.
  void trace_outline(uint32_t id) {
    Face& face = faces_[id];
    face.corners.first = uint32_t(corners_.size());
    uint32_t distinct = 0;
    for (Edge edge = face.border; edge != kNone;) {
      distinct += std::exchange(vertices_[hull_.start(edge)].last_face, id) != id;
      if (is_corner(edge)) corners_.push_back(edge);
      edge = next_on_outline(edge, id);
      if (edge == face.border) break;
    }
    face.corners.count = uint32_t(corners_.size()) - face.corners.first;
    face.faulty = distinct != face.border_count || face.corners.count < 3;
  }

  /// Whether little is lost with the vertices dropped between two corners. At a sharp edge or tip,
  /// a vertex can be close to both planes and yet stand far out.
  bool loses_little(Edge from, Edge to, uint32_t face) const {
    const bool sharp = dot(faces_[face].normal, faces_[face_across(from)].normal) < 0;
    const Vec3d a = position(from), b = position(to);
    for (Edge edge = next_on_outline(from, face); edge != to; edge = next_on_outline(edge, face)) {
      const Vec3d dropped = position(edge);
      const bool between = dot(dropped - a, b - a) >= 0 && dot(dropped - b, a - b) >= 0;
      if ((sharp || !between) && distance_to_segment(dropped, a, b) > 2 * tolerance_) return false;
    }
    return true;
  }

  void check_corners(uint32_t id) {
    Face& face = faces_[id];
    const std::span<const Edge> corners = face.corners.of(corners_);
    const bool dropped_some = face.corners.count != face.border_count;
    Edge from = corners.back();
    Vec3d before = unrounded(from) - unrounded(corners[corners.size() - 2]);
    for (const Edge to : corners) {
      const Vec3d along = unrounded(to) - unrounded(from);
      if (dot(cross(before, along), face.normal) <= 0) face.faulty = true;
      Face& other = faces_[face_across(from)];
      const bool convex = dot(cross(face.normal, other.normal), along) > 0;
      if (!convex || (dropped_some && !loses_little(from, to, id)))
        face.faulty = other.faulty = true;
      before = along;
      from = to;
    }
  }

  /// Dropping vertices could join the same two corners twice.
  void check_for_repeated_edges() {
    std::vector<std::array<uint32_t, 3>> edges;
    for (uint32_t id = 0; id < faces_.size(); ++id) {
      const std::span<const Edge> corners = faces_[id].corners.of(corners_);
      for (size_t i = 0; i < corners.size(); ++i)
        edges.push_back(
            {hull_.start(corners[i]), hull_.start(corners[(i + 1) % corners.size()]), id});
    }
    std::sort(edges.begin(), edges.end());
    for (size_t i = 1; i < edges.size(); ++i)
      if (edges[i][0] == edges[i - 1][0] && edges[i][1] == edges[i - 1][1])
        faces_[edges[i][2]].faulty = faces_[edges[i - 1][2]].faulty = true;
  }

  bool check_faces() {
    bool dropped_some = false;
    for (uint32_t id = 0; id < faces_.size(); ++id) {
      if (!faces_[id].faulty) check_corners(id);
      dropped_some |= faces_[id].corners.count != faces_[id].border_count;
    }
    if (dropped_some) check_for_repeated_edges();
    return std::none_of(faces_.begin(), faces_.end(), std::mem_fn(&Face::faulty));
  }

  /// Returns whether the face had any tolerance to lose. Its seed needed none.
  bool tighten(const Face& face) {
    bool changed = false;
    for (const uint32_t triangle : face.triangles.of(flooded_).subspan(1)) {
      if (triangles_[triangle].faults == kExact) continue;
      ++triangles_[triangle].faults;
      changed = true;
    }
    return changed;
  }

  bool tighten() {
    bool changed = false;
    for (const Face& face : faces_) {
      if (!face.faulty) continue;
      if (tighten(face)) {
        changed = true;
        continue;
      }
      // This face is exact, so a neighbour is to blame.
      for (const uint32_t triangle : face.triangles.of(flooded_))
        for (uint32_t side = 0; side < 3; ++side)
          changed |= tighten(faces_[face_across(edge_of(triangle, side))]);
    }
    return changed;
  }

  const TriangleHull& hull_;
  std::span<const Vec3> positions_;
  double tolerance_;
  std::vector<TriangleState> triangles_;
  std::vector<VertexState> vertices_;
  std::vector<uint64_t> by_area_;  // Live triangles in the low 32 bits, the largest first.
  std::vector<uint32_t> flooded_;  // Live triangles, face after face.
  std::vector<Face> faces_;
  std::vector<Edge> corners_;
};

}  // namespace

Merged merge_faces(const TriangleHull& hull, std::span<const Vec3> positions, double tolerance) {
  Merger merger(hull, positions, tolerance);
  const bool convex = merger.merge();
  return {merger.polyhedron(), convex};
}

}  // namespace rubble::hulls
