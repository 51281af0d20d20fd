// What is kept of an analysis, and shared by like instances under like loads.
#pragma once

#include <map>
#include <memory>

#include "standing/grid.hpp"
#include "standing/loading.hpp"
#include "standing/stress.hpp"

namespace rubble::standing {

/// That a cluster bears a loading.
struct Verdict {
  bool fits(const clusters::Destructible& owner, const Likeness& loading) const {
    return fabric == owner.fabric && likeness.matches(loading, *owner.network);
  }
  /// Damage leaves the stresses as they are, until a bond breaks.
  bool survives_damage(const clusters::Destructible& owner, const clusters::Cluster& cluster) const;
  /// Fills in a bond's stresses and load.
  void describe(const clusters::Destructible& owner, uint32_t bond, BondState& state) const;

  std::shared_ptr<const breaking::Fabric> fabric;
  size_t piece_count;
  Likeness likeness;
  std::vector<BondStress> stresses{};  ///< By bond.
  float worst_load = 0;
};

/// Verdicts on intact clusters, for as long as some cluster holds them. A cluster is known by its
/// fabric and its first piece.
class Precedents {
 public:
  void add(uint32_t first_piece, const std::shared_ptr<const Verdict>& verdict);
  /// Null if none fits.
  std::shared_ptr<const Verdict> find(const clusters::Destructible& owner, uint32_t first_piece,
                                      const Likeness& loading) const;

  /// Comes after the verdicts' owners, whose order it keeps instead of that of its addresses.
  void transfer(auto& archive) {
    std::map<uint32_t, std::pair<uint32_t, std::vector<std::shared_ptr<const Verdict>>>> lists;
    for (const auto& [key, known] : known_) {
      std::vector<std::shared_ptr<const Verdict>> live;
      for (const auto& verdict : known)
        if (!verdict.expired()) live.push_back(verdict.lock());
      if (live.empty()) continue;
      const uint32_t number = archive.number_of(live[0].get());
      lists[number] = {key.second, std::move(live)};
    }
    archive(lists);
    if (!archive.is_loading()) return;
    for (const auto& [number, list] : lists)
      for (const auto& verdict : list.second) add(list.first, verdict);
  }

 private:
  using Key = std::pair<const breaking::Fabric*, uint32_t>;
  std::map<Key, std::vector<std::weak_ptr<const Verdict>>> known_;  // Only for looking up.
  size_t swept_size_ = 0;
};

}  // namespace rubble::standing
