// The order of a step's jobs.
#include "dynamics/contact_solver.hpp"

namespace rubble::dynamics {
namespace {

constexpr uint32_t kBodiesPerShare = 256, kBatchesPerShare = 8, kLinkagesPerShare = 2;

}  // namespace

bool ContactSolver::is_needed(Job job, const ContactGraph& graph) const {
  switch (job) {
    case Job::PushEvenly:
    case Job::RelaxEvenly: return !graph.landings.empty();
    case Job::WarmStartRolling:
    case Job::ResistRolling: return rolling_;
    default: return true;
  }
}

void ContactSolver::plan_pass(const ContactGraph& graph, Way way, Jobs jobs) {
  const ContactGraph::Group& of_shared = graph.groups[ContactGraph::kOfSharedBodies];
  const auto each_color = [&](Job job, std::span<const Range> colors) {
    for (const Range color : colors) phases_.add({job}, color, kBatchesPerShare);
    if (!colors.empty())
      phases_.add({Job::Average}, {0, uint32_t(graph.shared.size())}, kBodiesPerShare);
  };
  const auto shared_bodies = [&](Job job) {
    if (job == Job::Prepare || job == Job::Store)
      phases_.add({job}, of_shared.batches, kBatchesPerShare);
    else if (job == Job::PushEvenly || job == Job::RelaxEvenly)
      for (int i = 0; i < kLandingPasses; ++i)
        each_color(job, of_shared.landings.of(graph.landings));
    else
      each_color(job, of_shared.colors.of(graph.colors));
  };
  const uint32_t tiers = graph.regions.depth() + 2;
  for (uint32_t i = 0; i < tiers; ++i) {
    const uint32_t tier = way == Way::Inward ? i : tiers - 1 - i;
    for (const Job job : jobs) {
      if (!is_needed(job, graph)) continue;
      if (tier == 0)
        shared_bodies(job);
      else
        phases_.add_for_each({job, true}, Regions::nodes_at(tier - 1));
    }
  }
}

// Passes go inward and outward by turns, so that a region has two in a row while it is in the
// cache.
void ContactSolver::plan(const ContactGraph& graph, uint32_t awake, int substeps) {
  const auto each_region = [&](Job job) {
    phases_.add_for_each({job, true}, Regions::nodes_at(graph.regions.depth()));
  };
  const auto each_linkage = [&](Job job) {
    phases_.add({job}, {0, uint32_t(linkages_.size())}, kLinkagesPerShare);
  };
  phases_.clear();
  each_linkage(Job::LoadJoints);
  phases_.add({Job::Load}, {0, awake}, kBodiesPerShare);
  plan_pass(graph, Way::Inward, {Job::Prepare});
  for (int substep = 0; substep < substeps; ++substep) {
    if (damping_) each_region(Job::Damp);
    each_region(Job::Accelerate);
    if (substep == 0) plan_pass(graph, Way::Outward, {Job::WarmStart, Job::WarmStartRolling});
    each_linkage(Job::BeginJoints);
    plan_pass(graph, Way::Inward, {Job::PushEvenly, Job::Push});
    each_linkage(Job::PushJoints);
    phases_.add({Job::Move}, {1, graph.first_dynamic - 1}, kBodiesPerShare);
    each_region(Job::Move);
    each_linkage(Job::MoveJoints);
    if (substep + 1 < substeps || bouncing_)
      plan_pass(graph, Way::Outward, {Job::RelaxEvenly, Job::ResistRolling, Job::Relax});
    else
      plan_pass(graph, Way::Outward,
                {Job::RelaxEvenly, Job::ResistRolling, Job::Relax, Job::Store});
    each_linkage(Job::RelaxJoints);
  }
  if (bouncing_) {
    plan_pass(graph, Way::Inward, {Job::Bounce, Job::Store});
    each_linkage(Job::RelaxJoints);
  }
  phases_.add({Job::Unload}, {0, awake}, kBodiesPerShare);
  each_linkage(Job::UnloadJoints);
}

}  // namespace rubble::dynamics
