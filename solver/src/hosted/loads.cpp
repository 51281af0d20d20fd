#include "hosted/loads.hpp"

#include <algorithm>
#include <utility>

#include "standing/pace.hpp"

namespace rubble::hosted {

using namespace standing;

void Loads::note_change(uint32_t body) {
  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster || cluster->pieces.size() < 2) {
    if (records_.erase(body) > 0) std::erase(queue_, body);
    return;
  }
  Record& record = records_[body];
  record.altered = true;
  // A free body's loads balance its weight and its inertia, so they do not outlast a split.
  if (std::exchange(record.piece_count, cluster->pieces.size()) != cluster->pieces.size() &&
      bodies_.is_dynamic(body))
    record.pushes.clear();
}

void Loads::set(uint32_t body, std::vector<Push> pushes) {
  const auto record = records_.find(body);
  if (record == records_.end() || (pushes.empty() && record->second.pushes.empty())) return;
  record->second.pushes = std::move(pushes);
  record->second.reloaded = true;
}

Work Loads::begin(uint32_t body, Record& record) {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  const clusters::Destructible& owner = owner_of(body);
  Loading loading{inverse(bodies_.rotation[body]) * gravity_, {}, record.pushes};
  std::erase_if(loading.pushes, [&](const Push& push) {
    return owner.pieces[push.piece].body != body || owner.anchors[push.piece] > 0;
  });
  for (const uint32_t piece : cluster.pieces)
    if (owner.anchors[piece] > 0) loading.anchors.push_back(piece);

  const bool altered = std::exchange(record.altered, false);
  const std::unique_ptr<Analysis> earlier = std::move(record.analysis);
  const auto work = Work(cluster.pieces.size() + 20 * loading.pushes.size());
  record.reloaded = false;
  record.due = time_ + kLongestPause / 4;
  if (loading.anchors.empty() &&
      (loading.pushes.empty() ||
       (cluster.loose && safety_.is_surely_safe(owner, cluster, loading)))) {
    record.verdict.reset();
    return work;
  }
  Likeness likeness;
  likeness.assign(loading, *owner.network);
  if (record.verdict && record.verdict->fits(owner, likeness) &&
      (!altered || record.verdict->survives_damage(owner, cluster)))
    return work;
  record.pending = Verdict{owner.fabric, cluster.pieces.size(), std::move(likeness)};
  record.analysis = std::make_unique<Analysis>(owner, body, cluster, loading, earlier.get());
  return work + 10 * record.analysis->size();
}

Work Loads::conclude(uint32_t body, Record& record) {
  const clusters::Destructible& owner = owner_of(body);
  const Analysis& analysis = *record.analysis;
  const Work size = analysis.size();
  std::optional<Verdict> verdict = std::exchange(record.pending, std::nullopt);
  record.restarts = 0;
  if (!analysis.failures().empty()) {
    std::vector<uint32_t> failures;
    for (const uint32_t bond : analysis.failures())
      if (owner.pieces[owner.asset->collection.bonds()[bond].pieces[0]].body == body)
        failures.push_back(bond);
    // The change comes back through note_change().
    record.altered = record.reloaded = false;
    destructibles_.break_bonds(body, failures, BreakCause::Load);
    return 5 * size;
  }
  if (verdict) {
    verdict->stresses = analysis.stresses();
    verdict->worst_load = analysis.worst_load();
  }
  record.verdict = std::move(verdict);
  record.due = time_ + kLongestPause * (1 - analysis.worst_load());
  if (!record.altered) record.analysis.reset();
  return 15 * size;
}

Work Loads::serve(uint32_t body, Record& record) {
  if (record.pending && record.altered && record.restarts < kMostRestarts) {
    ++record.restarts;
    record.pending.reset();
  }
  if (!record.pending) return begin(body, record);
  if (record.analysis->is_done()) return conclude(body, record);
  return record.analysis->advance(owner_of(body));
}

void Loads::run(float dt) {
  time_ += dt;
  for (auto& [body, record] : records_)
    if ((record.altered || (record.reloaded && time_ >= record.due)) &&
        !std::exchange(record.queued, true))
      queue_.push_back(body);

  credit_ = std::min<Work>(credit_, 0) + Work(kWorkPerSecond * std::min(dt, kLongestStep));
  while (credit_ > 0 && !queue_.empty()) {
    const uint32_t body = queue_.front();
    queue_.pop_front();
    Record& record = records_[body];
    credit_ -= kLeastWork + serve(body, record);
    record.queued = record.pending.has_value();
    if (record.queued) queue_.push_back(body);
  }
}

void Loads::describe(uint32_t body, uint32_t bond, BondState& state) const {
  const auto record = records_.find(body);
  if (record == records_.end()) return;
  if (const std::optional<Verdict>& verdict = record->second.verdict)
    verdict->describe(owner_of(body), bond, state);
}

}  // namespace rubble::hosted
