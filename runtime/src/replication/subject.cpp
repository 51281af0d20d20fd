#include "replication/subject.hpp"

#include <algorithm>

namespace rubble::replication {
namespace {

/// What is slower counts as resting, though the solver may keep it awake with its island; m/s.
constexpr float kCreeping = 0.03f;

}  // namespace

Subject::Subject(const World& world, BodyOrPiece what, float min_size)
    : what_(what), min_size_(min_size) {
  if (what.body) {
    picture_.steered = {0};
    velocities_.resize(1);
    follow(world, picture_.movers.emplace_back(), 0);
    return;
  }
  const Collection collection = *world.collection(what.destructible);
  fingerprint_ = fingerprint_of(collection);
  broken_.resize(collection.bonds().size());
  velocities_.resize(collection.pieces().size());
  picture_.marks.resize(broken_.size() + velocities_.size());
  redraw(world);
  for (Mover& mover : picture_.movers) follow(world, mover, 0);
}

void Subject::follow(const World& world, Mover& mover, float dt) {
  Pose& pose = mover.pose;
  const auto take = [&](Vec3 position, const auto& state) {
    pose.frame = {position, state.rotation};
    pose.velocity = state.velocity;
    pose.spin = state.angular_velocity;
  };
  if (what_.body) {
    const BodyState state = *world.body(what_.body);
    take(state.position, state);
  } else {
    const PieceState state = *world.piece(what_.destructible, pose.piece);
    take(state.center, state);
  }

  const Vec3 velocity = Track(pose, mover.build, {}).velocity;
  const Vec3 gain = velocity - velocities_[pose.piece];
  velocities_[pose.piece] = velocity;
  if (length(gain - world.options().gravity * dt) < length(gain))
    pose.course = Course::Falling;
  else if (length(velocity) + length(pose.spin) * mover.build.radius > kCreeping)
    pose.course = Course::Gliding;
  else
    pose.course = Course::Resting;
  pose = rounded(pose);
}

bool Subject::has_changed(const World& world) const {
  return !std::ranges::equal(world.broken_bonds(what_.destructible), broken_) ||
         std::ranges::any_of(stirred_, [&](uint32_t piece) {
           const PieceState state = *world.piece(what_.destructible, piece);
           return state.anchored != bool(layout_.anchored[piece]) ||
                  state.removed != (layout_.cluster_of[piece] == Layout::kRemoved);
         });
}

Result<void> Subject::redraw(const World& world) {
  const Error restored{"has had bonds or pieces restored, which cannot be replicated"};
  const DestructibleId id = what_.destructible;
  const Collection collection = *world.collection(id);
  layout_ = Layout(world, id);
  const auto is_removed = [&](uint32_t piece) {
    return layout_.cluster_of[piece] == Layout::kRemoved;
  };

  const std::span<const uint8_t> broken = world.broken_bonds(id);
  for (uint32_t bond = 0; bond < broken.size(); ++bond) {
    if (broken[bond] == broken_[bond]) continue;
    if (broken_[bond]) return restored;
    broken_[bond] = true;
    const BreakCause cause = world.bond(id, bond)->broken_by.value_or(BreakCause::Removal);
    const bool is_implied = cause == BreakCause::Removal &&
                            std::ranges::any_of(collection.bonds()[bond].pieces, is_removed);
    if (!is_implied) picture_.marks[bond] = mark_of(cause);
  }
  for (uint32_t piece = 0; piece < layout_.anchored.size(); ++piece) {
    Mark& mark = picture_.marks[broken.size() + piece];
    if (mark == Mark::Removed && !is_removed(piece)) return restored;
    mark = layout_.anchored[piece] ? Mark::Anchored : Mark::None;
    if (is_removed(piece)) mark = Mark::Removed;
  }

  picture_.movers.clear();
  picture_.steered.clear();
  for (const Layout::Cluster& cluster : layout_.clusters) {
    const bool steered = cluster.size >= min_size_ || world.piece(id, cluster.first)->fixed;
    if (steered) picture_.steered.push_back(uint32_t(picture_.movers.size()));
    picture_.movers.push_back(
        {{cluster.first, cluster.count, steered},
         {cluster.center - collection.pieces()[cluster.first].center, cluster.radius},
         cluster.size});
  }
  ++picture_.revision;
  return {};
}

Result<void> Subject::update(const World& world, float dt) {
  const size_t pieces = what_.body ? size_t(world.body(what_.body).ok())
                                   : world.piece_transforms(what_.destructible).size();
  gone_ = pieces != velocities_.size();
  if (pieces == 0) return {};
  if (gone_) return Error{"has been cut, which cannot be replicated"};

  if (!what_.body && has_changed(world)) {
    if (auto drawn = redraw(world); !drawn) {
      gone_ = true;
      return drawn;
    }
    for (Mover& mover : picture_.movers) follow(world, mover, dt);
  } else {
    for (const uint32_t index : picture_.steered) follow(world, picture_.movers[index], dt);
    for (const uint32_t piece : stirred_) {
      if (layout_.cluster_of[piece] == Layout::kRemoved) continue;
      Mover& mover = picture_.movers[layout_.cluster_of[piece]];
      if (mover.pose.piece == piece && !mover.pose.steered) follow(world, mover, dt);
    }
  }
  stirred_.clear();
  return {};
}

}  // namespace rubble::replication
