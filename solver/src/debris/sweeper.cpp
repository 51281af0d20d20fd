#include "debris/sweeper.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace rubble::debris {
namespace {

/// What lies still is missed less than what moves.
constexpr float kSleepingImportance = 0.5f;
/// Times are sums of rounded steps, so they may fall short by this share of one.
constexpr float kSlack = 1e-3f;

}  // namespace

float Sweeper::whole_volume(uint32_t destructible) {
  const clusters::Destructible& owner = destructibles_.all()[destructible];
  volumes_.resize(std::max<size_t>(volumes_.size(), destructible + 1));
  Volume& volume = volumes_[destructible];
  if (volume.serial == owner.serial) return volume.whole;
  const std::span<const Piece> pieces = owner.asset->collection.pieces();
  double sum = 0;
  for (uint32_t piece = 0; piece < pieces.size(); ++piece)
    if (owner.origins.empty() || owner.origins[piece] == piece) sum += pieces[piece].volume;
  volume = {owner.serial, float(sum)};
  return volume.whole;
}

bool Sweeper::is_debris(uint32_t body) {
  const clusters::Cluster* cluster = destructibles_.cluster_of(body);
  if (!cluster || !cluster->loose || !dynamics_.bodies.is_dynamic(body)) return false;
  const Debris& rules = owner_of(body).options.debris;
  const bool ruled = most_ != WorldOptions{}.max_debris || rules.after_sleep < kNever ||
                     rules.after_break < kNever || rules.min_size > 0;
  // A statue that has lost its nose is still a statue.
  return ruled && edge_of_cube(cluster->volume) < rules.max_size &&
         cluster->volume <= 0.501f * whole_volume(cluster->destructible);
}

bool Sweeper::has_entry(uint32_t body) const {
  return body < entries_.size() && dynamics_.bodies.exists(body) &&
         entries_[body].generation == dynamics_.bodies.generation[body];
}

void Sweeper::look_at(uint32_t body, double time) {
  entries_[body].due = time;
  if (!(time < kNever)) return;
  agenda_.emplace_back(time, body);
  std::ranges::push_heap(agenda_, std::greater());
}

void Sweeper::observe(std::span<const uint32_t> changed) {
  for (const uint32_t body : changed) {
    entries_.resize(dynamics_.bodies.slot_count());
    Entry& entry = entries_[body];
    count_ -= entry.generation != 0;
    if (is_debris(body)) {
      if (!has_entry(body)) entry = {dynamics_.bodies.generation[body], ++last_serial_, now_};
      ++count_;
      look_at(body, now_);
    } else {
      entry = {};
      if (destructibles_.cluster_of(body)) destructibles_.set_scale(body, 1);
    }
  }
}

void Sweeper::take_due() {
  looked_at_.clear();
  while (!agenda_.empty() && agenda_.front().first <= now_ + 2 * kSlack * dynamics_.context.dt) {
    const auto [time, body] = agenda_.front();
    std::ranges::pop_heap(agenda_, std::greater());
    agenda_.pop_back();
    if (!has_entry(body) || entries_[body].due != time) continue;
    entries_[body].due = kNever;
    looked_at_.push_back(body);
  }
  std::ranges::sort(looked_at_, {}, [&](uint32_t body) { return entries_[body].serial; });
}

void Sweeper::remove(uint32_t body) {
  pieces_ = destructibles_.cluster_of(body)->pieces;
  destructibles_.remove_pieces(body, pieces_);
}

bool Sweeper::wear(uint32_t body) {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  const clusters::Destructible& owner = owner_of(body);
  const Debris& rules = owner.options.debris;
  if (cluster.volume < rules.min_size * rules.min_size * rules.min_size) return true;

  // The parts of a cluster that breaks while it shrinks go on shrinking.
  const float dt = dynamics_.context.dt, scale = owner.scales[cluster.pieces[0]];
  const double age = now_ - entries_[body].born, slept = age - entries_[body].awake;
  const double slack = kSlack * dt,
               wait = std::min(rules.after_break - age, rules.after_sleep - slept);
  const bool shrinks = scale < 1 || age + slack >= rules.after_break ||
                       (slept > slack && slept + slack >= rules.after_sleep);
  look_at(body, shrinks ? now_ : now_ + wait);
  if (!shrinks) return false;
  if (scale * rules.shrink_time <= dt * (1 + kSlack)) return true;
  destructibles_.set_scale(body, std::min(scale - dt / rules.shrink_time, 1 - 1e-7f));
  shrunk_.push_back(body);
  return false;
}

float Sweeper::importance_of(uint32_t body) const {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  return edge_of_cube(cluster.volume) * owner_of(body).scales[cluster.pieces[0]] *
         (dynamics_.bodies.is_asleep(body) ? kSleepingImportance : 1);
}

void Sweeper::enforce_cap() {
  ranked_.clear();
  for (uint32_t body = 0; body < entries_.size(); ++body)
    if (has_entry(body)) ranked_.emplace_back(importance_of(body), entries_[body].serial, body);
  if (ranked_.size() <= most_) return;
  const auto kept = ranked_.end() - most_;
  std::partial_sort(ranked_.begin(), kept, ranked_.end());
  for (auto rank = ranked_.begin(); rank != kept; ++rank) remove(std::get<2>(*rank));
}

void Sweeper::set_most(uint32_t most) {
  if (std::exchange(most_, most) == most) return;
  std::vector<uint32_t> bodies(dynamics_.bodies.slot_count());
  std::iota(bodies.begin(), bodies.end(), 0);
  observe(bodies);
}

void Sweeper::run() {
  const float dt = dynamics_.context.dt;
  shrunk_.clear();
  if (count_ > 0) {
    take_due();
    // Removing one wakes its neighbours, so all are aged first.
    std::erase_if(looked_at_, [&](uint32_t body) { return !wear(body); });
    for (const uint32_t body : dynamics_.bodies.awake)
      if (has_entry(body)) entries_[body].awake += dt;
    for (const uint32_t body : looked_at_) remove(body);
    if (count_ > most_) enforce_cap();
  }
  now_ += dt;
}

}  // namespace rubble::debris
