// Debris control: takes loose clusters out of the world when they are old, small or too many.
#pragma once

#include <span>
#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::debris {

class Sweeper {
 public:
  Sweeper(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, uint32_t most)
      : dynamics_(dynamics), destructibles_(destructibles), most_(most) {}

  /// `changed` is from Destructibles::take_changed().
  void observe(std::span<const uint32_t> changed);
  /// At the end of a step.
  void run();

 private:
  struct Entry {
    uint32_t body, generation;
    double age = 0, slept = 0;  // s
  };
  struct Volume {
    uint64_t serial = 0;  // Of the destructible.
    float whole = 0;      // m³
  };

  const clusters::Destructible& owner_of(uint32_t body) const {
    return destructibles_.all()[destructibles_.cluster_of(body)->destructible];
  }
  float whole_volume(uint32_t destructible);
  bool is_debris(uint32_t body);
  /// Ages and shrinks it, and returns whether it is gone.
  bool wear(Entry& entry);
  float importance_of(uint32_t body) const;
  void enforce_cap();
  void remove(uint32_t body);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  uint32_t most_;
  std::vector<Entry> entries_;   // The debris to which any rule applies, oldest first.
  std::vector<uint32_t> known_;  // For each body, the generation that has an entry.
  std::vector<Volume> volumes_;  // For each destructible.
  std::vector<std::pair<float, uint32_t>> ranked_;  // Importance, and a row of `entries_`.
  std::vector<uint32_t> doomed_, pieces_;
};

}  // namespace rubble::debris
