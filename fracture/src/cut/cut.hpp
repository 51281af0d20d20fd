// The one-pass cutter: it visits each triangle once and builds each cut face once.
#pragma once

#include <optional>
#include <rubble/collection.hpp>

#include "cut/grid.hpp"

namespace rubble::cutting {

/// The area of a flat or nearly flat patch, and how it is spread.
struct Moments {
  double area = 0;
  Vec3d center;
  Mat3d spread;  ///< The second moment about `center`, divided by the area.

  /// Whether it is more than a line or a point.
  bool is_wider_than(double tolerance) const {
    return trace(spread) > 0 && area > tolerance * std::max(tolerance, std::sqrt(trace(spread)));
  }
};

/// The solid's surface divided among the cells, and the cut faces between them. Each cell's
/// polygons and caps together are closed.
struct Cut {
  /// The convex part of a triangle that one cell owns.
  struct Polygon {
    uint32_t triangle, cell;
    Range corners;
  };

  /// A point on the surface: a corner's vertex, moved by shares of the way to the next corner and
  /// to the previous.
  struct Blend {
    uint32_t corner;
    float next, previous;
    bool on_edge;  ///< The corner's edge. Then it is in two triangles.
  };

  /// A connected part of a Voronoi face that is inside the solid.
  struct Cap {
    std::array<uint32_t, 2> cells;
    Vec3d normal;  ///< From the first cell into the second, as the triangles face.
    Range corners, triangles;
    Moments moments;
    /// Summed over the triangles: twice their area vectors, and six times the volume under them as
    /// seen from the centre. Points that were moved together leave a cap not quite flat.
    Vec3d doubled_area;
    double bulge = 0;
  };

  /// The solid's vertices, then one point for each blend, then Voronoi vertices.
  std::vector<Vec3d> points;
  std::vector<Blend> blends;
  uint32_t first_blend = 0;  ///< In `points`.

  std::vector<Polygon> polygons;
  std::vector<uint32_t> polygon_corners;  ///< Points.

  std::vector<Cap> caps;
  std::vector<uint32_t> cap_corners;    ///< Points.
  std::vector<Triangle> cap_triangles;  ///< Of their own cap's corners.

  std::vector<uint32_t> cell_sites;  ///< Each cell's index among the sites given.
  double tolerance = 0;              ///< Nothing thinner than this is meant to be there; m.

  /// Saddles that lie on a cell's border. A face of theirs that lies in it may leave a fin.
  std::vector<Vec3> cut_saddles;

  // What a surface that passes through itself leaves behind.
  std::optional<Vec3d> overlap;  ///< A point that is inside it twice, or inside out.
  double folded_area = 0;        ///< Of cap triangles that face backward.
  Vec3d worst_fold;

  /// Whether a triangle of points is left after points that nearly coincide were made to.
  bool is_distinct(uint32_t a, uint32_t b, uint32_t c) const {
    return points[a] != points[b] && points[b] != points[c] && points[c] != points[a];
  }
};

/// The sites are in the space to which `map` takes the solid. It may turn, and then shrink each
/// axis.
Result<Cut> cut_solid(const Solid& solid, std::span<const Vec3d> sites, const Mat3d& map,
                      const Job& job);

}  // namespace rubble::cutting
