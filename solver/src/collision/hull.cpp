#include "collision/hull.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

#include "simd.hpp"

namespace rubble::collision {
namespace {

std::vector<Hull::Edge> edges_of(const Polyhedron& polyhedron) {
  std::vector<Hull::Edge> rising, falling;
  for (size_t face = 0; face < polyhedron.faces.size(); ++face) {
    const auto corners = polyhedron.faces[face].corners.of(polyhedron.corners);
    auto tail = uint16_t(corners.back());
    for (const uint32_t corner : corners) {
      const auto head = uint16_t(corner);
      if (tail < head)
        rising.push_back({tail, head, uint16_t(face), 0});
      else
        falling.push_back({head, tail, 0, uint16_t(face)});
      tail = head;
    }
  }
  assert(rising.size() == falling.size());
  const auto by_ends = [](const Hull::Edge& a, const Hull::Edge& b) {
    return std::pair(a.tail, a.head) < std::pair(b.tail, b.head);
  };
  std::sort(rising.begin(), rising.end(), by_ends);
  std::sort(falling.begin(), falling.end(), by_ends);
  for (size_t i = 0; i < rising.size(); ++i) rising[i].right = falling[i].right;
  return rising;
}

/// Appends value(row) for each of `count` rows, and pads.
template <class T, class Value>
void append_column(std::vector<T>& to, size_t count, const Value& value) {
  for (size_t row = 0; row < padded(count); ++row) to.push_back(value(row < count ? row : 0));
}

}  // namespace

Hull::Hull(const Polyhedron& polyhedron, Vec3 origin) {
  assert(polyhedron.vertices.size() <= kMaxHullVertices);
  const std::vector<Edge> edges = edges_of(polyhedron);
  const auto& faces = polyhedron.faces;
  vertex_count_ = uint16_t(polyhedron.vertices.size());
  face_count_ = uint16_t(faces.size());
  edge_count_ = uint16_t(edges.size());
  vertex_rows_ = uint16_t(padded(vertex_count_));
  face_rows_ = uint16_t(padded(face_count_));
  edge_rows_ = uint16_t(padded(edge_count_));

  numbers_.reserve(3 * vertex_rows_ + 4 * face_rows_ + edge_rows_);
  for (int axis = 0; axis < 3; ++axis)
    append_column(numbers_, vertex_count_,
                  [&](size_t v) { return polyhedron.vertices[v][axis] - origin[axis]; });
  for (int axis = 0; axis < 3; ++axis)
    append_column(numbers_, face_count_, [&](size_t f) { return faces[f].normal[axis]; });
  append_column(numbers_, face_count_,
                [&](size_t f) { return faces[f].offset - dot(faces[f].normal, origin); });
  append_column(numbers_, edge_count_, [&](size_t e) {
    return dot(faces[edges[e].left].normal, faces[edges[e].right].normal);
  });
  link(polyhedron, edges);

  inner_radius_ = std::max(0.0f, *std::min_element(offsets(), offsets() + face_count_));
  for (uint32_t v = 0; v < vertex_count_; ++v)
    outer_radius_ = std::max(outer_radius_, length(vertices()[v]));
}

void Hull::link(const Polyhedron& polyhedron, std::span<const Edge> edges) {
  links_.reserve(2 * edge_rows_ + 6 * edge_count_ + face_count_ + vertex_count_ + 2);
  append_column(links_, edge_count_, [&](size_t e) { return edges[e].left; });
  append_column(links_, edge_count_, [&](size_t e) { return edges[e].right; });
  for (const Edge& edge : edges) links_.insert(links_.end(), {edge.tail, edge.head});

  const size_t face_starts = links_.size(), vertex_starts = face_starts + face_count_ + 1;
  links_.resize(vertex_starts + vertex_count_ + 1);
  for (uint32_t face = 0; face < face_count_; ++face) {
    links_[face_starts + face] = uint16_t(links_.size());
    for (const uint32_t corner : polyhedron.faces[face].corners.of(polyhedron.corners)) {
      links_.push_back(uint16_t(corner));
      ++links_[vertex_starts + corner];
    }
  }
  links_[face_starts + face_count_] = uint16_t(links_.size());

  // Counts become the ends of the vertices' lists, which are then filled backwards.
  links_[vertex_starts] += uint16_t(links_.size());
  links_.resize(links_.size() + 2 * edge_count_);
  uint16_t* ends = &links_[vertex_starts];
  std::partial_sum(ends, ends + vertex_count_ + 1, ends);
  for (uint16_t face = 0; face < face_count_; ++face)
    for (const uint16_t corner : corners_of(face)) links_[--ends[corner]] = face;
}

}  // namespace rubble::collision
