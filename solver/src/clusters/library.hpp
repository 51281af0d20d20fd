// Lets like instances share all that does not change.
#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "breaking/network.hpp"
#include "clusters/asset.hpp"

namespace rubble::clusters {

/// It keeps nothing alive: what it hands out goes with its last user.
class Library {
 public:
  struct Kit {
    std::shared_ptr<const Asset> asset;  ///< The same for one collection at one scale.
    // The same if each piece also has the same material and strength, as does each level.
    std::shared_ptr<const breaking::Fabric> fabric;
    std::shared_ptr<const breaking::Network> network;
  };

  /// The options must be valid.
  Result<Kit> find(const Collection& collection, const DestructibleOptions& options,
                   const dynamics::StepContext& context);

 private:
  struct Form;
  struct Make;
  using Key = std::tuple<uintptr_t, float, float, float>;  // A collection's address, and a scale.

  Result<std::shared_ptr<Form>> find_form(const Collection& collection, Vec3 scale,
                                          const dynamics::StepContext& context);

  std::map<Key, std::weak_ptr<Form>> forms_;  // Its order decides nothing.
  size_t swept_size_ = 0;                     // When the expired ones were last taken out.
};

}  // namespace rubble::clusters
