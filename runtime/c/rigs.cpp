// Characters and vehicles.
#include <rubble/character.hpp>
#include <rubble/vehicle.hpp>

#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

struct rubble_character : InWorld<Character> {
  std::vector<Transform> bone_transforms{};
};
struct rubble_vehicle : InWorld<Vehicle> {};

namespace {

constexpr auto kBone =
    MEMBERS(m.parent, m.position, m.rotation, m.scale, m.axis, m.swing, m.min_twist, m.max_twist);
constexpr auto kCharacter = MEMBERS(m.position, m.rotation, m.damping, m.filter, m.contact_events);
constexpr auto kWheel = MEMBERS(m.position, m.radius, m.travel, m.stiffness, m.damping, m.grip,
                                m.cornering, m.steers, m.driven);
constexpr auto kVehicle = MEMBERS(m.drive_force, m.power, m.brake_force, m.turning_radius,
                                  m.rolling_resistance, m.ground_layers);
constexpr auto kControls = MEMBERS(m.throttle, m.brake, m.steering);

Compound collider_of(const Shape& shape) {
  const auto* compound = std::get_if<Compound>(&shape);
  return compound ? *compound : Compound{{{shape}}};
}

}  // namespace

DEFAULTS(rubble_bone) { return convert<rubble_bone>(Bone{}, kBone); }
DEFAULTS(rubble_character_options) {
  return convert<rubble_character_options>(CharacterOptions{}, kCharacter);
}
DEFAULTS(rubble_wheel) { return convert<rubble_wheel>(Wheel{}, kWheel); }
DEFAULTS(rubble_vehicle_options) {
  return convert<rubble_vehicle_options>(VehicleOptions{}, kVehicle);
}
DEFAULTS(rubble_vehicle_controls) {
  return convert<rubble_vehicle_controls>(VehicleControls{}, kControls);
}

rubble_error* rubble_character_create(rubble_world* world, const rubble_bone* bones, size_t count,
                                      const rubble_character_options* options,
                                      rubble_character** character) {
  return create(character, [&]() -> InWorld<Character> {
    Skeleton skeleton;
    for (const rubble_bone& bone : read_all(bones, count, "bones")) {
      Bone& added = skeleton.bones.emplace_back(convert<Bone>(bone, kBone));
      if (bone.collider) added.collider = collider_of(bone.collider->it);
    }
    const auto given = READ(options);
    auto wanted = convert<CharacterOptions>(given, kCharacter);
    wanted.material = material_of(given.material, wanted.material);
    return {direct(world), must(Character::create(*world->it, skeleton, wanted))};
  });
}

rubble_error* rubble_character_copy(const rubble_character* character, rubble_character** copy) {
  return create(copy, [&]() -> InWorld<Character> { return NEED(character); });
}

void rubble_character_free(rubble_character* character) { delete character; }

rubble_error* rubble_character_set_target(rubble_character* character, rubble_transform frame,
                                          const rubble_transform* bones, size_t count) {
  return guard([&] {
    World& world = *NEED(character).world;
    must(character->it.set_target(world, cpp(frame), vector_of<Transform>(SPAN(bones, count))));
  });
}

rubble_error* rubble_character_set_pose(rubble_character* character, rubble_transform frame,
                                        const rubble_transform* bones, size_t count) {
  return guard([&] {
    World& world = *NEED(character).world;
    must(character->it.set_pose(world, cpp(frame), vector_of<Transform>(SPAN(bones, count))));
  });
}

rubble_error* rubble_character_start_ragdoll(rubble_character* character) {
  return guard([&] { must(NEED(character).it.start_ragdoll(*character->world)); });
}

rubble_error* rubble_character_remove(rubble_character* character) {
  return guard([&] { NEED(character).it.remove(*character->world); });
}

rubble_error* rubble_character_describe(rubble_character* character, rubble_character_view* view) {
  return guard([&] {
    const Character& it = NEED(character).it;
    character->bone_transforms = must(it.bone_transforms(*character->world));
    WRITE(view, {.bone_count = it.bodies().size(),
                 .bone_transforms = c(character->bone_transforms.data()),
                 .bodies = c(it.bodies().data()),
                 .is_ragdoll = it.is_ragdoll()});
  });
}

rubble_error* rubble_vehicle_create(rubble_world* world, const rubble_vehicle_options* options,
                                    rubble_vehicle** vehicle) {
  return create(vehicle, [&]() -> InWorld<Vehicle> {
    const auto given = READ(options);
    auto wanted = convert<VehicleOptions>(given, kVehicle);
    wanted.chassis = body_of(given.chassis);
    for (const rubble_wheel& wheel : read_all(given.wheels, given.wheel_count, "wheels"))
      wanted.wheels.push_back(convert<Wheel>(wheel, kWheel));
    return {direct(world), must(Vehicle::create(*world->it, wanted))};
  });
}

rubble_error* rubble_vehicle_copy(const rubble_vehicle* vehicle, rubble_vehicle** copy) {
  return create(copy, [&]() -> InWorld<Vehicle> { return NEED(vehicle); });
}

void rubble_vehicle_free(rubble_vehicle* vehicle) { delete vehicle; }

rubble_error* rubble_vehicle_drive(rubble_vehicle* vehicle, const rubble_vehicle_controls* controls,
                                   float dt) {
  return guard([&] {
    must(NEED(vehicle).it.drive(*vehicle->world,
                                convert<VehicleControls>(READ(controls), kControls), dt));
  });
}

rubble_error* rubble_vehicle_chassis(const rubble_vehicle* vehicle, rubble_body_id* body) {
  return guard([&] { NEED(body) = c(NEED(vehicle).it.chassis()); });
}

rubble_error* rubble_vehicle_wheel(const rubble_vehicle* vehicle, size_t index,
                                   rubble_wheel_state* state) {
  return guard([&] {
    const std::vector<WheelState> wheels = must(NEED(vehicle).it.wheels(*vehicle->world));
    WRITE_MEMBERS(state, row(wheels, index, "the wheel"), m.pose, m.ground, m.compression, m.load,
                  m.skidding);
  });
}
