#include "dynamics/contact_solver.hpp"

#include <numbers>

#include "dynamics/free_motion.hpp"
#include "solver/rotation.hpp"

namespace rubble::dynamics {
namespace {

constexpr float kTurn = 2 * std::numbers::pi_v<float>;
constexpr float kSubstepsPerSecond = 240;
constexpr int kFewestSubsteps = 2, kMostSubsteps = 24;
/// A contact's natural frequency, as a share of the substep rate: beyond a quarter it rings.
constexpr float kMovingStiffness = 0.1875f, kFixedStiffness = 0.25f;
constexpr float kDampingRatio = 10;
/// Among contacts, a slower spin has no gyroscopic torque to speak of; rad/s.
constexpr float kLeastTumble = 0.9f;

Softness softness(float stiffness, float substep) {
  const float phase = kTurn * stiffness;  // Radians in a substep.
  const float damping = 2 * kDampingRatio + phase;
  return {phase / (damping * substep), phase * damping / (1 + phase * damping)};
}

int substeps_in(float dt) {
  return int(std::clamp<float>(std::ceil(dt * kSubstepsPerSecond - 0.01f), kFewestSubsteps,
                               kMostSubsteps));
}

}  // namespace

void ContactSolver::brace(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties,
                          float dt) {
  const float substep = dt / float(substeps_in(dt));
  bracing_.update(bodies, contacts, ties, kTurn * kMovingStiffness / substep, dt);
}

void ContactSolver::solve(const ContactGraph& graph, std::span<const Contact> contacts,
                          const Colliders& colliders, Pairs& pairs, Ties& ties, Bodies& bodies,
                          StepContext& context) {
  const int substeps = substeps_in(context.dt);
  const float substep = context.dt / float(substeps);
  solver_bodies_.resize(graph.slots.size());
  drives_.resize(graph.slots.size());
  velocity_changes_.resize(bodies.slot_count());
  centers_.resize(graph.slots.size() + 1);
  renew(constraints_, graph.batches.size());

  const SolverData data{.batches = graph.batches.data(),
                        .constraints = constraints_.data(),
                        .bodies = solver_bodies_.data(),
                        .centers = centers_.data(),
                        .first_dynamic = graph.first_dynamic,
                        .pairs = pairs.pairs.data(),
                        .patches = pairs.patches.data(),
                        .colliders = colliders.state.data(),
                        .bouncy = bouncing_,
                        .dt = context.dt,
                        .substep = substep,
                        .warm_scale = substep / context.last_substep,
                        .moving = softness(kMovingStiffness, substep),
                        .fixed = softness(kFixedStiffness, substep)};
  context.last_substep = substep;

  const ContactKernels& kernels = contact_kernels(context.simd);
  brace_struck_links(contacts, data, ties, bodies);
  list_linkages(graph, ties, bodies);
  plan(graph, uint32_t(bodies.awake.size()), substeps);
  const auto run = [&](Job job, Range items) {
    switch (job) {
      case Job::Load: return load(graph, bodies, substep, items);
      case Job::Prepare: return kernels.prepare(data, items);
      case Job::Accelerate: return accelerate(items);
      case Job::WarmStart: return kernels.warm_start(data, items);
      case Job::Push: return kernels.push(data, items);
      case Job::Move: return move(substep, items);
      case Job::Relax: return kernels.relax(data, items);
      case Job::PushEvenly: return kernels.push_evenly(data, items);
      case Job::RelaxEvenly: return kernels.relax_evenly(data, items);
      case Job::Average: return average(graph, items);
      case Job::Bounce: return kernels.bounce(data, items);
      case Job::Store: return kernels.store(data, items);
      case Job::Unload: return unload(graph, bodies, context.dt, items);
      case Job::Damp: return damp(graph, bodies, substep, items);
      case Job::WarmStartRolling: return kernels.warm_start_rolling(data, items);
      case Job::ResistRolling: return kernels.resist_rolling(data, items);
      case Job::LoadJoints:
      case Job::BeginJoints:
      case Job::PushJoints:
      case Job::MoveJoints:
      case Job::RelaxJoints:
      case Job::UnloadJoints: return run_joints(job, graph, bodies, data, items);
    }
  };
  phases_.run(context.executor, [&](Task task, Range items) {
    if (!task.by_group) return run(task.job, items);
    const ContactGraph::Group& group = graph.groups[items.first];
    switch (task.job) {
      case Job::Damp:
      case Job::Accelerate:
      case Job::Move: return run(task.job, group.slots);
      case Job::PushEvenly:
      case Job::RelaxEvenly:
        for (int pass = 0; pass < kLandingPasses; ++pass)
          for (const Range batches : group.landings.of(graph.landings)) run(task.job, batches);
        return;
      default: return run(task.job, group.batches);
    }
  });
}

Vec3 ContactSolver::spent_on_bracing(uint32_t body, const Bodies& bodies) const {
  if (!bodies.is_dynamic(body) || !bodies.is_awake(body)) return {};
  return velocity_changes_[body] *
         ((1 / bracing_.of(body).mobility - 1) / bodies.inverse_mass[body]);
}

void ContactSolver::load(const ContactGraph& graph, const Bodies& bodies, float substep,
                         Range awake) {
  for (const uint32_t body : awake.of(bodies.awake)) {
    const Range slots = graph.slots_of(body, bodies);
    if (slots.count == 0) continue;
    const auto [mobility, warmth] = bracing_.of(body);
    const float shares = float(slots.count) * mobility;
    const Mat3 inertia = bodies.world_inverse_inertia(body) * shares;
    const Vec3 velocity = bodies.velocity[body], spin = bodies.angular_velocity[body];
    for (uint32_t slot = slots.first; slot < slots.end(); ++slot) {
      solver_bodies_[slot] = {velocity,    bodies.inverse_mass[body] * shares,
                              spin,        inertia.z.z,
                              {},          inertia.x.x,
                              {},          inertia.y.y,
                              inertia.x.y, inertia.x.z,
                              inertia.y.z, warmth};
      drives_[slot] = {bodies.acceleration[body] * (substep * mobility),
                       bodies.angular_acceleration[body] * (substep * mobility), velocity, spin};
      centers_[slot] = bodies.position[body];
    }
  }
}

void ContactSolver::damp(const ContactGraph& graph, const Bodies& bodies, float substep,
                         Range slots) {
  for (uint32_t slot = slots.first; slot < slots.end(); ++slot) {
    const Damping damping = bodies.traits[graph.slots[slot]].damping;
    if (damping == Damping{}) continue;
    const SolverBody& body = solver_bodies_[slot];
    set_velocities(slot, body.velocity * decay(damping.linear * substep),
                   body.angular_velocity * decay(damping.angular * substep));
  }
}

void ContactSolver::set_velocities(uint32_t slot, Vec3 velocity, Vec3 spin) {
  SolverBody& body = solver_bodies_[slot];
  drives_[slot].free += velocity - body.velocity;
  drives_[slot].angular_free += spin - body.angular_velocity;
  body.velocity = velocity;
  body.angular_velocity = spin;
}

void ContactSolver::accelerate(Range slots) {
  // Whatever contacts did to a body in the last substep is exactly what warm-starting them would do
  // in this one, so that takes no pass over the contacts.
  for (uint32_t slot = slots.first; slot < slots.end(); ++slot) {
    SolverBody& body = solver_bodies_[slot];
    Drive& drive = drives_[slot];
    const Vec3 push = body.velocity - drive.free,
               angular_push = body.angular_velocity - drive.angular_free;
    drive.free = body.velocity + drive.kick;
    drive.angular_free = body.angular_velocity + drive.angular_kick;
    body.velocity = drive.free + push;
    body.angular_velocity = drive.angular_free + angular_push;
  }
}

void ContactSolver::move(float substep, Range slots) {
  for (SolverBody& body : std::span(solver_bodies_).subspan(slots.first, slots.count)) {
    body.shift += body.velocity * substep;
    body.turn += body.angular_velocity * substep;
  }
}

void ContactSolver::average(const ContactGraph& graph, Range shared) {
  for (const Range slots : shared.of(graph.shared)) {
    const auto shares = std::span(solver_bodies_).subspan(slots.first, slots.count);
    Vec3d velocity, spin;
    for (const SolverBody& share : shares) {
      velocity += Vec3d(share.velocity);
      spin += Vec3d(share.angular_velocity);
    }
    for (SolverBody& share : shares) {
      share.velocity = Vec3(velocity / slots.count);
      share.angular_velocity = Vec3(spin / slots.count);
    }
  }
}

void ContactSolver::unload(const ContactGraph& graph, Bodies& bodies, float dt, Range awake) {
  for (const uint32_t body : awake.of(bodies.awake)) {
    const uint32_t slot = graph.slots_of(body, bodies).first;
    if (slot == 0) {
      fly(body, damping_ && bodies.is_dynamic(body) ? bodies.traits[body].damping : Damping{}, dt,
          bodies);
      continue;
    }
    const SolverBody& solved = solver_bodies_[slot];
    velocity_changes_[body] = solved.velocity - bodies.velocity[body];
    bodies.velocity[body] = solved.velocity;
    bodies.angular_velocity[body] = solved.angular_velocity;
    bodies.advance(body, solved.shift);
    const Quat start = bodies.rotation[body];
    const Vec3 spin = solved.turn / dt;
    if (length_squared(spin) < kLeastTumble * kLeastTumble || slot < graph.first_dynamic ||
        graph.is_jointed(body, bodies)) {
      bodies.rotation[body] = normalized(rotation_by(solved.turn) * start);
      continue;
    }
    // Contacts keep the shape that they began with, so they would fight a gyroscopic torque that
    // only carries the spin along with the body. It is added here, as a tumble at the mean spin.
    const Spinning end = tumble({start, spin}, bodies.inverse_inertia[body], dt);
    bodies.rotation[body] = end.rotation;
    bodies.angular_velocity[body] = end.spin + (solved.angular_velocity - spin);
  }
}

}  // namespace rubble::dynamics
