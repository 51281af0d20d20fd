#include "pieces/grouping.hpp"

#include <map>
#include <queue>

namespace rubble::cutting {
namespace {

// Of its fair share of the pieces, what a part keeps however many crumbs lie around it.
constexpr double kLeastShare = 0.9;

class Grouper {
 public:
  Grouper(const Cut& cut, const Shells& shells, const GroupingRules& rules)
      : cut_(cut),
        patches_(cut),
        shells_(shells),
        rules_(rules),
        groups_(shells.all),
        sets_(shells.all.size()) {
    for (const Shell& shell : shells.all) volume_ += shell.volume;
  }

  Grouping run() && {
    const Lists by_cell = group_by(cut_.cell_sites.size(), groups_.size(),
                                   [&](uint32_t shell) { return groups_[shell].cell; });
    for (uint32_t cell = 0; cell < by_cell.size(); ++cell) place_cavities(by_cell[cell]);
    if (!rules_.labels.empty()) merge_labels();
    Grouping grouping;
    while (const uint32_t merged = merge_slivers()) grouping.merged_slivers += merged;
    if (rules_.pieces > 0) meet_count(grouping);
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
    const double mean = volume_ / double(rules_.pieces ? rules_.pieces : cut_.cell_sites.size());
    return on_surface && groups_[group].volume < rules_.sliver_share * std::min(host_volume, mean);
  }

  uint32_t label_of(uint32_t shell) const {
    const uint32_t site = cut_.cell_sites[groups_[shell].cell];
    return rules_.labels.empty() ? site : rules_.labels[site];
  }

  /// Calls visit(a, b) with the shells on the sides of each cap that would make a bond.
  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    for (uint32_t cap = 0; cap < cut_.caps.size(); ++cap)
      if (cut_.caps[cap].moments.is_wider_than(cut_.tolerance))
        visit(shells_.of_patch[patches_.of_cap(cap, 0)], shells_.of_patch[patches_.of_cap(cap, 1)]);
  }

  void merge_labels() {
    for_each_contact([&](uint32_t a, uint32_t b) {
      if (label_of(a) != label_of(b)) return;
      a = sets_.root(a);
      b = sets_.root(b);
      // A main shell is on the surface if any is.
      if (patches_.is_cap(shells_.patches[a][0])) std::swap(a, b);
      if (a != b) merge(a, b);
    });
  }

  /// The count asked for, or more if that would leave too few for the large parts.
  uint32_t pieces_due() const {
    DisjointSets parts = sets_;
    for_each_contact([&](uint32_t a, uint32_t b) { parts.join(a, b); });
    const Partition part = parts.partition();
    std::vector<double> volumes(part.count);
    for (uint32_t shell = 0; shell < groups_.size(); ++shell)
      volumes[part.set_of[shell]] += shells_.all[shell].volume;
    uint32_t due = 0;
    for (const double volume : volumes)
      due += uint32_t(std::max(1.0, kLeastShare * rules_.pieces * volume / volume_));
    return std::max(due, rules_.pieces);
  }

  /// For each shell, the volume that the pattern means pieces to have around there.
  std::vector<double> usual_volumes() const {
    std::vector<double> of_label(
        std::max(rules_.labels.size(), size_t(std::ranges::max(cut_.cell_sites)) + 1));
    for (uint32_t shell = 0; shell < groups_.size(); ++shell)
      of_label[label_of(shell)] += shells_.all[shell].volume;
    std::vector<double> usual(groups_.size());
    for_each_contact([&](uint32_t a, uint32_t b) {
      const double first = of_label[label_of(a)], second = of_label[label_of(b)];
      usual[a] = std::max({usual[a], first, second / 4});
      usual[b] = std::max({usual[b], second, first / 4});
    });
    return usual;
  }

  /// The group that shares the most area with some shells of another; kNone if none does.
  uint32_t closest_neighbour(std::span<const uint32_t> own) {
    std::map<uint32_t, double> areas;
    for (const uint32_t shell : own) {
      for (const uint32_t patch : shells_.patches[shell]) {
        if (!patches_.is_cap(patch)) continue;
        const Moments& face = patches_.cap(patch).moments;
        if (face.is_wider_than(cut_.tolerance))
          areas[sets_.root(shells_.of_patch[patches_.other_side(patch)])] += face.area;
      }
    }
    areas.erase(sets_.root(own[0]));
    if (areas.empty()) return kNone;
    return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })
        ->first;
  }

  /// While there are too many groups, the one that is smallest for its place joins a neighbour.
  void meet_count(Grouping& grouping) {
    for (uint32_t shell = 0; shell < groups_.size(); ++shell)
      grouping.found += sets_.root(shell) == shell;
    grouping.due = pieces_due();
    const uint32_t most = grouping.due + rules_.spare;
    if (grouping.found <= most) return;

    std::vector<double> usual = usual_volumes();
    std::vector<std::vector<uint32_t>> members(groups_.size());
    for (uint32_t shell = 0; shell < groups_.size(); ++shell) {
      const uint32_t group = sets_.root(shell);
      members[group].push_back(shell);
      usual[group] = std::max(usual[group], usual[shell]);
    }
    using Entry = std::pair<double, uint32_t>;
    const auto entry = [&](uint32_t group) {
      return Entry{groups_[group].volume / usual[group], group};
    };
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (uint32_t group = 0; group < groups_.size(); ++group)
      if (!members[group].empty() && usual[group] > 0) queue.push(entry(group));

    for (uint32_t count = grouping.found; count > most && !queue.empty();) {
      const auto [size, group] = queue.top();
      queue.pop();
      if (entry(group).first > size) {  // It has grown since.
        queue.push(entry(group));
      } else if (const uint32_t host = closest_neighbour(members[group]); host != kNone) {
        merge(host, group);
        members[host].insert(members[host].end(), members[group].begin(), members[group].end());
        --count;
      }
    }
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
  const GroupingRules& rules_;
  std::vector<Shell> groups_;  // A root's has the volume and area of its whole set.
  DisjointSets sets_;
  double volume_ = 0;
};

}  // namespace

Grouping group_shells(const Cut& cut, const Shells& shells, const GroupingRules& rules) {
  return Grouper(cut, shells, rules).run();
}

}  // namespace rubble::cutting
