#include "dynamics/regions.hpp"

#include <algorithm>
#include <bit>

namespace rubble::dynamics {
namespace {

/// A region has from this many contacts to twice as many, at about 220 bytes each.
constexpr size_t kFewestContacts = 768;
constexpr size_t kContactsPerSample = 12;

}  // namespace

void Regions::divide(const Bodies& bodies, std::span<const Contact> contacts) {
  depth_ = uint32_t(std::bit_width(contacts.size() / (2 * kFewestContacts)));
  if (depth_ == 0) return;
  sample_.clear();
  for (size_t i = 0; i < contacts.size(); i += kContactsPerSample) {
    const Contact& contact = contacts[i];  // Of its two colliders, b is the smaller.
    sample_.push_back(
        bodies.position[bodies.is_awake(contact.body_b) ? contact.body_b : contact.body_a]);
  }
  cuts_.assign(nodes_at(depth_).first, {});
  halve(1, sample_);
}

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
