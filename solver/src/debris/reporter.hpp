// Events for dust and sound.
#pragma once

#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::debris {

class Reporter {
 public:
  Reporter(const dynamics::Dynamics& dynamics, const clusters::Destructibles& destructibles,
           const WorldOptions& options, Events& events)
      : dynamics_(dynamics), destructibles_(destructibles), options_(options), events_(events) {}

  /// Reports collisions, while the contacts still have the speeds of their approach.
  void before_impacts();
  /// Reports trails and sleep, and completes the breaks.
  void after_settling();

 private:
  DebrisEvent event_of(uint32_t body, uint32_t piece) const;
  void consider(const dynamics::Contact& contact);

  const dynamics::Dynamics& dynamics_;
  const clusters::Destructibles& destructibles_;
  const WorldOptions& options_;
  Events& events_;
  std::vector<uint32_t> rows_;  // For each body, its collision in this step, or kNone.
  std::vector<uint32_t> collided_;
};

}  // namespace rubble::debris
