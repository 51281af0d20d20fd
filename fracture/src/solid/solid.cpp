#include "solid/solid.hpp"

#include "solid/components.hpp"

namespace rubble::cutting {
namespace {

// Beyond these sizes, in m, the volumes of pieces would not fit in floats.
constexpr double kLeastSize = 1e-9, kGreatestSize = 1e9;

}  // namespace

Result<void> check_size(const Extent& extent) {
  const double size = largest(extent.size());
  if (size >= kLeastSize && size <= kGreatestSize) return {};
  return Error{"the mesh measures " + to_text(extent.size()) +
               " m, but must be from 1e-9 to 1e9 m across: rescale it"};
}

Result<void> check_closed(const EdgeFaults& faults) {
  if (faults.open.count == 0 && faults.misoriented.count == 0) return {};
  std::string text = "the mesh is not closed: it has ";
  if (faults.open.count > 0)
    text += counted(faults.open.count, "open edge") + " (at a hole or crack), such as at " +
            to_text(faults.open.example);
  if (faults.open.count > 0 && faults.misoriented.count > 0) text += ", and ";
  if (faults.misoriented.count > 0)
    text += counted(faults.misoriented.count, "misoriented edge") +
            " (between triangles wound opposite ways), such as at " +
            to_text(faults.misoriented.example);
  return Error{text};
}

Result<Solid> make_solid(const Mesh& mesh) {
  Surface surface = weld(mesh);
  if (const auto closed = check_closed(link_edges(surface)); !closed) return closed.error();
  sort_by_place(surface);
  return make_solid(std::move(surface));
}

Result<Solid> make_solid(Surface closed) {
  Solid solid{std::move(closed)};
  const Component whole =
      solid.vertex.empty() ? Component{} : measure(solid, indices_below(solid.triangle_count()));
  if (!(whole.volume > 0)) return Error{"the mesh encloses no volume"};
  solid.extent = whole.extent;
  solid.thickness = whole.volume / whole.area;
  split_fans(solid);
  solid.corner_at.resize(solid.positions.size());
  for (auto corner = uint32_t(solid.vertex.size()); corner-- > 0;)
    solid.corner_at[solid.vertex[corner]] = corner;
  return solid;
}

}  // namespace rubble::cutting
