// Cuts pieces further, around the hits that are about to break them.
#pragma once

#include <optional>
#include <vector>

#include "breaking/impact.hpp"
#include "clusters/destructibles.hpp"

namespace rubble::cuts {

class Cuts {
 public:
  Cuts(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles)
      : dynamics_(dynamics), destructibles_(destructibles), finder_(dynamics.context.simd) {}

  /// Until some destructible asks for cutting, run() looks at nothing.
  void expect(const Cutting& cutting) { expected_ |= cutting.pieces > 0; }
  /// Goes between finding contacts and impacts. True if it cut anything, which spoils the contacts.
  bool run();

  void transfer(auto& archive) { archive(expected_); }

 private:
  /// A hit that is worth a cut.
  struct Hit {
    uint32_t destructible, piece;
    Vec3 point;      ///< In the collection's frame.
    float breadth;   ///< Of the striker; m.
    float overload;  ///< Its energy, as a multiple of the least that cuts.
  };

  /// A quick test that every hit worth a cut passes.
  bool may_cut(const dynamics::Contact& contact, uint32_t collider) const;
  std::optional<Hit> find_hit(uint32_t target, uint32_t striker);
  bool cut(const Hit& hit);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  breaking::TouchFinder finder_;
  bool expected_ = false;
  std::vector<std::pair<uint32_t, uint32_t>> meetings_;  // Targets and strikers.
  std::vector<Hit> hits_;
};

}  // namespace rubble::cuts
