#include "impacts/echoes.hpp"

#include <algorithm>

namespace rubble::impacts {
namespace {

/// A striker's passage has waves of its own, so a tail waits for it up to this many steps.
constexpr int kMostWait = 2;

}  // namespace

void Echoes::add(uint32_t body, breaking::Tail tail) {
  const uint32_t owner = destructibles_.cluster_of(body)->destructible;
  echoes_.push_back(
      {destructibles_.all().id_at(owner), destructibles_.all()[owner].network, std::move(tail)});
}

/// An anchor gives what momentum it must, so a part that leaves one can have the wave's velocity.
void Echoes::launch(uint32_t part, const breaking::Network& network,
                    const breaking::Lattice& lattice) {
  dynamics::Bodies& bodies = dynamics_.bodies;
  Vec3d momentum;
  for (const uint32_t piece : destructibles_.cluster_of(part)->pieces)
    momentum += Vec3d(lattice.velocity_of(piece).linear) * network.nodes[piece].mass;
  bodies.velocity[part] = bodies.rotation[part] * Vec3(momentum * bodies.inverse_mass[part]);
}

bool Echoes::crack(const clusters::Destructible& owner, const breaking::Lattice& lattice,
                   size_t known) {
  cracks_.clear();
  for (const uint32_t bond : lattice.breaks().subspan(known))
    if (!owner.broken[bond])
      cracks_.emplace_back(owner.pieces[owner.network->springs[bond].pieces[0]].body, bond);
  std::ranges::sort(cracks_);

  bool split = false;
  for (size_t next = 0; next < cracks_.size();) {
    const uint32_t body = cracks_[next].first;
    bonds_.clear();
    while (next < cracks_.size() && cracks_[next].first == body)
      bonds_.push_back(cracks_[next++].second);
    const bool anchored = !dynamics_.bodies.is_dynamic(body);
    const auto parts = destructibles_.break_bonds(body, bonds_, BreakCause::Impact);
    if (parts.size() == 1) continue;
    split = true;
    for (const uint32_t part : parts) {
      if (!dynamics_.bodies.is_dynamic(part)) continue;
      if (anchored) launch(part, *owner.network, lattice);
      ghosts_.let_out(part);
    }
  }
  return split;
}

bool Echoes::run() {
  std::erase_if(echoes_, [&](const Echo& echo) {
    const clusters::Destructible* owner = destructibles_.all().find(echo.destructible);
    return !owner || owner->network != echo.network || echo.tail.steps == 0;
  });
  if (echoes_.empty()) return false;
  if (ghosts_.is_anyone_passing() && echoes_.front().waited < kMostWait) {
    ++echoes_.front().waited;
    return false;
  }

  const clusters::Destructible& owner = *destructibles_.all().find(echoes_.front().destructible);
  auto& [lattice, dt, steps] = echoes_.front().tail;
  lattice.rebind(owner.broken, owner.anchors, owner.damage);
  const size_t known = lattice.breaks().size();
  for (uint64_t work = 0; steps > 0 && work < breaking::Wave::kStepWork; --steps) {
    lattice.kick(dt);
    lattice.drift(dt);
    work += lattice.spring_count();
  }
  return crack(owner, lattice, known);
}

}  // namespace rubble::impacts
