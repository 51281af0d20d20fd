#include "replication/replica.hpp"

#include <utility>

namespace rubble::replication {

Replica::Replica(Collection collection, DestructibleOptions options)
    : collection_(std::move(collection)),
      options_(std::move(options)),
      baseline_{std::vector<PieceState>(collection_.pieces().size()),
                std::vector<BondState>(collection_.bonds().size())},
      anchorings_(collection_.pieces().size()),
      sightings_(collection_.pieces().size()) {
  // The first saves the cost of waves and loads, and the second stops fields and damage.
  options_.damage_thresholds = {kUnbreakable};
  options_.level_strengths.assign(collection_.level_count(), kUnbreakable);
  options_.debris = {.max_size = 0};  // Only the server removes pieces.
}

bool Replica::admits(const Entry& entry) const {
  const size_t bonds = collection_.bonds().size(), pieces = sightings_.size();
  if (const auto* pose = std::get_if<Pose>(&entry.content))
    return size_t(pose->piece) + pose->count <= pieces;
  const auto* marks = std::get_if<Marks>(&entry.content);
  if (!marks) return true;
  if (marks->mark >= Mark::Broken) return marks->items.back() < bonds;
  return marks->items.front() >= bonds && marks->items.back() < bonds + pieces;
}

void Replica::take_marks(const Marks& marks, bool live, uint32_t sequence) {
  const Mark mark = marks.mark;
  for (uint32_t item : marks.items) {
    if (mark < Mark::Broken) item -= uint32_t(collection_.bonds().size());
    if (mark < Mark::Removed) {
      if (sequence > anchorings_[item].sequence)
        anchorings_[item] = {mark == Mark::Anchored, sequence};
      if (!live) baseline_.pieces[item].anchored = mark == Mark::Anchored;
    } else if (live) {
      pending_[size_t(mark)].push_back(item);
    } else if (mark == Mark::Removed) {
      baseline_.pieces[item].removed = true;
    } else {
      baseline_.bonds[item].broken_by = cause_of(mark);
    }
  }
}

void Replica::take(const Entry& entry, uint32_t sequence, double time) {
  const bool live = entry.address.live;
  if (live_ && !live) return;
  live_ = live;
  has_news_ = true;
  if (const auto* marks = std::get_if<Marks>(&entry.content)) take_marks(*marks, live, sequence);
  const auto* pose = std::get_if<Pose>(&entry.content);
  if (!pose || sequence <= sightings_[pose->piece].sequence) return;
  sightings_[pose->piece] = {*pose, sequence, time, !live && !pose->steered};
  if (!live)
    baseline_.pieces[pose->piece] = {.center = pose->frame.position,
                                     .rotation = pose->frame.rotation,
                                     .velocity = pose->velocity,
                                     .angular_velocity = pose->spin,
                                     .anchored = anchorings_[pose->piece].anchored};
}

void Replica::apply_marks(World& world) {
  bool changed = layout_.cluster_of.empty();
  for (size_t mark = kMarkCount; mark-- > 0;) {
    if (pending_[mark].empty()) continue;
    if (Mark(mark) == Mark::Removed)
      world.remove_pieces(id_, pending_[mark]);
    else
      world.break_bonds(id_, pending_[mark], cause_of(Mark(mark)));
    pending_[mark].clear();
    changed = true;
  }
  if (changed) layout_ = Layout(world, id_);
}

/// A sighting may come before or after the breaks that made its cluster. One that is steered serves
/// for a cluster that is mostly the same, so that a chip does not set a wall adrift.
std::vector<Sighting*> Replica::match_sightings() {
  std::vector<Sighting*> matches(layout_.clusters.size());
  for (uint32_t piece = 0; piece < sightings_.size(); ++piece) {
    Sighting& sighting = sightings_[piece];
    const uint32_t index = layout_.cluster_of[piece];
    if (sighting.sequence == 0 || index == Layout::kRemoved) continue;
    const uint64_t here = layout_.clusters[index].count, there = sighting.pose.count;
    const bool fits = sighting.pose.steered ? 2 * here > there && 2 * there > here : here == there;
    if (fits && (!matches[index] || matches[index]->sequence < sighting.sequence))
      matches[index] = &sighting;
  }
  return matches;
}

/// What rests on the server is anchored here, since the debris under it is not the same.
void Replica::set_anchors(World& world, std::span<Sighting* const> sightings) {
  std::array<std::vector<uint32_t>, 2> lists;  // To free, and to hold.
  for (uint32_t piece = 0; piece < sightings_.size(); ++piece) {
    if (layout_.cluster_of[piece] == Layout::kRemoved) continue;
    const Sighting* sighting = sightings[layout_.cluster_of[piece]];
    const bool held =
        anchorings_[piece].anchored || (sighting == &sightings_[piece] && sighting->pose.steered &&
                                        sighting->pose.course == Course::Resting);
    if (bool(std::exchange(layout_.anchored[piece], held)) != held) lists[held].push_back(piece);
  }
  world.set_anchored(id_, lists[1], true);
  world.set_anchored(id_, lists[0], false);
}

void Replica::assign(World& world) {
  const std::vector<Sighting*> sightings = match_sightings();
  set_anchors(world, sightings);
  const Collection scaled = *world.collection(id_);
  steered_.clear();
  for (size_t index = 0; index < sightings.size(); ++index) {
    if (!sightings[index] || sightings[index]->done) continue;
    const Pose& pose = sightings[index]->pose;
    const Layout::Cluster& cluster = layout_.clusters[index];
    const bool is_loose = !pose.steered || pose.course != Course::Resting;
    if (is_loose && world.piece(id_, pose.piece)->fixed) continue;  // Its release is on the way.
    if (pose.steered) {
      steered_.emplace_back(
          pose.piece, Build{cluster.center - scaled.pieces()[pose.piece].center, cluster.radius});
      continue;
    }
    world.set_pose({id_, pose.piece}, pose.frame);
    world.set_velocity({id_, pose.piece}, pose.velocity, pose.spin);
    sightings[index]->done = true;
  }
}

Result<void> Replica::advance(World& world, const Stride& stride) {
  if (!live_) return {};
  if (!id_) {
    const Result<DestructibleId> added = world.add_destructible(collection_, options_, baseline_);
    if (!added) return added.error();
    id_ = *added;
    baseline_ = {};
  }
  if (!world.collection(id_)) return {};  // The game has removed it.
  if (std::exchange(has_news_, false)) {
    apply_marks(world);
    assign(world);
  }
  std::erase_if(steered_, [&](const std::pair<uint32_t, Build>& entry) {
    return steer(world, {id_, entry.first}, sightings_[entry.first], entry.second, stride);
  });
  return {};
}

}  // namespace rubble::replication
