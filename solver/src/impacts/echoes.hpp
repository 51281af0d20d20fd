// Once a striker has pierced, the rest of its wave only spreads cracks. On a big cluster that would
// not fit a frame, so it runs over the next steps.
#pragma once

#include <memory>
#include <vector>

#include "breaking/wave.hpp"
#include "clusters/destructibles.hpp"
#include "impacts/ghosts.hpp"

namespace rubble::impacts {

class Echoes {
 public:
  Echoes(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, Ghosts& ghosts)
      : dynamics_(dynamics), destructibles_(destructibles), ghosts_(ghosts) {}

  /// Takes over the rest of a wave in this cluster, whose breaks so far have been applied.
  void add(uint32_t body, breaking::Tail tail);
  /// Does one step's share of the oldest. Returns whether any cluster split.
  bool run();
  bool is_idle() const { return echoes_.empty(); }

  void transfer(auto& archive) {
    echoes_.resize(archive.count(echoes_.size()),
                   {.tail = {breaking::Lattice(dynamics_.context.simd)}});
    for (Echo& echo : echoes_) {
      archive(echo.destructible, echo.network, echo.tail.dt, echo.tail.steps, echo.waited);
      echo.tail.lattice.transfer(archive, echo.network.get());
    }
  }

 private:
  struct Echo {
    DestructibleId destructible;
    std::shared_ptr<const breaking::Network> network;  ///< Cutting replaces the destructible's.
    breaking::Tail tail;
    int waited = 0;  ///< Steps.
  };

  /// Breaks what has given way since the lattice had `known` breaks. Returns whether that split.
  bool crack(const clusters::Destructible& owner, const breaking::Lattice& lattice, size_t known);
  void launch(uint32_t part, const breaking::Network& network, const breaking::Lattice& lattice);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  Ghosts& ghosts_;
  std::vector<Echo> echoes_;
  std::vector<std::pair<uint32_t, uint32_t>> cracks_;  // Bodies and their bonds.
  std::vector<uint32_t> bonds_;
};

}  // namespace rubble::impacts
