#include <rubble/fracture.hpp>

#include "repair/repair.hpp"
#include "solid/surface.hpp"

namespace rubble {

Result<MeshDiagnosis> diagnose(const Mesh& mesh) try {
  if (const auto valid = validate(mesh); !valid) return valid.error();
  cutting::Surface surface = cutting::weld(mesh);
  const cutting::EdgeFaults faults = cutting::link_edges(surface);
  const Result<cutting::Repaired> repaired = cutting::repair(mesh, {}, {});
  return MeshDiagnosis{
      .open_edges = faults.open.count,
      .non_manifold_edges = faults.non_manifold.count,
      .misoriented_edges = faults.misoriented.count,
      .components = cutting::count_components(surface),
      .repairs = repaired ? repaired->steps : std::vector{"gave up: " + repaired.error().message},
      .volume = surface.volume()};
} catch (const std::bad_alloc&) {
  return Error{"not enough memory to examine the mesh"};
}

}  // namespace rubble
