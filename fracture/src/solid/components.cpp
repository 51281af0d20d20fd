#include "solid/components.hpp"

namespace rubble::cutting {

Component measure(const Surface& surface, std::span<const uint32_t> triangles) {
  Component component;
  const Vec3d apex = surface.position_at(3 * triangles[0]);
  for (const uint32_t t : triangles) {
    component.volume += surface.volume_from(apex, t);
    component.area += length(surface.area_vector(t));
    component.extent.add(surface.extent_of(t));
  }
  return component;
}

Components::Components(const Surface& surface) {
  Partition partition = components_of(surface);
  triangles = partition.members();
  of_triangle = std::move(partition.set_of);
  for (uint32_t i = 0; i < triangles.size(); ++i) all.push_back(measure(surface, triangles[i]));
}

}  // namespace rubble::cutting
