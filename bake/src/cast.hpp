// A scene file's characters and vehicles, while it runs.
#pragma once

#include <map>
#include <rubble/bake.hpp>

#include "runtime/take.hpp"
#include "scene_file.hpp"

namespace rubble::baking {

class Cast {
 public:
  struct Actor {
    const SceneFile::Character* entry;
    Character character;
    std::vector<Transform> bones{};  ///< The last that it had.
    bool is_ragdoll = false, removed = false;
  };
  struct Car {
    const SceneFile::Body* entry;
    const SceneFile::Vehicle* settings;
    Vehicle vehicle;
    std::vector<WheelState> wheels{};  ///< The last that it had.
  };

  /// The scene must outlive the cast.
  explicit Cast(const SceneFile& scene) : scene_(&scene) {}

  Result<void> add(World& world, const SceneFile::Character& entry);
  /// Returns its chassis.
  Result<BodyId> add(World& world, const SceneFile::Body& entry, const SceneFile::Vehicle& settings,
                     const JobContext& context);

  /// Before a step, counted from 0.
  Result<void> direct(World& world, uint32_t step);
  /// After it.
  void follow(World& world);

  /// Adds a track for each wheel, and for each bone that has a collider.
  Result<void> add_tracks(recording::Take& take) const;
  /// Call it after each step, before the take sees that step.
  void place_tracks(const World& world, recording::Take& take) const;

  const std::vector<Actor>& actors() const { return actors_; }
  const std::vector<Car>& cars() const { return cars_; }
  /// Of every body that a character has had.
  const std::map<BodyId, std::string>& names() const { return names_; }

 private:
  Result<void> direct(World& world, Actor& actor, uint32_t step);
  void name_bodies(const Actor& actor);

  const SceneFile* scene_;
  std::vector<Actor> actors_;
  std::vector<Car> cars_;
  std::map<BodyId, std::string> names_;
};

}  // namespace rubble::baking
