#include "scene/readers.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kTravel{0, 1e6, "m"};
constexpr Limits kSpring{0, 1e9, "N/m"};
constexpr Limits kDamper{0, 1e9, "N·s/m"};
constexpr Limits kGrip{0, 100};
constexpr Limits kCornering{0.01, 1e6, "1/rad"};
constexpr Limits kWheelForce{0, 1e9, "N"};
constexpr Limits kPower{0, 1e9, "W"};
constexpr Limits kEitherWay{-1, 1};

Table wheel_keys(Wheel& wheel) {
  return {{"radius", into(wheel.radius, kLength)},
          {"travel", into(wheel.travel, kTravel)},
          {"stiffness", into(wheel.stiffness, kSpring)},
          {"damping", into(wheel.damping, kDamper)},
          {"grip", into(wheel.grip, kGrip)},
          {"cornering", into(wheel.cornering, kCornering)},
          {"steers", into(wheel.steers)},
          {"driven", into(wheel.driven)}};
}

std::vector<SceneFile::TimedControls> read_controls(const Node& list) {
  std::vector<SceneFile::TimedControls> all;
  SceneFile::TimedControls next;
  for (const Node& item : list.items()) {
    item.read({{"time", into(next.time, kTime), kRequired},
               {"throttle", into(next.controls.throttle, kEitherWay)},
               {"brake", into(next.controls.brake, kShare)},
               {"steering", into(next.controls.steering, kEitherWay)}});
    if (!all.empty() && next.time <= all.back().time)
      item.at("time").fail("must be later than the one before, which is at " +
                           to_text(all.back().time) + " s");
    all.push_back(next);
  }
  return all;
}

}  // namespace

SceneFile::Vehicle read_vehicle(const Node& node, const Layers& layers) {
  SceneFile::Vehicle vehicle;
  VehicleOptions& options = vehicle.options;
  Wheel usual;
  const auto wheels = [&](const Node& list) {
    for (const Node& item : list.items()) {
      Wheel& wheel = options.wheels.emplace_back(usual);
      item.read(Table{{"position", into(wheel.position, kCoordinate), kRequired}} +
                wheel_keys(wheel));
    }
    if (options.wheels.empty()) list.fail("expected at least one wheel");
  };
  node.read(wheel_keys(usual) +
            Table{{"wheels", wheels, kRequired},
                  {"drive_force", into(options.drive_force, kWheelForce)},
                  {"power", into(options.power, kPower)},
                  {"brake_force", into(options.brake_force, kWheelForce)},
                  {"turning_radius", into(options.turning_radius, kLength)},
                  {"rolling_resistance", into(options.rolling_resistance, kShare)},
                  {"ground_layers",
                   [&](const Node& set) { options.ground_layers = layers.read_set(set); }},
                  {"controls", [&](const Node& list) { vehicle.controls = read_controls(list); }}});
  return vehicle;
}

}  // namespace rubble::baking
