// The bridge between a game's thread and its worlds. See docs/integration.md and docs/scene-api.md.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <rubble/proxy.hpp>
#include <span>
#include <vector>

namespace rubble {

/// Where the worlds step. It never changes what they do.
enum class Threading : uint8_t {
  Caller,  ///< Inside start_frame().
  Tasks,   ///< In tasks that SceneOptions::launch hands to your job system.
  Thread,  ///< Each on a thread of its own.
};

/// What end_frame() shows.
enum class Buffering : uint8_t {
  Single,  ///< This frame, which it waits for.
  Double,  ///< The frame before, which it waits for. This one runs on while the game draws.
  Triple,  ///< The frame before, or else the newest that is whole. It never waits.
};

struct SceneOptions {
  WorldOptions world{};    ///< Of the default world.
  float step = 1.0f / 60;  ///< s
  /// The most in a frame; time beyond that is dropped. With Triple, so is time that would put a
  /// world more than twice this many steps ahead of what is shown.
  uint32_t max_steps = 4;
  Threading threading = Threading::Thread;
  Buffering buffering = Buffering::Single;
  /// For Tasks: has the task called once, on any thread and at any time, even after the scene has
  /// gone. If the game must wait for one that has not begun, it does the work itself.
  std::function<void(std::function<void()> task)> launch{};
};

/// Of what the last end_frame() showed of one world.
struct FrameStats {
  uint32_t steps = 0;
  uint32_t synced = 0;    ///< How many times a body, piece or bone was copied to the game's side.
  double physics_ms = 0;  ///< For the commands, hooks, steps and copying.
  uint32_t backlog = 0;   ///< Steps that are started and not yet shown.
  double dropped = 0;     ///< s that were never simulated, since the world was made.
};

namespace scene {
struct Bridge;
}

/// One world, as the game sees it. Every handle that goes in or comes out is a Proxy.
class SceneWorld {
 public:
  SceneWorld(const SceneWorld&) = delete;
  SceneWorld& operator=(const SceneWorld&) = delete;
  ~SceneWorld();

  // Commands are World's and Character's. They are queued, and run in order at the next
  // start_frame(), before its steps. What can be checked without the world is refused at once, and
  // anything else comes back in errors().
  Result<void> set_options(const WorldOptions& options);
  Result<BodyId> add_body(const BodyOptions& options, const ProxyOptions& proxy = {});
  Result<DestructibleId> add_destructible(const Collection& collection,
                                          const DestructibleOptions& options = {},
                                          const ProxyOptions& proxy = {});
  Result<FieldId> add_field(const Field& field, const ProxyOptions& proxy = {});
  Result<JointId> add_joint(const JointOptions& options, const ProxyOptions& proxy = {});
  Result<CharacterId> add_character(const Skeleton& skeleton, const CharacterOptions& options = {},
                                    const ProxyOptions& proxy = {});
  /// At once the proxy is stale, has no user pointer, and is not found by queries.
  Result<void> remove(Proxy proxy);
  /// The user pointer and `interpolate` change at once.
  Result<void> set_proxy(Proxy proxy, const ProxyOptions& options);

  /// A target is for the frame's own time, so a steady motion is steady at any frame rate.
  Result<void> set_target(BodyId body, const Transform& target);
  Result<void> set_target(CharacterId character, const Transform& frame,
                          std::span<const Transform> bones);
  Result<void> set_pose(BodyOrPiece what, const Transform& pose);
  Result<void> set_pose(FieldId field, const Transform& pose);
  Result<void> set_pose(CharacterId character, const Transform& frame,
                        std::span<const Transform> bones);
  Result<void> start_ragdoll(CharacterId character);
  Result<void> set_velocity(BodyOrPiece what, Vec3 velocity, Vec3 angular_velocity = {});
  Result<void> apply_impulse(BodyOrPiece what, Vec3 impulse, Vec3 point);
  Result<void> set_filter(BodyId body, const Filter& filter);
  Result<void> set_filter(DestructibleId destructible, const Filter& filter);
  Result<void> set_motor(JointId joint, const Motor& motor);
  Result<void> damage(const Damage& damage);
  /// For all else: runs a function on the World itself, in its turn among the commands, or at every
  /// step from then until it is removed. The game's side follows whatever it does. Once removed()
  /// lists it, it has been destroyed, and what it wrote may be read.
  Result<HookId> run(Hook hook, When when = When::Once);

  // The lists are of all the frames that the last end_frame() showed, in order. They and the spans
  // below are valid until the next.
  const Events& events() const;
  std::span<const CommandError> errors() const;
  /// What entered the world.
  std::span<const Proxy> added() const;
  /// What left it for any reason, or could not be made. user() still knows them in this frame.
  std::span<const Proxy> removed() const;
  /// Those whose pose() or scale has changed, each once.
  std::span<const BodyOrPiece> moved() const;
  const FrameStats& stats() const;
  /// The world's, at the last step shown; s.
  double time() const;

  /// Whether it is in the world, or on its way there.
  bool contains(Proxy proxy) const;
  /// Null for a stale proxy. A bone's body has its character's.
  void* user(Proxy proxy) const;
  std::optional<CharacterBone> bone_of(BodyId body) const;

  // These fail, or are empty, until added() has listed the proxy, and unless it asks for them.
  // The first four are for drawing, and lie between the last two steps.
  Result<Transform> pose(BodyOrPiece what) const;
  std::span<const Transform> piece_transforms(DestructibleId destructible) const;
  std::span<const float> piece_scales(DestructibleId destructible) const;
  /// From each bone's frame to the world.
  std::span<const Transform> bone_transforms(CharacterId character) const;
  std::span<const uint8_t> broken_bonds(DestructibleId destructible) const;
  Result<Collection> collection(DestructibleId destructible) const;
  Result<BodyState> body(BodyId body) const;
  Result<PieceState> piece(DestructibleId destructible, uint32_t piece) const;
  Result<JointState> joint(JointId joint) const;

  // As World's, at the last step shown. They may be asked at any time, and never wait.
  Result<std::vector<Hit>> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;
  Result<std::vector<Hit>> sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                 const QueryFilter& filter = {}) const;
  Result<std::vector<BodyOrPiece>> overlap(const Shape& shape, const Transform& pose,
                                           const QueryFilter& filter = {}) const;

 private:
  friend class Scene;
  explicit SceneWorld(std::unique_ptr<scene::Bridge> bridge);
  std::unique_ptr<scene::Bridge> bridge_;
};

/// Use a scene and its worlds from one thread at a time.
class Scene {
 public:
  static Result<Scene> create(const SceneOptions& options = {});
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  /// It finishes the frames that were started, and drops the commands that were queued since.
  ~Scene();

  /// The default world. Worlds stay where they are when the scene is moved.
  SceneWorld& world();
  const SceneWorld& world() const;
  /// Another, which shares only the scene's options and frames.
  Result<SceneWorld*> add_world(const WorldOptions& options = {});
  /// Any but the default one. It finishes the frames that were started.
  Result<void> remove_world(const SceneWorld* world);

  /// Sends the queued commands, and as many steps as `dt` more seconds make due.
  Result<void> start_frame(float dt);
  /// Brings the game's side up to date. Nothing else but flush() changes what it shows.
  Result<void> end_frame();
  /// A whole frame of no time that waits for everything, whatever the buffering.
  Result<void> flush();

  /// For how long the last frame kept the game waiting for physics, or running it.
  double wait_ms() const;

 private:
  struct State;
  explicit Scene(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace rubble
