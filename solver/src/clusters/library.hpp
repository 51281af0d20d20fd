// Lets like instances share all that does not change.
#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "breaking/network.hpp"
#include "clusters/asset.hpp"

namespace rubble::clusters {

/// It keeps nothing alive: what it hands out goes with its last user. Copies share what it knows.
class Library {
 public:
  struct Kit {
    std::shared_ptr<const Asset> asset;  ///< The same for one collection at one scale.
    // The same if each piece also has the same material and strength, as does each level.
    std::shared_ptr<const breaking::Fabric> fabric;
    std::shared_ptr<const breaking::Network> network;
    std::shared_ptr<const Collection> source{};  ///< Before it was scaled.
  };

  /// The options must be valid.
  Result<Kit> find(const Collection& collection, const DestructibleOptions& options,
                   const dynamics::StepContext& context);

 private:
  struct Form;
  struct Make;
  using Key = std::tuple<uintptr_t, float, float, float>;  // A collection's address, and a scale.

  struct Shelf {
    std::weak_ptr<const Form> form;
    std::vector<std::weak_ptr<const Make>> makes;
  };

  Shelf& shelf_for(const Collection& collection, Vec3 scale);

  std::map<Key, Shelf> shelves_;  // Its order decides nothing.
  size_t swept_size_ = 0;         // When the expired ones were last taken out.
};

}  // namespace rubble::clusters
