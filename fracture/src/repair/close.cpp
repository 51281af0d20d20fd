#include "repair/close.hpp"

#include <optional>

#include "repair/holes.hpp"
#include "repair/orient.hpp"
#include "repair/sight.hpp"
#include "repair/wall.hpp"
#include "solid/components.hpp"

namespace rubble::cutting {
namespace {

/// A surface is a sheet if its back is seen at least this much, beside its front. The figure is 1
/// for a flat one, 0.5 for a hemisphere and 0.2 for a cube with a face missing.
constexpr double kSheetExposure = 0.4;
/// The same, once the user has asked for walls.
constexpr double kShellExposure = 0.01;
/// A sheet's wall, as a share of its own diagonal, and at least as a share of the mesh's.
constexpr double kWall = 0.005, kLeastWall = 5e-4;
/// In a neck or a tube, a wall stops short of the middle, past which it would turn inside out.
constexpr double kMostOfAWidth = 0.49;
/// Narrower than this share of the diagonal, a surface is a line.
constexpr double kLeastWidth = 1e-6;

bool is_open(const Surface& surface, std::span<const uint32_t> triangles) {
  return std::any_of(triangles.begin(), triangles.end(), [&](uint32_t t) {
    return std::count(&surface.twin[3 * t], &surface.twin[3 * t] + 3, kNone) > 0;
  });
}

/// Keeps one side of each sheet that has two. Returns how many components had no area at all.
uint32_t remove_flat_sides(Workpiece& work) {
  const Components whole(work);
  std::vector<uint8_t> two_sided(whole.all.size()), unwanted(work.triangle_count());
  uint32_t lines = 0;
  for (uint32_t i = 0; i < whole.all.size(); ++i) {
    const Component& component = whole.all[i];
    if (component.area <= kLeastWidth * work.diagonal() * length(component.extent.size())) {
      for (const uint32_t t : whole.triangles[i]) unwanted[t] = 1;
      ++lines;
    } else {
      two_sided[i] = component.flat() && !is_open(work, whole.triangles[i]);
    }
  }

  for (uint32_t corner = 0; corner < work.twin.size(); ++corner) {
    if (!two_sided[whole.of_triangle[corner / 3]]) continue;
    const double cosine = dot(normalized(work.area_vector(corner / 3)),
                              normalized(work.area_vector(work.twin[corner] / 3)));
    if (cosine < -0.9999) work.twin[corner] = kNone;
  }
  const Components sides(work);
  for (uint32_t i = 0; i < whole.all.size(); ++i) {
    const std::span<const uint32_t> triangles = whole.triangles[i];
    if (!two_sided[i]) continue;
    uint32_t largest = sides.of_triangle[triangles[0]];
    for (const uint32_t t : triangles)
      if (sides.all[sides.of_triangle[t]].area > 1.001 * sides.all[largest].area)
        largest = sides.of_triangle[t];
    for (const uint32_t t : triangles) unwanted[t] = sides.of_triangle[t] != largest;
  }
  work.remove(unwanted);
  return lines;
}

class Closer {
 public:
  Closer(Workpiece& work, double thickness)
      : work_(work), thickness_(thickness), components_(work), fans_(fans_of(work)) {}

  void run(Closing& closing) {
    std::vector<uint32_t> open;
    for (uint32_t i = 0; i < components_.all.size(); ++i)
      if (is_open(work_, components_.triangles[i])) open.push_back(i);
    if (open.empty()) return;
    const Sight sight(work_, work_.diagonal(), open.size());
    for (const uint32_t i : open) {
      const std::span<const uint32_t> triangles = components_.triangles[i];
      const double wall = wall_for(i, sight);
      if (!is_sheet(triangles, sight) && cap(i, wall, closing)) continue;
      std::vector<double> walls = sight.widths(triangles, wall / kMostOfAWidth);
      for (double& own : walls) own = std::max(own * kMostOfAWidth, std::min(wall, least_wall()));
      build_wall(work_, triangles, fans_, walls);
      ++closing.sheets;
      closing.thinnest = std::min(closing.thinnest, wall);
      closing.thickest = std::max(closing.thickest, wall);
    }
  }

 private:
  /// A wall must not break through a face behind it, but those of two sheets back to back should
  /// meet.
  double wall_for(uint32_t index, const Sight& sight) const {
    if (thickness_ > 0) return thickness_;
    const double wanted = kWall * length(components_.all[index].extent.size());
    const double room = sight.room_behind(components_.triangles[index], 2 * wanted);
    return std::max(room < 2 * wanted ? 0.6 * room : wanted, least_wall());
  }

  double least_wall() const {
    return std::max(kLeastWall * work_.diagonal(), 16 * work_.rounding());
  }

  /// Props are often left open where they stand.
  bool opens_only_on_the_floor(std::span<const uint32_t> triangles) const {
    const double floor = work_.extent().low.y + 1e-4 * work_.diagonal();
    for (const uint32_t t : triangles)
      for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner)
        if (work_.twin[corner] == kNone && work_.position_at(corner).y > floor) return false;
    return true;
  }

  bool is_sheet(std::span<const uint32_t> triangles, const Sight& sight) const {
    const auto has_two_sides = [&](Exposure seen) {
      return std::min(seen.back, seen.front) >=
             (thickness_ > 0 ? kShellExposure : kSheetExposure) * std::max(seen.back, seen.front);
    };
    if (thickness_ == 0 && opens_only_on_the_floor(triangles)) return false;
    return has_two_sides(sight.exposure(triangles)) &&
           has_two_sides(sight.exposure_alone(triangles));
  }

  /// Does nothing and returns false if the caps would enclose next to nothing.
  bool cap(uint32_t index, double wall, Closing& closing) {
    const std::span<const uint32_t> triangles = components_.triangles[index];
    const Caps caps = find_caps(work_, triangles, kLeastWidth * work_.diagonal());
    const Vec3d apex = work_.position_at(3 * triangles[0]);
    double volume = components_.all[index].volume, area = 0;
    for (const Triangle& corners : caps.triangles) {
      const Vec3d a = work_.position_at(corners[0]);
      const Vec3d twice =
          cross(work_.position_at(corners[1]) - a, work_.position_at(corners[2]) - a);
      volume += dot(a - apex, twice) / 6;
      area += length(twice) / 2;
    }
    const double surface = components_.all[index].area;
    if (area > kSheetExposure * surface && std::abs(volume) < 0.5 * wall * surface) return false;

    const uint32_t first = work_.triangle_count();
    for (const auto [a, b, c] : caps.triangles)
      work_.add(work_.new_face({work_.vertex[a], work_.vertex[b], work_.vertex[c]}, {a, b, c}));
    if (volume < 0) {
      for (const uint32_t t : triangles) work_.turn_over(t);
      for (uint32_t t = first; t < work_.triangle_count(); ++t) work_.turn_over(t);
    }
    closing.holes += caps.holes;
    return true;
  }

  Workpiece& work_;
  double thickness_;
  Components components_;
  Partition fans_;
};

}  // namespace

Closing close_surface(Workpiece& work, double thickness) {
  link_open_surface(work);
  Closing closing{.lines = remove_flat_sides(work)};
  link_open_surface(work);
  Closer(work, thickness).run(closing);
  return closing;
}

}  // namespace rubble::cutting
