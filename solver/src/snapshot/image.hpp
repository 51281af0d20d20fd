// What a Snapshot holds.
#pragma once

#include <rubble/field.hpp>
#include <rubble/snapshot.hpp>
#include <rubble/world_options.hpp>
#include <tuple>
#include <vector>

#include "clusters/library.hpp"
#include "collision/model_cache.hpp"

namespace rubble {

struct WorldState;

namespace snapshot {

/// What does not change in a step, in the order of the handles that it belongs to. So a world that
/// is resumed from an inventory has the same stock as the one that listed it.
using Stock = std::tuple<std::vector<std::shared_ptr<const collision::Model>>,
                         std::vector<clusters::Library::Kit>, std::vector<DestructibleOptions>,
                         std::vector<Field>, std::vector<collision::ModelCache>,
                         std::vector<clusters::Library>>;

struct Image {
  WorldOptions options;  ///< With no executor.
  double time = 0;
  Stock stock;
  std::vector<std::byte> bytes;  ///< All the rest, as only this build can read it.

  /// The snapshot must not be empty.
  static const Image& of(const Snapshot& snapshot) { return *snapshot.image_; }
  static Snapshot share(Image image);
};

Image image_of(WorldState& world);
/// Into a new world. False if the bytes do not fit the stock.
bool load(const Image& image, WorldState& world);

}  // namespace snapshot
}  // namespace rubble
