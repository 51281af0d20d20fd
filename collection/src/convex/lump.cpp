#include "convex/lump.hpp"

#include "collection/weld.hpp"

namespace rubble::convex {
namespace {

constexpr uint32_t kNone = ~0u;

/// Sorts both lists of vertices along the line that they all lie on.
void sort_along_line(std::span<const Vec3> vertices, std::vector<uint32_t>& first,
                     std::vector<uint32_t>& second) {
  Bounds line;
  for (const auto* list : {&first, &second})
    for (const uint32_t vertex : *list) line.add(vertices[vertex]);
  const int axis = longest_axis(Vec3d(line.size()));
  for (auto* list : {&first, &second})
    std::sort(list->begin(), list->end(), [&](uint32_t a, uint32_t b) {
      return std::pair(vertices[a][axis], a) < std::pair(vertices[b][axis], b);
    });
}

}  // namespace

Lump::Lump(const SolidView& solid) {
  Welded distinct = welded(solid.positions);
  vertices_ = std::move(distinct.positions);
  face_ends_.reserve(solid.triangles.size());
  tags_.reserve(solid.triangles.size());
  edges_.reserve(3 * solid.triangles.size());
  for (const Triangle& triangle : solid.triangles) {
    const auto at = [&](int corner) {
      return distinct.numbers[triangle[corner] - solid.first_vertex];
    };
    for (int k = 0; k < 3; ++k) edges_.push_back({at(k), at((k + 1) % 3)});
    end_face(uint32_t(face_count()));
  }
}

Lump::Lump(const Polyhedron& hull) : vertices_(hull.vertices) {
  for (const Polyhedron::Face& face : hull.faces) {
    const std::span<const uint32_t> corners = face.corners.of(hull.corners);
    for (size_t i = 0; i < corners.size(); ++i)
      edges_.push_back({corners[i], corners[(i + 1) % corners.size()]});
    end_face(uint32_t(face_count()));
  }
}

void Lump::end_face(uint32_t tag) {
  if (edges_.size() == (face_ends_.empty() ? 0 : face_ends_.back())) return;
  face_ends_.push_back(uint32_t(edges_.size()));
  tags_.push_back(tag);
}

Lump Lump::clipped(const HalfSpace& space, double snap, uint32_t tag) const {
  Lump part;
  part.vertices_.reserve(vertices_.size());
  part.edges_.reserve(edges_.size());
  part.face_ends_.reserve(face_ends_.size() + 1);
  part.tags_.reserve(face_ends_.size() + 1);
  std::vector<double> heights(vertices_.size());
  for (size_t i = 0; i < heights.size(); ++i) heights[i] = space.height(Vec3d(vertices_[i]));

  std::vector<uint32_t> copies(vertices_.size(), kNone);
  const auto add_vertex = [&](Vec3 position) {
    part.vertices_.push_back(position);
    return uint32_t(part.vertices_.size() - 1);
  };
  const auto copy = [&](uint32_t vertex) {
    if (copies[vertex] == kNone) copies[vertex] = add_vertex(vertices_[vertex]);
    return copies[vertex];
  };
  // Both faces of an edge get the same bits, which keeps the part closed.
  const auto crossing = [&](uint32_t in, uint32_t out) {
    if (heights[out] <= snap) return copy(out);
    const Vec3d from(vertices_[in]), to(vertices_[out]);
    return add_vertex(Vec3(from + (to - from) * (heights[in] / (heights[in] - heights[out]))));
  };

  std::vector<Edge> cap;
  std::vector<uint32_t> exits, entries;
  for (size_t face = 0; face < face_count(); ++face) {
    exits.clear();
    entries.clear();
    for (const auto [from, to] : edges_of(face)) {
      // What lies in the plane is left out, so that no flap without thickness remains.
      const bool from_in = heights[from] < -snap, to_in = heights[to] < -snap;
      if (!from_in && !to_in) continue;
      const Edge kept{from_in ? copy(from) : crossing(to, from),
                      to_in ? copy(to) : crossing(from, to)};
      part.edges_.push_back(kept);
      if (!from_in) entries.push_back(kept[0]);
      if (!to_in) exits.push_back(kept[1]);
    }
    if (exits.size() > 1) sort_along_line(part.vertices_, exits, entries);
    for (size_t i = 0; i < std::min(exits.size(), entries.size()); ++i) {
      if (exits[i] == entries[i]) continue;
      part.edges_.push_back({exits[i], entries[i]});
      cap.push_back({entries[i], exits[i]});
    }
    part.end_face(tags_[face]);
  }
  part.edges_.insert(part.edges_.end(), cap.begin(), cap.end());
  part.end_face(tag);
  return part;
}

void Lump::add(const Lump& other) {
  const auto first_vertex = uint32_t(vertices_.size()), first_edge = uint32_t(edges_.size());
  vertices_.insert(vertices_.end(), other.vertices_.begin(), other.vertices_.end());
  for (const auto [from, to] : other.edges_)
    edges_.push_back({first_vertex + from, first_vertex + to});
  for (const uint32_t end : other.face_ends_) face_ends_.push_back(first_edge + end);
  tags_.insert(tags_.end(), other.tags_.begin(), other.tags_.end());
}

template <class Visit>
void Lump::for_each_face(const Visit& visit) const {
  uint32_t edge = 0;
  for (const uint32_t end : face_ends_) {
    const Vec3d origin(vertices_[edges_[edge++][0]]);
    Vec3d normal;
    for (; edge < end; ++edge)
      normal += cross(Vec3d(vertices_[edges_[edge][0]]) - origin,
                      Vec3d(vertices_[edges_[edge][1]]) - origin);
    visit(origin, normal);
  }
}

double Lump::volume() const {
  double sum = 0;
  for_each_face([&](Vec3d point, Vec3d normal) { sum += dot(point, normal); });
  return sum / 6;
}

std::vector<Lump::Facet> Lump::facets() const {
  std::vector<Facet> facets;
  facets.reserve(face_ends_.size());
  for_each_face([&](Vec3d point, Vec3d normal) {
    const double size = length(normal);
    if (size > 0) facets.push_back({HalfSpace::through(point, normal / size), size / 2});
  });
  return facets;
}

}  // namespace rubble::convex
