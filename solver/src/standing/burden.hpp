// What lies on, hangs from and holds up one cluster, apart from blows.
#pragma once

#include <array>

#include "standing/loading.hpp"

namespace rubble::standing {

/// A push, and the body that it comes from: kNone for the world.
struct Touch {
  uint32_t partner;
  Push push;
  uint32_t order = 0;  ///< For sorting.
};

/// Appends what a contact did to one of its two bodies at the end of the last step.
void list_touches(const dynamics::Dynamics& dynamics, const dynamics::Contact& contact, int side,
                  Vec3 gravity, std::vector<Touch>& touches);

/// It is given samples, and counts each partner for the least that it did in the last three. A blow
/// is over sooner than that.
class Burden {
 public:
  /// Takes a sample of the touches with an end that is awake, and empties the list. Those of
  /// sleepers are remembered. False if nothing can have changed. It works in the memory of `spare`.
  bool update(std::vector<Touch>& touches, uint32_t body, const dynamics::Bodies& bodies,
              Burden& spare);
  /// Whether a partner that is remembered has woken or gone.
  bool is_stale(uint32_t body, const dynamics::Bodies& bodies) const;
  /// Appends the lasting pushes.
  void list(std::vector<Push>& pushes) const;

  void transfer(auto& archive) { archive(partners_, pushes_); }

 private:
  struct Partner {
    uint32_t body = dynamics::kNone, generation = 0;
    Vec3 position{};               // In the cluster's frame.
    std::array<float, 3> sizes{};  // Of its pushes together, the latest first.
    Range pushes{};
  };

  static bool stays(const Partner& partner, uint32_t body, const dynamics::Bodies& bodies);

  std::vector<Partner> partners_;  // By body.
  std::vector<Push> pushes_;
};

}  // namespace rubble::standing
