// How the joints take their turns with the contacts.
#include "dynamics/contact_solver.hpp"

namespace rubble::dynamics {

using joints::Linkage;

void ContactSolver::list_linkages(const ContactGraph& graph, Ties& ties, const Bodies& bodies) {
  linkages_.clear();
  for (Linkage& linkage : ties.linkages) {
    if (!bodies.is_awake(linkage.links()[0].body)) continue;
    bool touched = false;
    for (Linkage::Link& link : linkage.links()) {
      link.mobility = bracing_.of(link.body).mobility;
      touched |= graph.has_contacts(link.body, bodies);
    }
    linkages_.push_back({&linkage, touched});
  }
}

void ContactSolver::run_joints(Job job, const ContactGraph& graph, Bodies& bodies,
                               const SolverData& data, Range linkages) {
  for (const AwakeLinkage& awake : linkages.of(linkages_)) {
    Linkage& linkage = *awake.linkage;
    // A body's shares agree after every pass over the contacts, so they can be treated as one.
    const auto with_velocities = [&](void (Linkage::*work)()) {
      for (Linkage::Link& link : linkage.links()) {
        const SolverBody& body = solver_bodies_[graph.slots_of(link.body, bodies).first];
        link.velocity = Vec3d(body.velocity);
        link.spin = Vec3d(body.angular_velocity);
      }
      (linkage.*work)();
      for (const Linkage::Link& link : linkage.links()) {
        const Range slots = graph.slots_of(link.body, bodies);
        for (uint32_t slot = slots.first; slot < slots.end(); ++slot)
          set_velocities(slot, Vec3(link.velocity), Vec3(link.spin));
      }
    };
    switch (job) {
      case Job::LoadJoints: linkage.load(bodies, data.dt, data.substep); break;
      case Job::BeginJoints:
        linkage.begin();
        // As a warm start would, this shows the contacts what the joints bear.
        if (awake.touched) with_velocities(&Linkage::push);
        break;
      case Job::PushJoints: with_velocities(&Linkage::push); break;
      case Job::MoveJoints: with_velocities(&Linkage::move); break;
      case Job::RelaxJoints: with_velocities(&Linkage::relax); break;
      default: linkage.unload(bodies);
    }
  }
}

}  // namespace rubble::dynamics
