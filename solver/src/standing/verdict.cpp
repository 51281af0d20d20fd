#include "standing/verdict.hpp"

#include <algorithm>

namespace rubble::standing {
namespace {

constexpr size_t kMostForOneCluster = 8;

bool has_expired(const std::weak_ptr<const Verdict>& verdict) { return verdict.expired(); }

}  // namespace

bool Verdict::survives_damage(const clusters::Destructible& owner,
                              const clusters::Cluster& cluster) const {
  return piece_count == cluster.pieces.size() &&
         std::ranges::all_of(stresses, [&](const BondStress& row) {
           return !owner.broken[row.bond] &&
                  row.stress.load_on(fabric->seams[row.bond], owner.damage_of(row.bond)) < 1;
         });
}

void Verdict::describe(const clusters::Destructible& owner, uint32_t bond, BondState& state) const {
  const auto found = std::ranges::lower_bound(stresses, bond, {}, &BondStress::bond);
  if (found == stresses.end() || found->bond != bond) return;
  state.tension = found->stress.tension();
  state.compression = found->stress.compression();
  state.shear = found->stress.shear;
  state.load = found->stress.load_on(owner.fabric->seams[bond], owner.damage_of(bond));
}

void Precedents::add(uint32_t first_piece, const std::shared_ptr<const Verdict>& verdict) {
  auto& verdicts = known_[{verdict->fabric.get(), first_piece}];
  std::erase_if(verdicts, has_expired);
  if (verdicts.size() < kMostForOneCluster) verdicts.emplace_back(verdict);
  if (known_.size() <= 2 * swept_size_) return;
  std::erase_if(known_,
                [](const auto& entry) { return std::ranges::all_of(entry.second, has_expired); });
  swept_size_ = known_.size();
}

std::shared_ptr<const Verdict> Precedents::find(const clusters::Destructible& owner,
                                                uint32_t first_piece,
                                                const Likeness& loading) const {
  const auto entry = known_.find({owner.fabric.get(), first_piece});
  if (entry == known_.end()) return nullptr;
  for (const std::weak_ptr<const Verdict>& known : entry->second)
    if (auto verdict = known.lock(); verdict && verdict->fits(owner, loading)) return verdict;
  return nullptr;
}

}  // namespace rubble::standing
