#include "solid/fence.hpp"

#include <set>

namespace rubble::cutting {

void fence(Workpiece& work, const std::vector<uint8_t>& chosen, double radius) {
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> posts;
  const auto post = [&](uint32_t from, uint32_t toward) {
    const auto [entry, is_new] = posts.try_emplace({from, toward});
    const Vec3d start = work.positions[from], edge = work.positions[toward] - start;
    if (is_new)
      entry->second = work.add_vertex(start + edge * std::min(0.25, radius / length(edge)));
    return entry->second;
  };
  std::vector<uint32_t> ring;  // What is left of a triangle once its chosen corners are cut off.
  for (uint32_t t = 0, count = work.triangle_count(); t < count; ++t) {
    const Triangle corners = work.face(t).vertices;
    ring.clear();
    for (int k = 0; k < 3; ++k) {
      if (!chosen[corners[k]]) {
        ring.push_back(corners[k]);
        continue;
      }
      const uint32_t before = post(corners[k], corners[(k + 2) % 3]);
      const uint32_t after = post(corners[k], corners[(k + 1) % 3]);
      work.add(work.face_within(t, {before, corners[k], after}));
      ring.insert(ring.end(), {before, after});
    }
    for (size_t i = 3; i < ring.size(); ++i)
      work.add(work.face_within(t, {ring[0], ring[i - 1], ring[i]}));
    work.set(t, work.face_within(t, {ring[0], ring[1], ring[2]}));
  }
}

Mesh fenced(const Mesh& mesh, std::span<const Vec3> positions, double radius) {
  std::set<std::array<float, 3>> wanted;
  for (const Vec3 p : positions) wanted.insert({p.x, p.y, p.z});
  std::vector<uint8_t> chosen;
  chosen.reserve(mesh.positions.size());
  for (const Vec3 p : mesh.positions) chosen.push_back(wanted.contains({p.x, p.y, p.z}));
  Workpiece work(mesh);
  fence(work, chosen, radius);
  return work.to_mesh();
}

}  // namespace rubble::cutting
