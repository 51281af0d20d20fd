// The cutter's stages, in the order they run.
#pragma once

#include "cut/cut.hpp"
#include "cut/voronoi.hpp"

namespace rubble::cutting {

/// What the stages hand to each other, beside the cut itself.
struct Draft {
  /// A side of a cap, between two points: anticlockwise, seen from the face's second cell.
  struct Segment {
    uint32_t face, from, to;
  };
  /// A point where a Voronoi edge passes through the surface.
  struct Crossing {
    uint32_t edge, point;
    bool leaves;
  };

  Grid grid;
  Voronoi voronoi;
  std::vector<Vec3d> grid_points;  ///< Where each of the cut's points is on the inset surface.
  std::vector<Segment> segments;
  std::vector<Crossing> crossings;
};

/// Makes the polygons, the points and segments on the surface, and the crossings.
void divide_surface(const Solid& solid, Draft& draft, Cut& cut, const Job& job);

/// Adds the segments, and their ends, where Voronoi edges run inside the solid.
void add_inner_segments(Draft& draft, Cut& cut);

/// Moves the ends of each very short segment or side together. No vertex of the solid moves.
void collapse_short_edges(const Draft& draft, Cut& cut);

/// Chains each face's segments into loops, and fills them.
void make_caps(const Draft& draft, Cut& cut, const Job& job);

}  // namespace rubble::cutting
