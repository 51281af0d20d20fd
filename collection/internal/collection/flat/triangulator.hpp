#pragma once

#include <rubble/collection.hpp>

#include "collection/flat/ear_clipper.hpp"
#include "collection/lists.hpp"

namespace rubble::cutting {

/// Fills loops in a plane: anticlockwise ones are outlines, and clockwise ones their holes. It
/// never drops a side or adds a point, whatever the loops are like.
class Triangulator {
 public:
  /// `tolerance` is the height below which a triangle is best avoided.
  explicit Triangulator(double tolerance) : ears_(tolerance) {}

  /// Returns the connected regions, each an outline and then its holes. All that the arguments
  /// point to must last until the regions are filled.
  const Lists& find_regions(std::span<const PlanePoint> points, std::span<const Range> loops);

  /// Appends a region's triangles. They number its points from 0, loop after loop.
  /// If `pinched`, it allows for loops that touch, which takes longer.
  void fill(std::span<const uint32_t> region, bool pinched, std::vector<Triangle>& triangles);

 private:
  struct Measure {
    double area = 0;
    PlanePoint low, high;
  };

  Measure measure(Range loop) const;
  bool contains(uint32_t loop, PlanePoint point) const;
  uint32_t outline_around(uint32_t hole) const;

  uint32_t link(Range loop, std::vector<Triangle>& triangles);
  uint32_t side_to_the_right(uint32_t ring, PlanePoint from) const;
  uint32_t visible_from(uint32_t ring, PlanePoint from) const;
  void bridge(uint32_t outer, uint32_t inner);

  std::span<const PlanePoint> points_;
  std::span<const Range> loops_;
  std::vector<Measure> measures_;
  Lists regions_;
  std::vector<RingNode> nodes_;
  std::vector<uint32_t> holes_;
  EarClipper ears_;
};

}  // namespace rubble::cutting
