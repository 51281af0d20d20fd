// All the parts of a world.
#pragma once

#include <rubble/world.hpp>

#include "clusters/destructibles.hpp"
#include "contact_events.hpp"
#include "controls.hpp"
#include "cuts/cuts.hpp"
#include "debris/reporter.hpp"
#include "debris/sweeper.hpp"
#include "direction/damages.hpp"
#include "direction/orders.hpp"
#include "direction/thresholds.hpp"
#include "effects/fields.hpp"
#include "impacts/impacts.hpp"
#include "joints/joints.hpp"
#include "ordinary_bodies.hpp"
#include "queries/queries.hpp"
#include "queries/sensors.hpp"
#include "standing/standing.hpp"

namespace rubble {

struct WorldState {
  explicit WorldState(const WorldOptions& options) : options(options), dynamics(options) {}

  Result<BodyId> add(const BodyOptions& wanted, bool was_dynamic = false);
  Result<DestructibleId> add(const Collection& collection, const DestructibleOptions& wanted,
                             const DestructibleState* state);
  void step();
  void publish();
  void list_moved();
  void transfer(auto& archive) {
    archive(time, events, stats.awake_bodies, stats.pairs, stats.contacts, stats.waves, changed,
            dynamics, ordinary, destructibles, joints, fields, damages, standing, cuts, sweeper,
            controls, contact_events, impacts, orders, sensors);
  }
  /// Call when a body is removed, moved or given another filter.
  void disturb(BodyId body) {
    if (ordinary.exists(body) && dynamics.bodies.motion[body.index] == Motion::Static)
      standing.doubt_ground();
  }

  WorldOptions options;
  std::function<void()> after_restore;  // A Tracker's.
  double time = 0;
  Events events;
  StepStats stats;
  std::vector<BodyOrPiece> moved;  // Listed when it is asked for.
  std::vector<uint32_t> resting;   // Bodies, for list_moved().
  dynamics::Dynamics dynamics;
  OrdinaryBodies ordinary{dynamics};
  clusters::Destructibles destructibles{dynamics, events};
  Directory directory{dynamics, ordinary, destructibles};
  joints::Joints joints{dynamics, directory, events};
  effects::Fields fields{dynamics, ordinary, destructibles, events};
  direction::Damages damages{dynamics, destructibles};
  standing::Standing standing{dynamics, destructibles, joints, fields, options.gravity};
  cuts::Cuts cuts{dynamics, destructibles};
  debris::Sweeper sweeper{dynamics, destructibles, options.max_debris};
  debris::Reporter reporter{dynamics, destructibles, options, events};
  std::vector<uint32_t> changed;  // Clusters, in this step.
  Controls controls{dynamics, destructibles, directory};
  ContactEvents contact_events{dynamics, directory, events};
  impacts::Impacts impacts{dynamics, destructibles, contact_events};
  direction::Thresholds thresholds{dynamics, destructibles, impacts.ghosts(), contact_events};
  direction::Orders orders{destructibles, impacts.ghosts(), events};
  queries::Nearby nearby{dynamics, destructibles};
  queries::Queries queries{dynamics, directory, nearby};
  queries::Sensors sensors{dynamics, directory, nearby, events};
};

struct World::State : WorldState {
  using WorldState::WorldState;
};

}  // namespace rubble
