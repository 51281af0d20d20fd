// How the joints take their turns with the contacts.
#include <utility>

#include "dynamics/contact_solver.hpp"

namespace rubble::dynamics {

using joints::Linkage;

namespace {

/// A link is held fast if, with its joints, it is this many times harder to move than the striker.
/// Then it is solved as this many times as heavy.
constexpr float kHeldFast = 10;
constexpr float kLeastBlow = 0.2f;  // m/s

}  // namespace

void ContactSolver::brace_struck_links(std::span<const Contact> contacts, const SolverData& data,
                                       Ties& ties, const Bodies& bodies) {
  if (ties.linkages.empty()) return;
  linkage_of_.resize(bodies.slot_count());
  for (Linkage& linkage : ties.linkages)
    for (const Linkage::Link& link : linkage.links()) linkage_of_[link.body] = &linkage;

  Linkage* loaded = nullptr;
  for (const Contact& contact : contacts) {
    if (contact.ghost || linkage_of_[contact.body_a] == linkage_of_[contact.body_b]) continue;
    const Pair& pair = data.pairs[contact.pair];
    const ColliderState &a = data.colliders[pair.a], &b = data.colliders[pair.b];
    const Vec3 point = b.position + b.rotation * data.patches[contact.pair].center,
               normal = a.rotation * pair.normal;
    const float speed =
        dot(bodies.velocity_at(contact.body_a, point) - bodies.velocity_at(contact.body_b, point),
            normal);
    if (speed < kLeastBlow || pair.gap > 2 * speed * data.dt) continue;
    for (const auto& [link, striker] :
         {std::pair(contact.body_a, contact.body_b), std::pair(contact.body_b, contact.body_a)}) {
      if (!linkage_of_[link] || !bodies.is_awake(link) || !bodies.is_dynamic(striker)) continue;
      const float wanted = bodies.inverse_mass[striker] / kHeldFast;
      if (wanted >= bodies.inverse_mass[link] * bracing_.of(link).mobility) continue;
      if (std::exchange(loaded, linkage_of_[link]) != linkage_of_[link]) {
        for (Linkage::Link& each : loaded->links()) each.mobility = 1;
        loaded->load(bodies, data.dt, data.substep);
      }
      const Vec3d push(link == contact.body_b ? normal : -normal);
      if (linkage_of_[link]->response(link, Vec3d(point), push) < wanted)
        bracing_.stiffen(link, wanted / bodies.inverse_mass[link]);
    }
  }
  for (Linkage& linkage : ties.linkages)
    for (const Linkage::Link& link : linkage.links()) linkage_of_[link.body] = nullptr;
}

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
