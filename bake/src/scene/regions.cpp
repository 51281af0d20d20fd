#include <tuple>

#include "scene/readers.hpp"

namespace rubble::baking {

Reader into_region(Region& region) {
  return [&region](const Node& node) {
    using Kind = Region::Kind;
    Table keys;
    std::tie(region.kind, keys) = node.at("type").choice<std::pair<Kind, Table>>(
        {{"box", {Kind::Box, {{"size", into(region.size, kLength), kRequired}}}},
         {"sphere", {Kind::Sphere, {{"radius", into(region.radius, kLength), kRequired}}}},
         {"half_space", {Kind::HalfSpace, {}}}});
    node.read(keys + Table{type_key(),
                           {"position", into(region.pose.position, kCoordinate)},
                           {"rotation", into(region.pose.rotation)}});
  };
}

}  // namespace rubble::baking
