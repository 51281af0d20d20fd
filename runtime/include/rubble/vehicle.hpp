// A car: one dynamic body, on wheels that are rays. In its frame, z is ahead, y up and x left.
#pragma once

#include <rubble/result.hpp>
#include <rubble/world.hpp>
#include <vector>

namespace rubble {

/// The defaults suit a quarter of a car of 1,200 kg.
struct Wheel {
  Vec3 position{};          ///< Of its centre in the chassis's frame, with no load on it.
  float radius = 0.33f;     ///< m
  float travel = 0.25f;     ///< m by which it can rise.
  float stiffness = 30000;  ///< N/m
  float damping = 2500;     ///< N·s/m
  float grip = 1;           ///< The tyre's coefficient of friction.
  float cornering = 20;     ///< Force sideways, over the load, for each radian of slip.
  bool steers = false;
  bool driven = true;
};

struct VehicleOptions {
  BodyOptions chassis{};  ///< Dynamic.
  std::vector<Wheel> wheels{};
  float drive_force = 6000;   ///< N at full throttle, shared by the driven wheels.
  float power = 100e3f;       ///< W; it limits that force at speed.
  float brake_force = 20000;  ///< N, shared by all the wheels.
  /// m at full lock, midway between the wheels that do not steer.
  float turning_radius = 5;
  float rolling_resistance = 0.015f;    ///< As a share of the load.
  uint32_t ground_layers = kAllLayers;  ///< The wheels stand on what has these `query_layers`.
};

struct VehicleControls {
  float throttle = 0;  ///< From -1, for reverse, to 1.
  float brake = 0;     ///< From 0 to 1.
  float steering = 0;  ///< From -1, for right, to 1.
};

struct WheelState {
  Transform pose;         ///< In the world. Its axle is along x.
  BodyOrPiece ground;     ///< Nothing while it is in the air.
  float compression = 0;  ///< m
  // In the last step.
  float load = 0;  ///< N
  bool skidding = false;
};

/// It is a plain value that names a body in one world, which every call must be given. Copy it with
/// World::snapshot(), and put the copy back with World::restore().
class Vehicle {
 public:
  static Result<Vehicle> create(World& world, const VehicleOptions& options);

  /// Call it before each World::step(), with the same `dt`.
  Result<void> drive(World& world, const VehicleControls& controls, float dt);

  /// An ordinary body. Remove it from the world to be rid of the vehicle.
  BodyId chassis() const { return chassis_; }
  /// In the order of the options.
  Result<std::vector<WheelState>> wheels(const World& world) const;

 private:
  struct Memory {
    float angle = 0, spin = 0;  // rad and rad/s, about the axle.
    float load = 0;
    bool skidding = false;
  };
  Vehicle() = default;

  VehicleOptions options_;
  BodyId chassis_;
  Vec3 center_;  // Of mass. This and the inertia are in the chassis's frame.
  Mat3 inverse_inertia_;
  float steering_ = 0;
  std::vector<Memory> memories_;
};

}  // namespace rubble
