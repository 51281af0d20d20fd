#include "pieces/shells.hpp"

namespace rubble::cutting {
namespace {

/// Patches of a cell that share a point are in one shell. Points that were only moved together
/// do not count, so islands that a cut just parts stay apart.
Partition connect(const Cut& cut, const Patches& patches, const Job& job) {
  const Lists by_cell = group_by(cut.cell_sites.size(), patches.size(),
                                 [&](uint32_t patch) { return patches.cell(patch); });
  DisjointSets sets(patches.size());  // Of places in by_cell, which each cell has to itself.
  auto last_users = job.scratch<std::vector<uint32_t>>(cut.points.size(), kNone);
  job.for_each(by_cell.size(), 16, [&](uint32_t cell, int worker) {
    const uint32_t begin = by_cell.starts[cell], end = by_cell.starts[cell + 1];
    uint32_t* const users = last_users[worker].data();
    for (uint32_t place = begin; place < end; ++place) {
      uint32_t root = place;
      for (const uint32_t point : patches.points(by_cell.items[place])) {
        const uint32_t user = users[point];
        const uint32_t other = sets.root(user - begin < end - begin ? user : root);
        if (other != root) sets.join(root, other);
        users[point] = root = std::min(root, other);
      }
    }
  });
  const Partition by_place = sets.partition();
  Partition by_patch{std::vector<uint32_t>(patches.size()), by_place.count};
  for (uint32_t place = 0; place < patches.size(); ++place)
    by_patch.set_of[by_cell.items[place]] = by_place.set_of[place];
  return by_patch;
}

Shell measure(const Cut& cut, const Patches& patches, std::span<const uint32_t> own) {
  Shell shell{patches.cell(own[0])};
  const Vec3d apex = cut.points[patches.points(own[0])[0]];
  const auto polygons = size_t(
      std::ranges::partition_point(own, [&](uint32_t patch) { return !patches.is_cap(patch); }) -
      own.begin());
  for (const uint32_t patch : own.subspan(polygons)) {
    const Cut::Cap& cap = patches.cap(patch);
    const double volume = cap.bulge + dot(cap.moments.center - apex, cap.doubled_area);
    shell.volume += volume * (1 - 2.0 * patches.side(patch));
    shell.area += 2 * cap.moments.area;
  }
  patches.for_each_face(own.first(polygons), [&](Vec3d a, Vec3d b, Vec3d c) {
    const Vec3d normal = cross(b - a, c - a);
    shell.volume += dot(a - apex, normal);
    shell.area += length(normal);
  });
  shell.volume /= 6;
  shell.area /= 2;
  return shell;
}

}  // namespace

Shells find_shells(const Cut& cut, const Job& job) {
  const Patches patches(cut);
  Partition partition = connect(cut, patches, job);
  Shells shells{std::vector<Shell>(partition.count), partition.members()};
  shells.of_patch = std::move(partition.set_of);
  job.for_each(shells.all.size(), 16, [&](uint32_t shell, int) {
    shells.all[shell] = measure(cut, patches, shells.patches[shell]);
  });
  return shells;
}

}  // namespace rubble::cutting
