#include "debris/sweeper.hpp"

#include <algorithm>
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

void Sweeper::observe(std::span<const uint32_t> changed) {
  const std::vector<uint32_t>& generation = dynamics_.bodies.generation;
  known_.resize(generation.size());
  for (const uint32_t body : changed) {
    if (!is_debris(body)) {
      known_[body] = 0;
      if (destructibles_.cluster_of(body)) destructibles_.set_scale(body, 1);
    } else if (std::exchange(known_[body], generation[body]) != generation[body]) {
      entries_.push_back({body, generation[body]});
    }
  }
}

void Sweeper::remove(uint32_t body) {
  pieces_ = destructibles_.cluster_of(body)->pieces;
  destructibles_.remove_pieces(body, pieces_);
}

bool Sweeper::wear(Entry& entry) {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(entry.body);
  const clusters::Destructible& owner = owner_of(entry.body);
  const Debris& rules = owner.options.debris;
  if (cluster.volume < rules.min_size * rules.min_size * rules.min_size) return true;

  // The parts of a cluster that breaks while it shrinks go on shrinking.
  const float dt = dynamics_.context.dt, scale = owner.scales[cluster.pieces[0]];
  const bool shrinks = scale < 1 || entry.age + kSlack * dt >= rules.after_break ||
                       (entry.slept > 0 && entry.slept + kSlack * dt >= rules.after_sleep);
  entry.age += dt;
  if (dynamics_.bodies.is_asleep(entry.body)) entry.slept += dt;
  if (!shrinks) return false;
  if (scale * rules.shrink_time <= dt * (1 + kSlack)) return true;
  destructibles_.set_scale(entry.body, std::min(scale - dt / rules.shrink_time, 1 - 1e-7f));
  return false;
}

float Sweeper::importance_of(uint32_t body) const {
  const clusters::Cluster& cluster = *destructibles_.cluster_of(body);
  return edge_of_cube(cluster.volume) * owner_of(body).scales[cluster.pieces[0]] *
         (dynamics_.bodies.is_asleep(body) ? kSleepingImportance : 1);
}

void Sweeper::enforce_cap() {
  ranked_.clear();
  for (uint32_t row = 0; row < entries_.size(); ++row)
    ranked_.emplace_back(importance_of(entries_[row].body), row);
  const auto kept = ranked_.end() - most_;
  std::partial_sort(ranked_.begin(), kept, ranked_.end());
  for (auto rank = ranked_.begin(); rank != kept; ++rank) remove(entries_[rank->second].body);
}

void Sweeper::run() {
  const auto forget_gone = [&] {
    std::erase_if(entries_, [&](const Entry& entry) {
      return known_[entry.body] != entry.generation ||
             dynamics_.bodies.generation[entry.body] != entry.generation;
    });
  };
  forget_gone();
  // Removing one wakes its neighbours, so all are aged first.
  doomed_.clear();
  for (Entry& entry : entries_)
    if (wear(entry)) doomed_.push_back(entry.body);
  for (const uint32_t body : doomed_) remove(body);
  if (entries_.size() - doomed_.size() <= most_) return;
  forget_gone();
  enforce_cap();
}

}  // namespace rubble::debris
