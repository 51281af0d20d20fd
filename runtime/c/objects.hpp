// What is behind the opaque pointers of rubble.h, and the conversions, that several files need.
#pragma once

#include <memory>
#include <optional>
#include <rubble/scene.hpp>

#include "bridge.hpp"

struct rubble_executor {
  std::shared_ptr<rubble::Executor> it;
};

struct rubble_shape {
  rubble::Shape it;
  std::optional<rubble::Mesh> mesh{};
};

struct rubble_collection {
  rubble::Collection it;
};

/// It has one of the first two.
struct rubble_world {
  std::shared_ptr<rubble::World> it{};  ///< Shared with whatever was made for it.
  std::shared_ptr<rubble::SceneWorld> of_scene{};
  rubble::Handles* handles = nullptr;  ///< While a hook runs.
};

namespace rubble::c_api {

/// For what a scene's world cannot do.
const std::shared_ptr<World>& direct(const rubble_world* world);

/// For what a World and a SceneWorld both do.
template <class Call>
decltype(auto) either(const rubble_world* world, const Call& call) {
  return NEED(world).it ? call(*world->it) : call(*world->of_scene);
}
#define ASK(...) either(world, [&](auto& it) -> decltype(auto) { return it.__VA_ARGS__; })

/// Keeps a world alive for as long as something that refers to it.
template <class T>
struct InWorld {
  std::shared_ptr<World> world;
  T it;
};

WorldOptions world_of(const rubble_world_options* options);
Material material_of(const rubble_material* material, const Material& otherwise = {});
/// With the default shape if it has none.
BodyOptions body_of(const rubble_body_options* options);
DestructibleOptions destructible_of(const rubble_destructible_options* options);

rubble_bond_state c_state(const BondState& state);
rubble_event c_event(const BreakEvent& event);

}  // namespace rubble::c_api
