// The points that pieces have in common. Each piece stores its own copy, rounded in its own frame.
#pragma once

#include <rubble/collection.hpp>
#include <unordered_map>

#include "collection/geometry.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

class Places {
 public:
  explicit Places(const CollectionData& data);

  uint32_t size() const { return uint32_t(points_.size()); }
  /// In the collection's frame.
  Vec3d operator[](uint32_t place) const { return points_[place]; }
  uint32_t of_vertex(uint32_t vertex) const { return of_vertex_[vertex]; }
  double tolerance() const { return tolerance_; }  ///< m
  uint32_t add(Vec3d point);

  /// The place at which every triangle with this edge must split it; kNone if there is none.
  uint32_t middle(uint32_t a, uint32_t b) const;
  void set_middle(uint32_t a, uint32_t b, uint32_t place);

  /// Calls visit(a, b, c) for each part of a triangle once its edges are split, unless two corners
  /// are at one place. A corner has a `place`; between(a, b, place, share) makes a new one.
  template <class Corner, class Between, class Visit>
  void split(const std::array<Corner, 3>& corners, const Between& between,
             const Visit& visit) const {
    for (int k = 0; k < 3; ++k)
      if (corners[k].place == corners[(k + 1) % 3].place) return;
    for (int k = 0; k < 3; ++k) {
      const Corner &a = corners[k], &b = corners[(k + 1) % 3], &c = corners[(k + 2) % 3];
      const uint32_t place = middle(a.place, b.place);
      if (place == kNone) continue;
      const Vec3d edge = points_[b.place] - points_[a.place];
      const Corner added = between(
          a, b, place, float(dot(points_[place] - points_[a.place], edge) / dot(edge, edge)));
      split(std::array{a, added, c}, between, visit);
      split(std::array{added, b, c}, between, visit);
      return;
    }
    visit(corners[0], corners[1], corners[2]);
  }

 private:
  std::vector<Vec3d> points_;
  std::vector<uint32_t> of_vertex_;
  std::unordered_map<uint64_t, uint32_t> middles_;
  double tolerance_ = 0;
};

}  // namespace rubble::cutting
