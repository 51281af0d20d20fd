#include "pieces/grouping.hpp"

namespace rubble::cutting {
namespace {

// A chip of the surface is a sliver below this share of both its neighbour and the mean cell.
constexpr double kSliverShare = 1e-4;

class Grouper {
 public:
  Grouper(const Cut& cut, const Shells& shells)
      : cut_(cut), patches_(cut), shells_(shells), groups_(shells.all), sets_(shells.all.size()) {
    for (const Shell& shell : shells.all) mean_volume_ += shell.volume;
    mean_volume_ /= double(cut.cell_sites.size());
  }

  Grouping run() && {
    const Lists by_cell = group_by(cut_.cell_sites.size(), groups_.size(),
                                   [&](uint32_t shell) { return groups_[shell].cell; });
    for (uint32_t cell = 0; cell < by_cell.size(); ++cell) place_cavities(by_cell[cell]);
    Grouping grouping;
    while (const uint32_t merged = merge_slivers()) grouping.merged_slivers += merged;
    number_pieces(grouping);
    return grouping;
  }

 private:
  void merge(uint32_t host, uint32_t guest) {
    groups_[host].volume += groups_[guest].volume;
    groups_[host].area += groups_[guest].area;
    sets_.absorb(host, guest);
  }

  /// A cavity that a cut opens is part of its neighbours' shells already.
  bool is_cavity(uint32_t shell) const {
    return shells_.all[shell].volume < 0 && !patches_.is_cap(shells_.patches[shell].back());
  }

  Extent extent_of(uint32_t shell) const {
    Extent extent;
    for (const uint32_t patch : shells_.patches[shell])
      for (const uint32_t point : patches_.points(patch)) extent.add(cut_.points[point]);
    return extent;
  }

  bool encloses(uint32_t shell, Vec3d point) const {
    int winding = 0;
    patches_.for_each_face(shells_.patches[shell], [&](Vec3d a, Vec3d b, Vec3d c) {
      winding += winding_about(point, a, b, c);
    });
    return winding != 0;
  }

  Vec3d point_on(uint32_t shell) const {
    const std::span<const uint32_t> ring = patches_.points(shells_.patches[shell][0]);
    return (cut_.points[ring[0]] + cut_.points[ring[1]] + cut_.points[ring[2]]) / 3;
  }

  /// Each goes to the smallest shell of the cell that encloses it; failing that, to the largest.
  void place_cavities(std::span<const uint32_t> cell) {
    if (std::none_of(cell.begin(), cell.end(), [&](uint32_t s) { return is_cavity(s); })) return;
    std::vector<std::pair<uint32_t, Extent>> hosts;
    for (const uint32_t shell : cell)
      if (groups_[shell].volume > 0) hosts.emplace_back(shell, extent_of(shell));
    if (hosts.empty()) return;
    std::stable_sort(hosts.begin(), hosts.end(), [&](const auto& a, const auto& b) {
      return groups_[a.first].volume < groups_[b.first].volume;
    });
    for (const uint32_t cavity : cell) {
      if (!is_cavity(cavity)) continue;
      const Vec3d probe = point_on(cavity);
      const auto host = std::find_if(hosts.begin(), hosts.end() - 1, [&](const auto& other) {
        return shells_.all[other.first].volume > -groups_[cavity].volume &&
               other.second.contains(probe) && encloses(other.first, probe);
      });
      merge(host->first, cavity);
    }
  }

  bool is_sliver(uint32_t group, double host_volume) const {
    if (groups_[group].volume <= cut_.tolerance * groups_[group].area) return true;
    const bool on_surface = !patches_.is_cap(shells_.patches[group][0]);
    return on_surface && groups_[group].volume < kSliverShare * std::min(host_volume, mean_volume_);
  }

  /// Merges each sliver across its largest cap, and returns how many there were.
  uint32_t merge_slivers() {
    struct Contact {
      double area = -1;
      uint32_t shell = kNone;
    };
    std::vector<Contact> contacts(groups_.size());
    for (uint32_t cap = 0; cap < cut_.caps.size(); ++cap) {
      const uint32_t a = sets_.root(shells_.of_patch[patches_.of_cap(cap, 0)]);
      const uint32_t b = sets_.root(shells_.of_patch[patches_.of_cap(cap, 1)]);
      const double area = cut_.caps[cap].moments.area;
      if (a != b && area > contacts[a].area) contacts[a] = {area, b};
      if (a != b && area > contacts[b].area) contacts[b] = {area, a};
    }
    uint32_t merged = 0;
    for (uint32_t group = 0; group < groups_.size(); ++group) {
      if (contacts[group].shell == kNone || sets_.root(group) != group) continue;
      const uint32_t host = sets_.root(contacts[group].shell);
      if (host == group || !is_sliver(group, groups_[host].volume)) continue;
      merge(host, group);
      ++merged;
    }
    return merged;
  }

  void number_pieces(Grouping& grouping) {
    std::vector<uint32_t> mains;
    for (uint32_t shell = 0; shell < groups_.size(); ++shell)
      if (sets_.root(shell) == shell) mains.push_back(shell);
    std::stable_sort(mains.begin(), mains.end(), [&](uint32_t a, uint32_t b) {
      return cut_.cell_sites[groups_[a].cell] < cut_.cell_sites[groups_[b].cell];
    });
    Partition pieces{std::vector<uint32_t>(groups_.size()), uint32_t(mains.size())};
    for (uint32_t piece = 0; piece < mains.size(); ++piece) pieces.set_of[mains[piece]] = piece;
    for (uint32_t shell = 0; shell < groups_.size(); ++shell)
      pieces.set_of[shell] = pieces.set_of[sets_.root(shell)];
    grouping.shells = pieces.members();
    grouping.of_shell = std::move(pieces.set_of);
    for (uint32_t piece = 0; piece < mains.size(); ++piece) {
      const std::span<uint32_t> own = grouping.shells[piece];
      std::iter_swap(own.begin(), std::find(own.begin(), own.end(), mains[piece]));
    }
  }

  const Cut& cut_;
  Patches patches_;
  const Shells& shells_;
  std::vector<Shell> groups_;  // A root's has the volume and area of its whole set.
  DisjointSets sets_;
  double mean_volume_ = 0;
};

}  // namespace

Grouping group_shells(const Cut& cut, const Shells& shells) { return Grouper(cut, shells).run(); }

}  // namespace rubble::cutting
