#include <algorithm>
#include <array>
#include <numbers>
#include <rubble/vehicle.hpp>

#include "core/limits.hpp"
#include "solver/checks.hpp"
#include "solver/rotation.hpp"
#include "vehicle/tyres.hpp"

namespace rubble {
namespace {

bool is_amount(float value) { return value >= 0 && value <= kLargest; }
bool is_size(float value) { return value >= 1e-6f && value <= kLargest; }

Result<void> check(const VehicleOptions& options) {
  if (options.chassis.motion != Motion::Dynamic) return Error{"a chassis must be dynamic"};
  if (options.wheels.empty()) return Error{"a vehicle needs at least one wheel"};
  if (!std::ranges::all_of(std::array{options.drive_force, options.power, options.brake_force,
                                      options.rolling_resistance},
                           is_amount))
    return Error{"a vehicle's forces, power and rolling resistance must be from 0 to 1e9"};
  if (!is_size(options.turning_radius))
    return Error{"a vehicle's turning radius must be from 1e-6 to 1e9"};
  for (size_t i = 0; i < options.wheels.size(); ++i) {
    const Wheel& wheel = options.wheels[i];
    const auto fault = [&](const char* what) { return Error{"wheel " + std::to_string(i) + what}; };
    if (!in_range(wheel.position)) return fault(": its position must be finite and under 1e9");
    if (!is_size(wheel.radius) || !is_size(wheel.cornering))
      return fault(": its radius and cornering must be from 1e-6 to 1e9");
    if (!std::ranges::all_of(std::array{wheel.travel, wheel.stiffness, wheel.damping, wheel.grip},
                             is_amount))
      return fault(": its travel, stiffness, damping and grip must be from 0 to 1e9");
  }
  return {};
}

/// In the chassis's frame. Every axle points at one centre, which is in line with the wheels that
/// do not steer, or with the middle of all if there are none (Ackermann's geometry).
Quat steered(const VehicleOptions& options, const Wheel& wheel, float steering) {
  if (!wheel.steers) return {};
  const bool all_steer = std::ranges::all_of(options.wheels, &Wheel::steers);
  float sum = 0, count = 0;
  for (const Wheel& other : options.wheels) {
    if (other.steers && !all_steer) continue;
    sum += other.position.z;
    ++count;
  }
  const float curvature = steering / options.turning_radius;
  const Vec3 ahead = normalized(
      Vec3{curvature * (wheel.position.z - sum / count), 0, 1 - curvature * wheel.position.x});
  const Quat turn{0, ahead.x, 0, 1 + ahead.z};
  return is_rotation(turn) ? normalized(turn) : Quat{};
}

/// N, for each driven wheel.
float traction(const VehicleOptions& options, float throttle, float speed) {
  const float most =
      options.drive_force * speed > options.power ? options.power / speed : options.drive_force;
  return throttle * most / float(std::ranges::count_if(options.wheels, &Wheel::driven));
}

}  // namespace

Result<Vehicle> Vehicle::create(World& world, const VehicleOptions& options) {
  if (auto valid = check(options); !valid) return valid.error();
  const BodyOptions& given = options.chassis;
  const auto chassis = world.add_body(given);
  if (!chassis) return chassis.error();
  Vehicle vehicle;
  vehicle.options_ = options;
  vehicle.options_.chassis = {};  // A copy need not carry its shape.
  vehicle.chassis_ = *chassis;
  vehicle.memories_.resize(options.wheels.size());

  // A twist about each axis shows the inertia, and the origin's velocity shows the centre of mass.
  const float mass = world.body(*chassis)->mass;
  world.set_pose(*chassis, {});
  const auto twisted = [&](Vec3 arm, Vec3 direction) {
    world.set_velocity(*chassis, {});
    world.apply_impulse(*chassis, direction * mass, arm);
    world.apply_impulse(*chassis, direction * -mass, {});
    return *world.body(*chassis);
  };
  const BodyState x = twisted({0, 1, 0}, {0, 0, 1}), y = twisted({0, 0, 1}, {1, 0, 0}),
                  z = twisted({1, 0, 0}, {0, 1, 0});
  const Mat3 spins{x.angular_velocity, y.angular_velocity, z.angular_velocity};
  const Mat3 center_cross = Mat3{x.velocity, y.velocity, z.velocity} * inverse(spins);
  vehicle.center_ = {center_cross.y.z, center_cross.z.x, center_cross.x.y};
  vehicle.inverse_inertia_ = spins * (1 / mass);
  world.set_pose(*chassis, {given.position, given.rotation});
  world.set_velocity(*chassis, given.velocity, given.angular_velocity);
  return vehicle;
}

Result<void> Vehicle::drive(World& world, const VehicleControls& controls, float dt) {
  if (!(std::abs(controls.throttle) <= 1 && std::abs(controls.steering) <= 1))
    return Error{"the throttle and the steering must be from -1 to 1"};
  if (!(controls.brake >= 0 && controls.brake <= 1)) return Error{"the brake must be from 0 to 1"};
  if (auto valid = checks::of_step(dt); !valid) return valid;
  const auto body = world.body(chassis_);
  if (!body) return body.error();
  steering_ = controls.steering;

  // The impulses come at the start of a step, and gravity all through it.
  const Vec3 fall = world.options().gravity * dt, arm = body->rotation * center_;
  const Mat3 axes = to_matrix(body->rotation);
  driving::Chassis chassis{
      body->position + arm, body->velocity + cross(body->angular_velocity, arm) + fall / 2,
      body->angular_velocity, 1 / body->mass, axes * inverse_inertia_ * transposed(axes)};

  std::vector<driving::Tyre> tyres;
  for (const Wheel& wheel : options_.wheels) {
    const auto ground =
        driving::find_ground(world, *body, wheel, {options_.ground_layers, chassis_});
    if (!ground) continue;
    driving::Tyre& tyre = tyres.emplace_back(driving::Tyre{&wheel, *ground});
    const Vec3 normal = ground->hit.normal, velocity = tyre.velocity(chassis);
    const Vec3 axle = body->rotation * steered(options_, wheel, steering_) * Vec3{1, 0, 0};
    tyre.ahead = normalized(cross(axle, normal));
    tyre.left = cross(normal, tyre.ahead);
    tyre.rising = dot(velocity - fall, normal);
    if (wheel.driven)
      tyre.drive = traction(options_, controls.throttle, std::abs(dot(velocity, tyre.ahead)));
    tyre.brake = controls.brake * options_.brake_force / float(options_.wheels.size());
    tyre.rolling = options_.rolling_resistance;
  }
  driving::solve(chassis, tyres, dt);

  for (Memory& memory : memories_) memory = {memory.angle, controls.brake > 0 ? 0 : memory.spin};
  for (const driving::Tyre& tyre : tyres) {
    const Hit& hit = tyre.ground.hit;
    world.apply_impulse(chassis_, tyre.impulse(), hit.position);
    world.apply_impulse(hit.what, tyre.impulse() * -tyre.ground.push, hit.position);
    Memory& memory = memories_[tyre.wheel - options_.wheels.data()];
    const bool is_locked = tyre.skidding && tyre.brake * dt > tyre.wheel->grip * tyre.load;
    memory.spin = is_locked ? 0 : dot(tyre.velocity(chassis), tyre.ahead) / tyre.wheel->radius;
    memory.load = tyre.load / dt;
    memory.skidding = tyre.skidding;
  }
  for (Memory& memory : memories_)
    memory.angle = std::remainder(memory.angle + memory.spin * dt, 2 * std::numbers::pi_v<float>);
  return {};
}

Result<std::vector<WheelState>> Vehicle::wheels(const World& world) const {
  const auto body = world.body(chassis_);
  if (!body) return body.error();
  std::vector<WheelState> states;
  states.reserve(memories_.size());
  for (size_t i = 0; i < memories_.size(); ++i) {
    const Wheel& wheel = options_.wheels[i];
    const Memory& memory = memories_[i];
    const auto ground =
        driving::find_ground(world, *body, wheel, {options_.ground_layers, chassis_});
    const float compression = ground ? std::min(ground->compression, wheel.travel) : 0;
    const Transform local{
        wheel.position + Vec3{0, compression, 0},
        normalized(steered(options_, wheel, steering_) * rotation_by({memory.angle, 0, 0}))};
    states.push_back({Transform{body->position, body->rotation} * local,
                      ground ? ground->hit.what : BodyOrPiece(), compression, memory.load,
                      memory.skidding});
  }
  return states;
}

}  // namespace rubble
