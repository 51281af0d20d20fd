#include "standing/standing.hpp"

#include <algorithm>
#include <utility>

#include "effects/fields.hpp"
#include "standing/pace.hpp"
#include "standing/record.hpp"

namespace rubble::standing {
namespace {

/// A cluster goes to the back of its lane after this much.
constexpr Work kLongestTurn = Work(kWorkPerSecond / 2);
constexpr size_t kMostInSmallLane = 200;  // Pieces.

constexpr double kSampleInterval = 1.0 / 30;  // s

bool is_intact(const clusters::Destructible& owner) {
  return owner.causes.empty() && owner.damage.empty();
}

}  // namespace

Standing::Standing(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles,
                   const joints::Joints& joints, effects::Fields& fields, Vec3 gravity)
    : dynamics_(dynamics),
      destructibles_(destructibles),
      joints_(joints),
      fields_(fields),
      gravity_(gravity),
      ground_(dynamics) {}

Standing::~Standing() = default;

Record* Standing::find_record(uint32_t body) const {
  Record* record = body < records_.size() ? records_[body].get() : nullptr;
  return record && record->generation == dynamics_.bodies.generation[body] ? record : nullptr;
}

void Standing::point_to_assets() {
  for (uint32_t body = 0; body < records_.size(); ++body)
    if (Record* record = find_record(body); record && record->analysis)
      record->analysis->set_asset(
          destructibles_.all()[destructibles_.cluster_of(body)->destructible].asset);
}

Record* Standing::open_record(uint32_t body) {
  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster || cluster->pieces.size() < 2 ||
      !destructibles_.all()[cluster->destructible].fabric->physical) {
    if (body < records_.size()) records_[body].reset();
    return nullptr;
  }
  if (!find_record(body)) {
    records_.resize(std::max(records_.size(), size_t(body) + 1));
    records_[body] = std::make_unique<Record>();
    records_[body]->generation = dynamics_.bodies.generation[body];
  }
  return records_[body].get();
}

void Standing::observe(std::span<const uint32_t> changed) {
  for (const uint32_t body : changed) {
    Record* record = open_record(body);
    if (!record) continue;
    record->altered = true;
    // One that has just cracked keeps its turn.
    enqueue(body, *record, record->analysis && record->turn < kLongestTurn);
  }
  follow_fields();
  time_ += dynamics_.context.dt;
  if (time_ < sample_time_ || records_.empty()) return;
  sample_time_ = time_ + 0.95 * kSampleInterval;
  sample();
}

void Standing::doubt_ground() {
  for (uint32_t body = 0; body < records_.size(); ++body)
    if (Record* record = find_record(body); record && record->grounded) {
      record->altered = true;
      enqueue(body, *record, false);
    }
}

void Standing::set_gravity(Vec3 gravity) {
  if (std::exchange(gravity_, gravity) == gravity) return;
  for (uint32_t body = 0; body < records_.size(); ++body)
    if (Record* record = find_record(body)) {
      record->altered = true;
      enqueue(body, *record, false);
    }
}

void Standing::enqueue(uint32_t body, Record& record, bool first) {
  if (std::exchange(record.queued, true)) return;
  Lane& lane = lanes_[destructibles_.cluster_of(body)->pieces.size() > kMostInSmallLane];
  if (first) return lane.push_front({body, record.generation});
  record.turn = 0;
  lane.push_back({body, record.generation});
}

void Standing::run() {
  credit_ = std::min<Work>(credit_, 0) +
            Work(kWorkPerSecond * std::min(dynamics_.context.dt, kLongestStep));
  // Small clusters come first, but leave two thirds for the large ones if those need it.
  const Work reserved = 2 * credit_ / 3;
  const auto serve_until = [&](Lane& lane, Work left) {
    while (credit_ > std::max<Work>(left, 0) && !lane.empty()) credit_ -= kLeastWork + serve(lane);
  };
  serve_until(lanes_[0], reserved);
  serve_until(lanes_[1], 0);
  serve_until(lanes_[0], 0);
}

Work Standing::serve(Lane& lane) {
  const Ticket ticket = lane.front();
  Record* record = find_record(ticket.body);
  if (!record || record->generation != ticket.generation) {
    lane.pop_front();
    return 0;
  }
  if (record->pending && record->altered && record->restarts < kMostRestarts) {
    ++record->restarts;
    record->pending.reset();
  }

  Work work = 0;
  if (!record->pending)
    work = begin(ticket.body, *record);
  else if (record->analysis->is_done())
    work = conclude(ticket.body, *record);
  else
    work = record->analysis->advance(
        destructibles_.all()[destructibles_.cluster_of(ticket.body)->destructible]);

  record->turn += work;
  if (record->pending && record->turn < kLongestTurn) return work;
  lane.pop_front();
  record->queued = false;
  if (record->pending || record->altered) enqueue(ticket.body, *record, false);
  return work;
}

