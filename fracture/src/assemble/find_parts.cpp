#include "assemble/find_parts.hpp"

#include "collection/box_tree.hpp"
#include "repair/stitch.hpp"
#include "solid/components.hpp"

namespace rubble::cutting {
namespace {

/// Faces that touch were rounded apart, or into each other, by less than this angle; radians.
constexpr double kBackToBack = 1e-2;

/// Triangles with the key kNone are left out, and so are keys with no triangles.
Lists triangles_by(const std::vector<uint32_t>& keys, size_t key_count) {
  const Lists all = group_by(key_count + 1, keys.size(),
                             [&](uint32_t t) { return std::min<size_t>(keys[t], key_count); });
  Lists used;
  for (uint32_t key = 0; key < key_count; ++key) {
    used.items.insert(used.items.end(), all[key].begin(), all[key].end());
    if (!all[key].empty()) used.end_list();
  }
  return used;
}

/// Whether two components are one surface, seen from its two sides. Quads that are not flat may
/// have been divided differently on each.
bool are_two_sides(const Component& a, const Component& b) {
  return a.volume * b.volume < 0 && a.extent.low == b.extent.low &&
         a.extent.high == b.extent.high &&
         std::abs(a.volume + b.volume) <= 0.02 * std::abs(a.volume) &&
         std::abs(a.area - b.area) <= 0.02 * a.area;
}

/// For each component that faces inward, the smallest solid around it, or failing that the one
/// whose back it is. For any other, itself.
std::vector<uint32_t> hosts_of(const Surface& surface, const Components& components) {
  std::vector<Extent> extents;
  extents.reserve(components.all.size());
  for (const Component& component : components.all) extents.push_back(component.extent);
  const BoxTree tree(extents);
  std::vector<uint32_t> hosts = indices_below(components.all.size());
  for (uint32_t cavity = 0; cavity < hosts.size(); ++cavity) {
    const Component& own = components.all[cavity];
    if (own.volume >= 0) continue;
    const auto [p, q, r] = surface.corners_of(components.triangles[cavity][0]);
    const Vec3d probe = (p + q + r) / 3;
    double least = Extent::kFar;
    tree.for_each_in(Extent{probe, probe}.grown(1e-9 * length(probe)), [&](uint32_t host) {
      const Component& other = components.all[host];
      if (are_two_sides(own, other)) {
        if (hosts[cavity] == cavity) hosts[cavity] = host;
        return;
      }
      if (other.volume <= -own.volume || other.volume >= least ||
          !other.extent.contains(own.extent.low) || !other.extent.contains(own.extent.high))
        return;
      int winding = 0;
      for (const uint32_t t : components.triangles[host]) {
        const auto [a, b, c] = surface.corners_of(t);
        winding += winding_about(probe, a, b, c);
      }
      if (winding == 0) return;
      least = other.volume;
      hosts[cavity] = host;
    });
  }
  return hosts;
}

/// A flat component goes with a solid that shares a vertex with it.
void attach_fins(const Surface& surface, const Components& components,
                 std::vector<uint32_t>& hosts) {
  std::vector<uint32_t> solid_at(surface.positions.size(), kNone);
  for (const bool fins : {false, true}) {
    for (uint32_t corner = 0; corner < surface.vertex.size(); ++corner) {
      const uint32_t component = components.of_triangle[corner / 3];
      if (components.all[component].flat() != fins) continue;
      uint32_t& solid = solid_at[surface.vertex[corner]];
      if (!fins) solid = hosts[component];
      if (fins && solid != kNone) hosts[component] = solid;
    }
  }
}

Lists connected_solids(const Mesh& mesh) {
  Workpiece surface(mesh);
  if (surface.vertex.empty()) return {};
  if (link_edges(surface).open.count > 0) stitch_cracks(surface);
  // Which faces at an edge belong together depends on the side that is solid.
  if (surface.volume() < 0)
    for (uint32_t t = 0; t < surface.triangle_count(); ++t) surface.flip(t);
  link_edges(surface, kBackToBack);
  const Components components(surface);
  std::vector<uint32_t> hosts = hosts_of(surface, components);
  attach_fins(surface, components, hosts);
  std::vector<uint32_t> keys(mesh.triangles.size(), kNone);
  for (uint32_t t = 0; t < surface.triangle_count(); ++t)
    keys[surface.source_triangle[t]] = hosts[components.of_triangle[t]];
  return triangles_by(keys, hosts.size());
}

}  // namespace

Lists find_parts(const Mesh& mesh) {
  const Lists named = triangles_by(mesh.triangle_parts, mesh.parts.size());
  return named.size() > 1 && named.items.size() == mesh.triangles.size() ? named
                                                                         : connected_solids(mesh);
}

}  // namespace rubble::cutting
