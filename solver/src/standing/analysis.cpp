#include "standing/analysis.hpp"

#include <algorithm>

#include "sorted.hpp"
#include "standing/cracks.hpp"

namespace rubble::standing {
namespace {

/// The stresses are looked at three times on the way: a gross overload needs no fine solution.
struct Check {
  double tolerance;  ///< The error's share of the energy.
  float overload;    ///< The load that is then beyond doubt.
};
constexpr std::array<Check, 3> kChecks{{{2e-2, 4}, {1e-3, 1.5f}, {1e-5, 1}}};
/// Supports are seated well enough once they pull with under this share of what they push.
constexpr double kMostPull = 0.005;
constexpr int kMostReseatings = 12, kMostOpenings = 6;
/// A crack that bears under this share of its old strength is not worth another solve to open.
constexpr float kIdleCrack = 1e-4f;

std::vector<uint32_t> open_cracks(const Structure& structure) {
  std::vector<uint32_t> bonds;
  for (const Structure::Link& link : structure.links)
    if (link.open) bonds.push_back(link.bond);
  sort_and_unique(bonds);
  return bonds;
}

}  // namespace

Analysis::Analysis(const clusters::Destructible& owner, uint32_t body,
                   const clusters::Cluster& cluster, const Loading& loading,
                   const Analysis* earlier)
    : structure_(owner, body, cluster, loading,
                 earlier ? open_cracks(earlier->structure_) : std::vector<uint32_t>(),
                 earlier ? earlier->structure_.origin : Vec3d(cluster.bounds.center())),
      guess_(structure_.pieces.size()) {
  if (!earlier || structure_.free) return;
  const std::span<const Screw> motions = earlier->motions();
  for (size_t old = 0; old < motions.size(); ++old) {
    const clusters::Destructible::Member member = owner.pieces[earlier->structure_.pieces[old]];
    if (member.body != body) continue;
    const uint32_t node = structure_.nodes_by_slot[member.slot];
    if (node != kNoNode && !structure_.anchored[node]) guess_[node] = motions[old];
  }
}

Work Analysis::advance(const clusters::Destructible& owner) {
  if (stage_ == Stage::Assemble) {
    if (solver_) guess_ = solver_->motions();
    solver_.emplace(structure_.grid(), structure_.loads, std::move(guess_));
    stage_ = Stage::Solve;
    check_ = 0;
    return 6 * size() + 10 * Work(structure_.supports.size());
  }
  if (!solver_->is_within(kChecks[check_].tolerance)) return solver_->advance();
  while (check_ + 1 < kChecks.size() && solver_->is_within(kChecks[check_ + 1].tolerance)) ++check_;
  if (reseat_supports()) {
    stage_ = Stage::Assemble;
    return 4 * Work(structure_.supports.size());
  }
  return judge(owner);
}

bool Analysis::reseat_supports() {
  double pushing = 0, wrong = 0;
  for (const Structure::Support& support : structure_.supports) {
    const double push = support.push(motions()[support.node]);
    if (support.lifted == (push > 0))
      wrong += std::abs(push);
    else if (!support.lifted)
      pushing += push;
  }
  if (wrong <= kMostPull * pushing || reseatings_ == kMostReseatings) return false;
  ++reseatings_;
  for (Structure::Support& support : structure_.supports)
    support.lifted = !(support.push(motions()[support.node]) > 0);
  return true;
}

Work Analysis::judge(const clusters::Destructible& owner) {
  std::vector<float> loads(structure_.links.size());
  std::vector<uint32_t> opening;
  worst_load_ = 0;
  for (uint32_t index = 0; index < loads.size(); ++index) {
    const Structure::Link& link = structure_.links[index];
    if (link.open) continue;
    const Stress stress = structure_.stress_of(link, motion_across(link, motions()));
    const breaking::Fabric::Seam& seam = structure_.fabric->seams[link.bond];
    if (!link.cracked) {
      const float load = stress.load_on(seam, owner.damage_of(link.bond));
      if (load > 0) worst_load_ = std::max(worst_load_, loads[index] = load);
    } else if (!stress.suits_crack() && stress.load_on(seam, 0) > kIdleCrack) {
      opening.push_back(index);
    }
  }

  Work work = 4 * size();
  const bool reopens = check_ > 0 && !opening.empty() && openings_ < kMostOpenings;
  if (worst_load_ >= kChecks[reopens ? 1 : check_].overload) {
    work += run_cracks(structure_, owner, motions(), loads, failures_);
    sort_and_unique(failures_);
    stage_ = Stage::Done;
  } else if (reopens) {
    ++openings_;
    stage_ = Stage::Assemble;
  } else if (++check_ == kChecks.size()) {
    stage_ = Stage::Done;
  }
  if (reopens)
    for (const uint32_t index : opening) structure_.links[index].open = true;
  return work;
}

std::vector<BondStress> Analysis::stresses() const {
  std::vector<BondStress> stresses;
  stresses.reserve(structure_.links.size());
  for (const Structure::Link& link : structure_.links)
    if (!link.cracked)
      stresses.push_back({link.bond, structure_.stress_of(link, motion_across(link, motions()))});
  std::ranges::sort(stresses, {}, &BondStress::bond);
  return stresses;
}

}  // namespace rubble::standing
