// What an artist means by an open surface shows in which of its sides can be seen.
#pragma once

#include "collection/box_tree.hpp"
#include "solid/surface.hpp"

namespace rubble::cutting {

/// The shares of the rays from each side of some triangles that get away.
struct Exposure {
  double front = 0, back = 0;
};

/// Casts rays at the triangles that a surface has now, which must keep their places.
class Sight {
 public:
  /// `looks` is about how many times it will be asked, which sets how many rays each gets.
  Sight(const Surface& surface, double diagonal, size_t looks);

  /// With the whole surface in the way.
  Exposure exposure(std::span<const uint32_t> triangles) const;
  /// With only these triangles, which must be in ascending order, in the way.
  Exposure exposure_alone(std::span<const uint32_t> triangles) const;
  /// How far behind nearly all of the triangles there is no face that looks the other way, up to
  /// `most`; m.
  double room_behind(std::span<const uint32_t> triangles, double most) const;
  /// For each triangle, which must be in ascending order, how far behind it another of them stands
  /// opposite, up to `most`; m.
  std::vector<double> widths(std::span<const uint32_t> triangles, double most) const;

 private:
  /// Calls visit(point, normal, random) at points spread by area.
  template <class Visit>
  void for_each_sample(std::span<const uint32_t> triangles, const Visit& visit) const;
  template <class Blocks>
  Exposure sample(std::span<const uint32_t> triangles, const Blocks& blocks) const;
  /// In lengths of `direction`; infinite for a miss.
  double distance_to(uint32_t triangle, Vec3d start, Vec3d direction) const;

  const Surface& surface_;
  BoxTree tree_;
  double lift_;  // How far off its triangle a ray starts; m.
  uint32_t rays_;
};

}  // namespace rubble::cutting
