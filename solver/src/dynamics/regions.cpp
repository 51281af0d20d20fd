#include "dynamics/regions.hpp"

#include <algorithm>

namespace rubble::dynamics {

void Regions::halve(uint32_t node, std::span<Vec3> points) {
  if (node >= cuts_.size() || points.empty()) return;
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  const Vec3 size = bounds.size();
  Cut& cut = cuts_[node];
  cut.axis = size.x >= std::max(size.y, size.z) ? 0 : size.z >= size.y ? 2 : 1;

  along_.clear();
  for (const Vec3 point : points) along_.push_back(point[cut.axis]);
  const auto middle = along_.begin() + ptrdiff_t(along_.size() / 2);
  std::nth_element(along_.begin(), middle, along_.end());
  cut.at = *middle;

  size_t below = 0;
  for (Vec3& point : points) {
    const bool is_below = point[cut.axis] < cut.at;
    std::swap(point, points[below]);
    below += is_below;
  }
  halve(2 * node, points.first(below));
  halve(2 * node + 1, points.subspan(below));
}

}  // namespace rubble::dynamics