void Standing::gather_loading(uint32_t body, const Record& record) {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  const clusters::Destructible& owner = destructibles_.all()[cluster.destructible];
  const Quat into = inverse(dynamics_.bodies.rotation[body]);
  std::vector<Push>& pushes = loading_.pushes;
  loading_.gravity = into * gravity_;
  loading_.anchors.clear();
  pushes = record.fields;
  if (pushes.empty()) list_field_loads(body, pushes);
  record.burden.list(pushes);
  std::erase_if(pushes, [&](const Push& push) {
    return owner.pieces[push.piece].body != body || owner.anchors[push.piece] > 0;
  });
  if (dynamics_.bodies.is_dynamic(body)) return;
  for (const uint32_t piece : cluster.pieces)
    if (owner.anchors[piece] > 0) loading_.anchors.push_back(piece);
  std::erase_if(pushes, [](const Push& push) { return push.is_support(); });
}

Work Standing::begin(uint32_t body, Record& record) {
  const dynamics::Bodies& bodies = dynamics_.bodies;
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  const clusters::Destructible& owner = destructibles_.all()[cluster.destructible];
  gather_loading(body, record);
  const bool altered = std::exchange(record.altered, false), free = bodies.is_dynamic(body);
  const std::unique_ptr<Analysis> earlier = std::move(record.analysis);
  // Loads that were kept may be out of date, so it is looked at once more.
  record.reloaded = !record.fields.empty() && watch(body);
  record.fields.clear();
  if (free && loading_.pushes.empty()) {
    record.verdict.reset();
    return 0;
  }

  const auto pieces = Work(cluster.pieces.size());
  const size_t pushes = loading_.pushes.size();
  const size_t tests = free ? 0 : ground_.list_supports(owner, body, gravity_, loading_.pushes);
  record.grounded = loading_.pushes.size() > pushes;
  const Work work = pieces + Work(tests) + 20 * Work(loading_.pushes.size());
  record.due = time_ + kLongestPause / 4;
  if (free && cluster.loose && safety_.is_surely_safe(owner, cluster, loading_)) {
    record.verdict.reset();
    record.due = time_ + kLongestPause;
    return work + 20 * pieces;
  }
  likeness_.assign(loading_, *owner.network);
  if (record.verdict && record.verdict->fits(owner, likeness_)) {
    if (!altered) return work;
    if (record.verdict->survives_damage(owner, cluster))
      return work + 2 * Work(record.verdict->stresses.size());
  }
  if (auto precedent = precedents_.find(owner, cluster.pieces[0], likeness_);
      precedent && is_intact(owner)) {
    record.verdict = std::move(precedent);
    return work;
  }

  record.pending =
      std::make_shared<Verdict>(Verdict{owner.fabric, cluster.pieces.size(), likeness_});
  record.analysis = std::make_unique<Analysis>(owner, body, cluster, loading_, earlier.get());
  return work + 10 * record.analysis->size();
}

Work Standing::conclude(uint32_t body, Record& record) {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  const clusters::Destructible& owner = destructibles_.all()[cluster.destructible];
  const std::shared_ptr<Verdict> verdict = std::move(record.pending);
  const Work size = record.analysis->size();
  record.restarts = 0;

  std::vector<uint32_t> failures;
  for (const uint32_t bond : record.analysis->failures())
    if (!owner.broken[bond] &&
        owner.pieces[owner.asset->collection.bonds()[bond].pieces[0]].body == body)
      failures.push_back(bond);
  if (!record.analysis->failures().empty()) {
    // The change comes back through observe(), and the next analysis starts from this one.
    record.altered = false;
    destructibles_.break_bonds(body, failures, BreakCause::Load);
    return 5 * size;
  }

  verdict->stresses = record.analysis->stresses();
  verdict->worst_load = record.analysis->worst_load();
  record.verdict = verdict;
  record.due = time_ + kLongestPause * (1 - verdict->worst_load);
  if (!record.altered) record.analysis.reset();
  if (!record.altered && is_intact(owner)) precedents_.add(cluster.pieces[0], verdict);
  return 15 * size;
}

void Standing::describe(DestructibleId destructible, uint32_t bond, BondState& state) const {
  const clusters::Destructible& owner = destructibles_.all()[destructible.index];
  const Record* record =
      find_record(owner.pieces[owner.asset->collection.bonds()[bond].pieces[0]].body);
  if (record && record->verdict) record->verdict->describe(owner, bond, state);
}

}  // namespace rubble::standing
