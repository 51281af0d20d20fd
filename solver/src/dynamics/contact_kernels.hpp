// The contact solver's inner loops. Soft contacts in substeps, with a biased pass and a relaxing
// pass, and one friction constraint for each patch, are Erin Catto's ideas.
#pragma once

#include "dynamics/contact_graph.hpp"

namespace rubble::dynamics {

/// Five quads. The inverse inertia, in the world, fills the gaps.
struct alignas(16) SolverBody {
  Vec3 velocity;
  float inverse_mass = 0;
  Vec3 angular_velocity;
  float inertia_zz = 0;
  Vec3 shift;  ///< Since the start of the step.
  float inertia_xx = 0;
  Vec3 turn;  ///< Since the start of the step, as a rotation vector.
  float inertia_yy = 0;
  float inertia_xy = 0, inertia_xz = 0, inertia_yz = 0;
  float warmth = 1;  ///< See Bracing.
};

/// A batch's constraints. Every pass streams these from memory, so they hold no more than they
/// must: the points of a patch share one normal and so act through just a force and two moments.
struct alignas(64) Constraints {
  using Column = float[kMaxLanes];
  struct Point {
    Column u, v, separation, mass, impulse;
  };

  Column arm_a[3], arm_b[3];  ///< From each centre of mass to the patch's centre.
  Column normal[3], tangent[3];
  Column compliance[6];  ///< How the force and the moments move the patch: a symmetric matrix.
  Column friction, friction_mass[3], twist_mass;
  Column impulse_u, impulse_v, twist, step_impulse;
  Point points[collision::kMaxContactPoints];
  // For bouncing: how the patch moved before the step, and the speed it would gain along the
  // normal.
  Column approach[3], gain, restitution;
  Column spin_impulse;  ///< Of rolling resistance, about the normal.
};

/// A contact as a damped spring, whatever the masses.
struct Softness {
  float bias_rate;   ///< Push-out speed for each metre of overlap.
  float mass_scale;  ///< The share of a rigid contact's impulse that it gives.
};

struct SolverData {
  const Batch* batches;
  Constraints* constraints;
  SolverBody* bodies;
  const Vec3* centers;  ///< Of mass, for each solver body, with one float to spare at the end.
  uint32_t first_dynamic;
  const Pair* pairs;
  Patch* patches;
  const ColliderState* colliders;

  bool bouncy;        ///< Whether anything has restitution.
  float dt, substep;  ///< s
  float warm_scale;   ///< This substep's length over that of the last step's.
  Softness moving;    ///< Between two bodies that can both move.
  Softness fixed;     ///< Against one that cannot.
};

/// Each runs over a range of batches, in order.
struct ContactKernels {
  using Kernel = void (*)(const SolverData& data, Range batches);
  Kernel prepare;
  Kernel warm_start;  ///< Applies the impulses of the last step.
  Kernel push;        ///< Solves with a bias that pushes overlap out.
  Kernel relax;       ///< Solves without, to take back the speed that pushing added.
  // The same along the normal only, with a patch's points solved together.
  Kernel push_evenly, relax_evenly;
  Kernel warm_start_rolling, resist_rolling;  ///< These keep their impulses in the patches.
  Kernel bounce;
  Kernel store;  ///< Keeps the impulses for the next step.
};

const ContactKernels& contact_kernels(Simd simd);

}  // namespace rubble::dynamics
