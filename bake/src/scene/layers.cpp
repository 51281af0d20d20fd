#include "scene/layers.hpp"

#include <optional>
#include <utility>
#include <vector>

namespace rubble::baking {
namespace {

uint32_t numbered(const Node& layer) { return 1u << layer.whole(0, 31); }

/// A set is one layer, or a list of them.
void for_each_layer(const Node& set, const Reader& read) {
  if (!set.is_list()) return read(set);
  for (const Node& layer : set.items()) read(layer);
}

/// Each layer under this key of any filter.
void for_each_mention(const Node& scene, std::string_view key, const Reader& read) {
  for (const char* kind : {"destructibles", "bodies", "characters", "fields"})
    if (const std::optional<Node> list = scene.find(kind))
      for (const Node& object : list->items())
        if (const std::optional<Node> filter = object.find("filter"))
          if (const std::optional<Node> set = filter->find(key)) for_each_layer(*set, read);
}

}  // namespace

Layers::Layers(const Node& scene) {
  uint32_t taken = 1;
  for (const char* key : {"layers", "collides_with", "query_layers"})
    for_each_mention(scene, key, [&](const Node& layer) {
      if (!layer.is_text()) taken |= numbered(layer);
    });
  for (const char* key : {"layers", "query_layers"})
    for_each_mention(scene, key, [&](const Node& layer) {
      if (!layer.is_text() || named_.contains(layer.text())) return;
      if (taken == kAllLayers) layer.fail("a scene has at most 32 layers, counting the default");
      const uint32_t lowest_free = ~taken & (taken + 1);
      taken |= named_[layer.text()] = lowest_free;
    });
}

uint32_t Layers::read_set(const Node& node) const {
  const std::vector<std::pair<std::string_view, uint32_t>> names(named_.begin(), named_.end());
  uint32_t set = 0;
  for_each_layer(node, [&](const Node& layer) {
    set |= layer.is_text() ? layer.choice(names) : numbered(layer);
  });
  return set;
}

Filter Layers::read_filter(const Node& node) const {
  const auto into_set = [&](uint32_t& set) -> Reader {
    return [this, &set](const Node& value) { set = read_set(value); };
  };
  Filter filter;
  node.read({{"layers", into_set(filter.layers)},
             {"collides_with", into_set(filter.collides_with)},
             {"query_layers", into_set(filter.query_layers)}});
  return filter;
}

}  // namespace rubble::baking
