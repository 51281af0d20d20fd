// What a game holds in place of the things in a Scene's worlds. See docs/scene-api.md.
#pragma once

#include <cstdint>
#include <functional>
#include <rubble/character.hpp>
#include <rubble/world.hpp>
#include <variant>

namespace rubble {

using CharacterId = Id<struct CharacterTag>;
using HookId = Id<struct HookTag>;

/// A handle that a SceneWorld gave. It is valid at once, though what it stands for is made later,
/// and it is never used again. A World does not know it: in a hook, translate it with Handles.
/// A body or a destructible that a hook makes or restores has its World handle for a proxy.
using Proxy = std::variant<BodyId, DestructibleId, FieldId, JointId, CharacterId, HookId>;

/// What the game wants to be sent of one thing.
struct ProxyOptions {
  void* user = nullptr;
  bool poses = true;        ///< Of a body, of the pieces, or of the bones.
  bool interpolate = true;  ///< Or else the poses are those of the last step.
  bool queries = true;      ///< Whether the scene's queries find it.
  bool state = false;       ///< For SceneWorld::body(), piece() and joint().
  bool bonds = false;       ///< For SceneWorld::broken_bonds().
};

/// The bone that a body stands for.
struct CharacterBone {
  CharacterId character;
  uint32_t bone = 0;
};

/// A command that the world refused, and that so changed nothing, or a hook that failed.
struct CommandError {
  Proxy proxy;  ///< What it was about; the default one if nothing in particular.
  Error error;
};

/// From proxies to what they stand for, on the physics side.
class Handles {
 public:
  /// The World's handle. It is a stale one if the thing has gone.
  virtual BodyId operator[](BodyId body) const = 0;
  virtual DestructibleId operator[](DestructibleId destructible) const = 0;
  virtual FieldId operator[](FieldId field) const = 0;
  virtual JointId operator[](JointId joint) const = 0;
  /// Null if it has gone. It is valid until the hook returns.
  virtual Character* operator[](CharacterId character) = 0;

 protected:
  ~Handles() = default;
};

/// A function that is run, and then destroyed, on the physics side. It may do anything to the world
/// but move it elsewhere. It must not throw, or use the scene.
using Hook = std::function<Result<void>(World& world, Handles& handles)>;

enum class When : uint8_t { Once, BeforeEachStep, AfterEachStep };

}  // namespace rubble
