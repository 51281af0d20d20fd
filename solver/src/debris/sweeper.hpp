// Debris control: takes loose clusters out of the world when they are old, small or too many.
#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::debris {

/// It looks at a cluster only when a rule could be due, so those that lie still cost nothing.
class Sweeper {
 public:
  Sweeper(dynamics::Dynamics& dynamics, clusters::Destructibles& destructibles, uint32_t most)
      : dynamics_(dynamics), destructibles_(destructibles), most_(most) {}

  /// `changed` is from Destructibles::take_changed().
  void observe(std::span<const uint32_t> changed);
  /// At the end of a step.
  void run();
  /// The bodies that it has just made smaller. Some may be gone.
  std::span<const uint32_t> shrunk() const { return shrunk_; }
  void set_most(uint32_t most);

  void transfer(auto& archive) {
    archive(now_, entries_, count_, last_serial_, agenda_, volumes_, shrunk_);
  }

 private:
  struct Entry {
    uint32_t generation = 0;  // Of its body; zero if that is not debris to which a rule applies.
    uint64_t serial = 0;      // Higher for the younger.
    double born = 0, awake = 0, due = 0;  // s; when it came loose, how long awake, its next look.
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
  bool has_entry(uint32_t body) const;
  void look_at(uint32_t body, double time);
  /// Fills `looked_at_` with the bodies whose time has come, oldest first.
  void take_due();
  /// Shrinks it if it is old enough, and returns whether it is gone. If not, plans its next look.
  bool wear(uint32_t body);
  float importance_of(uint32_t body) const;
  void enforce_cap();
  void remove(uint32_t body);

  dynamics::Dynamics& dynamics_;
  clusters::Destructibles& destructibles_;
  uint32_t most_;
  double now_ = 0;              // s; when this step began.
  std::vector<Entry> entries_;  // For each body; may be shorter.
  size_t count_ = 0;            // Of entries, with those of bodies that went in this step.
  uint64_t last_serial_ = 0;
  std::vector<std::pair<double, uint32_t>> agenda_;  // Times and bodies; a heap, earliest on top.
  std::vector<Volume> volumes_;                      // For each destructible.
  std::vector<std::tuple<float, uint64_t, uint32_t>> ranked_;  // Importance, serial and body.
  std::vector<uint32_t> looked_at_, shrunk_, pieces_;
};

}  // namespace rubble::debris
