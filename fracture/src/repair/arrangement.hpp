// Divides a surface along its crossings, and finds the winding number in front of every part. This
// is a mesh arrangement (Zhou, Grinspun, Zorin and Jacobson, 2016), in general position.
#pragma once

#include "repair/crossings.hpp"

namespace rubble::cutting {

/// A stretch of the border between the parts of a triangle, with its part on the left.
struct Side {
  uint32_t from, to;  ///< Points.
  int winding;        ///< In front of that part.
};

class Arrangement {
 public:
  /// None in the rare case that ties or rounding make it disagree with itself.
  static std::optional<Arrangement> of(const Shaken& shaken, const Components& components,
                                       const Job& job);

  /// In the shaken surface's space: its vertices, then the piercings, then the meetings.
  std::vector<Vec3d> points;
  Crossings crossings;
  std::vector<Triangle> meetings;  ///< Triangles that cross each other at one point.

  bool is_crossed(uint32_t triangle) const { return !segments_of_[triangle].empty(); }
  /// In front of a triangle that is not crossed.
  int winding_at(uint32_t triangle) const { return start_winding_[3 * triangle]; }
  std::vector<Side> sides_of(uint32_t triangle) const;

 private:
  /// A meeting on a segment.
  struct Stop {
    uint32_t segment;
    double along;
    uint32_t point;
    int change;  ///< Of the winding.
    friend auto operator<=>(const Stop&, const Stop&) = default;
  };

  Arrangement(const Surface& surface, Crossings found);

  bool is_vertex(uint32_t point) const { return point < surface_->positions.size(); }
  /// Calls visit(from, to, change) for each stretch of a corner's edge, with how much the winding
  /// has changed since the corner. Returns the whole change.
  template <class Visit>
  int walk_edge(uint32_t corner, const Visit& visit) const;
  int change_around(uint32_t corner) const;
  std::pair<uint32_t, int> probe(std::span<const uint32_t> component, const BoxTree& tree) const;
  bool flood(uint32_t corner, int winding);
  void find_meetings();
  void add_meeting(const Triangle& triangles, const Triangle& segments);
  bool wind_segments();
  std::span<const Stop> stops_on(uint32_t segment) const;

  const Surface* surface_;
  Lists piercings_of_;  // For each corner that names an edge.
  Lists segments_of_;   // For each triangle: twice the segment, plus 1 if it is the second.
  std::vector<Stop> stops_;
  std::vector<int> start_winding_;    // For each corner, at the start of its edge.
  std::vector<int> segment_winding_;  // At each one's start, in front of both its triangles.
};

}  // namespace rubble::cutting
