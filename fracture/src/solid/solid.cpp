#include "solid/solid.hpp"

namespace rubble::cutting {
namespace {

// Beyond these sizes, in m, the volumes of pieces would not fit in floats.
constexpr double kLeastSize = 1e-9, kGreatestSize = 1e9;
// Volume over area over size, below which a component is a sheet with two sides.
constexpr double kLeastThickness = 2e-7;

struct Component {
  double volume = 0, area = 0;
  Extent extent;
  bool flipped = false;

  bool flat() const { return std::abs(volume) <= kLeastThickness * area * largest(extent.size()); }
};

Error not_closed(const EdgeFaults& faults) {
  std::string text = "the mesh is not closed: it has ";
  if (faults.open.count > 0)
    text += counted(faults.open.count, "open edge") + " (at a hole or crack), such as at " +
            to_text(faults.open.example);
  if (faults.open.count > 0 && faults.misoriented.count > 0) text += ", and ";
  if (faults.misoriented.count > 0)
    text += counted(faults.misoriented.count, "misoriented edge") +
            " (between triangles wound opposite ways), such as at " +
            to_text(faults.misoriented.example);
  return {text};
}

Component measure(const Surface& surface, std::span<const uint32_t> triangles) {
  Component component;
  const Vec3d apex = surface.position_at(3 * triangles[0]);
  for (const uint32_t t : triangles) {
    component.volume += surface.volume_from(apex, t);
    component.area += length(surface.area_vector(t));
    for (const Vec3d corner : surface.corners_of(t)) component.extent.add(corner);
  }
  return component;
}

bool encloses(const Surface& surface, std::span<const uint32_t> triangles, Vec3d point) {
  int winding = 0;
  for (const uint32_t t : triangles) {
    const auto [a, b, c] = surface.corners_of(t);
    winding += winding_about(point, a, b, c);
  }
  return winding != 0;
}

/// Marks each outermost component that faces inward, and everything inside it. One that faces
/// inward within one that faces outward is a cavity.
void mark_inside_out(const Surface& surface, const Lists& triangles,
                     std::vector<Component>& components) {
  if (std::none_of(components.begin(), components.end(), [](auto& c) { return c.volume < 0; }))
    return;
  std::vector<uint32_t> order = indices_below(components.size()), outermost;
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
    return std::abs(components[a].volume) > std::abs(components[b].volume);
  });
  for (const uint32_t index : order) {
    Component& inner = components[index];
    if (inner.flat()) continue;
    const auto [a, b, c] = surface.corners_of(triangles[index][0]);
    const Vec3d probe = (a + b + c) / 3;
    const auto outer = std::find_if(outermost.begin(), outermost.end(), [&](uint32_t other) {
      const Extent& extent = components[other].extent;
      return extent.contains(inner.extent.low) && extent.contains(inner.extent.high) &&
             encloses(surface, triangles[other], probe);
    });
    inner.flipped = outer == outermost.end() ? inner.volume < 0 : components[*outer].flipped;
    if (outer == outermost.end()) outermost.push_back(index);
  }
}

/// The surface without its flat components, and with the marked ones flipped.
Surface rebuilt(const Surface& surface, const Partition& partition,
                const std::vector<Component>& components) {
  Surface kept{.positions = surface.positions};
  for (uint32_t t = 0; t < surface.triangle_count(); ++t) {
    const Component& component = components[partition.set_of[t]];
    if (component.flat()) continue;
    for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
      kept.vertex.push_back(surface.vertex[corner]);
      kept.source_vertex.push_back(surface.source_vertex[corner]);
    }
    kept.source_triangle.push_back(surface.source_triangle[t]);
    if (component.flipped) kept.flip(kept.triangle_count() - 1);
  }
  link_edges(kept);
  return kept;
}

/// Gives each fan of triangles its own vertex, and drops the unused ones.
void split_fans(Solid& solid) {
  std::vector<Vec3d> positions;
  positions.reserve(solid.positions.size());
  std::vector<uint32_t> vertex(solid.vertex.size(), kNone);
  for (uint32_t corner = 0; corner < vertex.size(); ++corner) {
    if (vertex[corner] != kNone) continue;
    const auto fan = uint32_t(positions.size());
    positions.push_back(solid.position_at(corner));
    solid.corner_at.push_back(corner);
    solid.for_each_corner_at(fan, [&](uint32_t c) { vertex[c] = fan; });
  }
  solid.positions = std::move(positions);
  solid.vertex = std::move(vertex);
}

/// Turns the surface outward and drops its sheets. Returns the solid's thickness, or 0 if nothing
/// is left.
double keep_solids(Surface& surface, FractureReport& report) {
  // Edges are paired through the solid, so the mesh as a whole must face outward first.
  const bool inside_out = surface.volume() < 0;
  if (inside_out) {
    for (uint32_t t = 0; t < surface.triangle_count(); ++t) surface.flip(t);
    link_edges(surface);
  }
  const Partition partition = components_of(surface);
  const Lists triangles = partition.members();
  std::vector<Component> components(partition.count);
  for (uint32_t i = 0; i < partition.count; ++i) components[i] = measure(surface, triangles[i]);
  mark_inside_out(surface, triangles, components);

  double volume = 0, area = 0;
  uint32_t sheets = 0, turned = 0;
  bool changed = false;
  for (const Component& component : components) {
    changed |= component.flat() || component.flipped;
    sheets += component.flat();
    if (component.flat()) continue;
    turned += component.flipped != inside_out;
    volume += component.flipped ? -component.volume : component.volume;
    area += component.area;
  }
  if (changed) surface = rebuilt(surface, partition, components);
  if (turned > 0) report.repairs.push_back("flipped " + counted(turned, "inside-out component"));
  if (sheets > 0) report.repairs.push_back("left out " + counted(sheets, "flat component"));
  return volume > 0 ? volume / area : 0;
}

}  // namespace

Result<Solid> make_solid(const Mesh& mesh, FractureReport& report) {
  if (mesh.triangles.empty()) return Error{"the mesh is empty: it has no triangles"};
  Solid solid{weld(mesh)};
  const EdgeFaults faults = link_edges(solid);
  if (faults.open.count > 0 || faults.misoriented.count > 0) return not_closed(faults);
  solid.thickness = keep_solids(solid, report);
  if (solid.thickness == 0) return Error{"the mesh encloses no volume: it is flat"};
  split_fans(solid);
  for (const Vec3d position : solid.positions) solid.extent.add(position);
  const double size = largest(solid.extent.size());
  if (size < kLeastSize || size > kGreatestSize)
    return Error{"the mesh measures " + to_text(solid.extent.size()) +
                 " m, but must be from 1e-9 to 1e9 m across: rescale it"};
  return solid;
}

}  // namespace rubble::cutting
