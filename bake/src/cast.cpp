#include "cast.hpp"

#include <algorithm>
#include <cmath>

#include "job.hpp"
#include "text.hpp"
#include "wheel_mesh.hpp"

namespace rubble::baking {
namespace {

float clip_time(const SceneFile::Character& entry, double time) {
  const double elapsed = entry.clip_time + entry.clip_speed * time;
  const double duration = entry.clip.duration();
  if (!entry.loop || duration == 0) return float(elapsed);
  return float(elapsed - duration * std::floor(elapsed / duration));
}

Result<std::vector<Transform>> bones_at(const SceneFile::Character& entry, double time) {
  return pose_of(entry.skeleton, entry.clip, clip_time(entry, time));
}

std::string bone_name(const SceneFile::Character& entry, size_t bone) {
  return entry.name + "_" + entry.skeleton.bones[bone].name;
}

VehicleControls controls_at(const SceneFile& scene, const SceneFile::Vehicle& settings,
                            uint32_t step) {
  const auto next = std::ranges::partition_point(
      settings.controls, [&](const auto& entry) { return scene.step_at(entry.time) <= step; });
  return next == settings.controls.begin() ? VehicleControls{} : next[-1].controls;
}

}  // namespace

Result<void> Cast::add(World& world, const SceneFile::Character& entry) {
  Result<Character> character = Character::create(world, entry.skeleton, entry.options);
  if (!character) return character.error();
  const auto bones = bones_at(entry, 0);
  if (!bones) return bones.error();
  if (auto set = character->set_pose(world, pose_at(entry.keyframes, 0), *bones); !set) return set;
  actors_.push_back({&entry, *character, *character->bone_transforms(world)});
  name_bodies(actors_.back());
  return {};
}

Result<BodyId> Cast::add(World& world, const SceneFile::Body& entry,
                         const SceneFile::Vehicle& settings, const JobContext& context) {
  VehicleOptions options = settings.options;
  options.chassis = entry.options;
  const Result<Vehicle> vehicle = Vehicle::create(world, options);
  if (!vehicle) return vehicle.error();
  cars_.push_back({&entry, &settings, *vehicle, *vehicle->wheels(world)});

  float most = 0;
  for (const Wheel& wheel : options.wheels) most += wheel.stiffness * wheel.travel;
  const float mass = world.body(vehicle->chassis())->mass;
  if (mass * length(scene_->world.gravity) > most)
    warn(context, entry.place + ": at " + to_text(rounded(mass, 3)) +
                      " kg it is too heavy for its springs; lower its density, or stiffen them");
  return vehicle->chassis();
}

void Cast::name_bodies(const Actor& actor) {
  const std::span<const BodyId> bodies = actor.character.bodies();
  for (size_t bone = 0; bone < bodies.size(); ++bone)
    if (bodies[bone]) names_[bodies[bone]] = bone_name(*actor.entry, bone);
}

Result<void> Cast::direct(World& world, Actor& actor, uint32_t step) {
  const SceneFile::Character& entry = *actor.entry;
  if (entry.ragdoll_at && scene_->step_at(*entry.ragdoll_at) == step) {
    if (auto started = actor.character.start_ragdoll(world); !started) return started;
    actor.is_ragdoll = true;
    name_bodies(actor);
    return {};
  }
  const double now = step / scene_->fps, next = (step + 1) / scene_->fps;
  const auto before = bones_at(entry, now), bones = bones_at(entry, next);
  if (!bones) return bones.error();
  const Transform frame = pose_at(entry.keyframes, next);
  // One that holds still is left alone, so that what rests on it can sleep.
  if (*bones == *before && frame == pose_at(entry.keyframes, now)) return {};
  return actor.character.set_target(world, frame, *bones);
}

Result<void> Cast::direct(World& world, uint32_t step) {
  for (Actor& actor : actors_)
    if (!actor.removed && !actor.is_ragdoll)
      if (auto done = direct(world, actor, step); !done)
        return at(actor.entry->place, done.error());
  for (Car& car : cars_) {
    if (!world.body(car.vehicle.chassis())) continue;
    const VehicleControls controls = controls_at(*scene_, *car.settings, step);
    if (auto done = car.vehicle.drive(world, controls, float(1 / scene_->fps)); !done)
      return at(car.entry->place, done.error());
  }
  return {};
}

void Cast::follow(World& world) {
  for (Actor& actor : actors_) {
    auto bones = actor.character.bone_transforms(world);
    actor.removed = !bones;
    // What is left would hang together no longer.
    if (actor.removed)
      actor.character.remove(world);
    else
      actor.bones = std::move(*bones);
  }
  for (Car& car : cars_)
    if (auto wheels = car.vehicle.wheels(world)) car.wheels = std::move(*wheels);
}

Result<void> Cast::add_tracks(recording::Take& take) const {
  for (const Car& car : cars_)
    for (size_t i = 0; i < car.wheels.size(); ++i) {
      const TriangleMesh shape(wheel_mesh(car.settings->options.wheels[i].radius));
      if (auto added = take.add_part(car.entry->name + "_wheel_" + std::to_string(i), shape);
          !added)
        return added;
    }
  for (const Actor& actor : actors_)
    for (size_t i = 0; i < actor.bones.size(); ++i)
      if (const Compound& shape = actor.entry->skeleton.bones[i].collider; !shape.parts.empty())
        if (auto added = take.add_part(bone_name(*actor.entry, i), shape); !added) return added;
  return {};
}

void Cast::place_tracks(const World& world, recording::Take& take) const {
  uint32_t part = 0;
  for (const Car& car : cars_) {
    const Result<BodyState> chassis = world.body(car.vehicle.chassis());
    for (const WheelState& wheel : car.wheels) {
      if (chassis)
        take.attach(part, car.vehicle.chassis(),
                    inverse(Transform{chassis->position, chassis->rotation}) * wheel.pose);
      ++part;
    }
  }
  for (const Actor& actor : actors_)
    for (size_t i = 0; i < actor.bones.size(); ++i) {
      if (actor.entry->skeleton.bones[i].collider.parts.empty()) continue;
      if (!actor.removed) take.attach(part, actor.character.bodies()[i]);
      ++part;
    }
}

}  // namespace rubble::baking
