// Collision layers, which a scene file calls by names or by numbers.
#pragma once

#include <cstdint>
#include <map>
#include <rubble/body.hpp>
#include <string>

#include "node.hpp"

namespace rubble::baking {

class Layers {
 public:
  /// A name is declared by putting something on it, and takes a layer that no number in the scene
  /// stands for.
  explicit Layers(const Node& scene);

  Filter read_filter(const Node& node) const;
  /// One layer, or a list of them.
  uint32_t read_set(const Node& node) const;

 private:
  std::map<std::string, uint32_t> named_{{"default", 1}, {"all", kAllLayers}};
};

}  // namespace rubble::baking
