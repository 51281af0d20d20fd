#include "direction/orders.hpp"

#include "directory.hpp"
#include "solver/checks.hpp"
#include "sorted.hpp"

namespace rubble::direction {

template <class Act>
void Orders::by_cluster(const Act& act) {
  std::swap(breaks_, events_.breaks);
  std::swap(removals_, events_.removals);
  sort_and_unique(listed_);
  for (size_t i = 0; i < listed_.size();) {
    const uint32_t body = listed_[i].first;
    items_.clear();
    for (; i < listed_.size() && listed_[i].first == body; ++i) items_.push_back(listed_[i].second);
    act(body, items_);
  }
  listed_.clear();
  std::swap(breaks_, events_.breaks);
  std::swap(removals_, events_.removals);
}

Result<void> Orders::break_bonds(DestructibleId id, std::span<const uint32_t> bonds,
                                 BreakCause cause) {
  const clusters::Destructible* owner = destructibles_.all().find(id);
  if (!owner) return stale("destructible");
  if (auto valid = checks::of_indices("bond", bonds, owner->broken.size()); !valid) return valid;
  if (cause > BreakCause::Removal) return Error{"no such cause of a break"};
  for (const uint32_t bond : bonds)
    if (!owner->broken[bond])
      listed_.emplace_back(owner->pieces[owner->asset->collection.bonds()[bond].pieces[0]].body,
                           bond);
  by_cluster([&](uint32_t body, std::span<const uint32_t> own) {
    const std::span<const uint32_t> parts = destructibles_.break_bonds(body, own, cause);
    for (const uint32_t part : parts.subspan(1)) ghosts_.let_out(part);
  });
  return {};
}

Result<void> Orders::remove_pieces(DestructibleId id, std::span<const uint32_t> pieces) {
  const clusters::Destructible* owner = destructibles_.all().find(id);
  if (!owner) return stale("destructible");
  if (auto valid = checks::of_indices("piece", pieces, owner->pieces.size()); !valid) return valid;
  for (const uint32_t piece : pieces)
    if (const uint32_t body = owner->pieces[piece].body; body != dynamics::kNone)
      listed_.emplace_back(body, piece);
  by_cluster([&](uint32_t body, std::span<const uint32_t> own) {
    destructibles_.remove_pieces(body, own);
  });
  return {};
}

void Orders::report() {
  for (const BreakEvent& event : breaks_)
    if (destructibles_.all().find(event.destructible)) events_.breaks.push_back(event);
  events_.removals.assign(removals_.begin(), removals_.end());
  breaks_.clear();
  removals_.clear();
}

void Orders::shift_origin(Vec3 origin) {
  for (BreakEvent& event : breaks_) event.position -= origin;
  for (RemovalEvent& event : removals_) event.pose.position -= origin;
}

}  // namespace rubble::direction
