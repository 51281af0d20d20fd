// Sleep. Bodies that touch or are joined sleep and wake together, as an island.
#pragma once

#include <span>
#include <vector>

#include "dynamics/pairs.hpp"
#include "dynamics/step_context.hpp"
#include "dynamics/ties.hpp"

namespace rubble::dynamics {

class Islands {
 public:
  struct Island {
    std::vector<uint32_t> bodies;
    std::vector<ParkedPair> pairs;
    float wake_speed = 0;  ///< m/s; to anything slower, the island is static.
  };

  /// Starts the body's wait for sleep again.
  void disturb(uint32_t body, const Bodies& bodies);
  /// For this step, lets the body sleep when it is supported and slower than `speed`.
  void lull(uint32_t body, float speed) {
    rests_[body].lull_speed = std::max(rests_[body].lull_speed, speed);
  }

  /// Notes which bodies are at rest, and puts to sleep the islands that are wholly so. Appends
  /// their bodies to `slept`. Without `natural`, only lulled bodies sleep.
  void settle(Bodies& bodies, std::span<const Contact> contacts, const Ties& ties, bool natural,
              const StepContext& context, std::vector<uint32_t>& slept);

  /// Whether an awake body is kinematic, or in touch with one through other awake bodies.
  bool is_driven(uint32_t body, const Bodies& bodies) const { return drive_of(body, bodies) > 0; }

  void shift_origin(Vec3 origin) {
    for (Rest& rest : rests_) rest.pose.position -= origin;
  }

  bool any_asleep() const { return islands_.size() > free_.size(); }
  Island& of(uint32_t sleeping_body) { return islands_[rests_[sleeping_body].island]; }
  /// Gives up the island of a sleeping body, after showing it to `wake`.
  void dissolve(uint32_t sleeping_body, const auto& wake) {
    const uint32_t index = rests_[sleeping_body].island;
    wake(islands_[index]);
    release(index);
  }

  void transfer(auto& archive) { archive(rests_, islands_, free_, wait_); }

 private:
  struct Rest {
    Transform pose;         // Where it has stayed near.
    float still_time = 0;   // s
    float lull_speed = 0;   // m/s
    float lulled_time = 0;  // s
    Vec3 velocity;          // When it was last observed.
    Vec3 gain;              // Of velocity, over its steady time or else the last step.
    float steady_time = 0;  // s for which it has gained velocity in one direction.
    int drive = 0;          // Falls with each contact and each step away from a kinematic body.
    uint32_t island = kNone;
  };
  /// For each awake body, a node of a union-find forest.
  struct Group {
    uint32_t parent;
    bool restless, supported;
    uint32_t island;
  };

  int drive_of(uint32_t body, const Bodies& bodies) const;
  void spread_drive(const Bodies& bodies, std::span<const Contact> contacts);
  void watch_ties(const Bodies& bodies, const Ties& ties);
  void observe(uint32_t body, const Bodies& bodies, float dt);
  bool is_still(uint32_t body) const;
  bool is_lulled(uint32_t body) const;
  uint32_t root_of(uint32_t slot);
  void group(const Bodies& bodies, std::span<const Contact> contacts, const Ties& ties,
             bool natural);
  void unite(uint32_t a, uint32_t b);
  uint32_t new_island();
  void release(uint32_t index);
  void merge(uint32_t a, uint32_t b);

  std::vector<Rest> rests_;  // For each body.
  std::vector<Island> islands_;
  std::vector<uint32_t> free_;
  std::vector<Group> groups_;
  float wait_ = 0;  // s until islands are next looked for.
};

}  // namespace rubble::dynamics
