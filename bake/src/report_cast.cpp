#include "report_parts.hpp"

namespace rubble::baking {
namespace {

Json character_json(const Cast::Actor& actor) {
  Json bones = Json::array();
  for (size_t i = 0; i < actor.bones.size(); ++i) {
    const Bone& bone = actor.entry->skeleton.bones[i];
    bones.push_back({{"name", bone.name},
                     {"position", json_of(actor.bones[i].position)},
                     {"rotation", json_of(actor.bones[i].rotation)},
                     {"collider", !bone.collider.parts.empty()}});
  }
  return {{"name", actor.entry->name},
          {"ragdoll", actor.is_ragdoll},
          {"removed", actor.removed},
          {"bones", bones}};
}

Json vehicle_json(const Cast::Car& car) {
  Json wheels = Json::array();
  for (const WheelState& wheel : car.wheels)
    wheels.push_back({{"position", json_of(wheel.pose.position)},
                      {"rotation", json_of(wheel.pose.rotation)},
                      {"grounded", bool(wheel.ground)},
                      {"compression", wheel.compression},
                      {"load", wheel.load},
                      {"skidding", wheel.skidding}});
  return {{"name", car.entry->name}, {"wheels", wheels}};
}

}  // namespace

void add_cast(const Cast& cast, Json& report) {
  for (const Cast::Actor& actor : cast.actors())
    report["characters"].push_back(character_json(actor));
  for (const Cast::Car& car : cast.cars()) report["vehicles"].push_back(vehicle_json(car));
}

}  // namespace rubble::baking
