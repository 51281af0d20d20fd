// A car against the formulas of statics and of driving.
#include <rubble/snapshot.hpp>
#include <rubble/vehicle.hpp>

#include "runtime/footage.hpp"

namespace rubble::test::vehicle_test {
namespace {

constexpr float kMass = 1200;

VehicleOptions saloon(float speed = 0) {
  VehicleOptions options{.chassis = {.shape = Box{{1.6f, 0.5f, 4}},
                                     .material = {.density = kMass / 3.2f},
                                     .position = {0, 0.53f, 0},
                                     .velocity = {0, 0, speed}}};
  for (const float z : {1.3f, -1.3f})
    for (const float x : {0.8f, -0.8f})
      options.wheels.push_back({.position = {x, -0.3f, z}, .steers = z > 0});
  return options;
}

struct Road {
  explicit Road(const VehicleOptions& options, Vec3 gravity = {0, -kGravity, 0})
      : world({.gravity = gravity}), car(must(Vehicle::create(world, options))) {
    add_ground(world);
  }

  BodyState drive(const VehicleControls& controls, float seconds, float dt = kFrame) {
    for (long steps = std::lround(seconds / dt); steps > 0; --steps) {
      must(car.drive(world, controls, dt));
      must(world.step(dt));
    }
    return state(world, car.chassis());
  }

  World world;
  Vehicle car;
};

TEST_CASE("a parked car sags as its springs say", "[vehicle]") {
  Road road(saloon());
  const BodyState parked = road.drive({}, 4, GENERATE(1.0f / 30, 1.0f / 60, 1.0f / 240));
  CHECK(length(Vec3{parked.position.x, 0, parked.position.z}) < 0.005f);
  for (const WheelState& wheel : must(road.car.wheels(road.world))) {
    CHECK(wheel.load == Approx(kMass * kGravity / 4).epsilon(0.01));
    CHECK(wheel.compression == Approx(kMass * kGravity / 4 / Wheel{}.stiffness).epsilon(0.02));
    CHECK(wheel.pose.position.y == Approx(Wheel{}.radius).margin(1e-3));
  }
}

TEST_CASE("a car gains speed by its force, and then by its power", "[vehicle]") {
  VehicleOptions options = saloon();
  options.rolling_resistance = 0;
  Road road(options);
  CHECK(road.drive({.throttle = 1}, 2).velocity.z == Approx(2 * 6000 / kMass).epsilon(0.02));
  const float before = road.drive({.throttle = 1}, 2).velocity.z;
  const float after = road.drive({.throttle = 1}, 3).velocity.z;
  CHECK(kMass * (after * after - before * before) / 2 == Approx(3 * options.power).epsilon(0.02));
}

TEST_CASE("a car with locked wheels stops in the distance that its grip allows", "[vehicle]") {
  VehicleOptions options = saloon(20);
  options.brake_force = 1e6f;
  const float grip = GENERATE(0.3f, 1.0f);
  for (Wheel& wheel : options.wheels) wheel.grip = grip;
  const BodyState end = Road(options).drive({.brake = 1}, 9);
  CHECK(end.position.z == Approx(20 * 20 / (2 * grip * kGravity)).epsilon(0.03));
  CHECK(std::abs(end.velocity.z) < 0.01f);
}

TEST_CASE("a slow car follows its turning circle", "[vehicle]") {
  VehicleOptions options = saloon(2);
  options.rolling_resistance = 0;
  const float steering = GENERATE(1.0f, -0.5f);
  const BodyState now = Road(options).drive({.steering = steering}, 3);
  CHECK((inverse(now.rotation) * now.velocity).z / now.angular_velocity.y ==
        Approx(options.turning_radius / steering).epsilon(0.03));
}

TEST_CASE("on a hill the brake holds a car, which rolls without it", "[vehicle]") {
  VehicleOptions options = saloon();
  options.rolling_resistance = 0;
  Road road(options, {0, -9.5f, 2.4f});
  const float settled = road.drive({.brake = 1}, 3).position.z;
  CHECK(road.drive({.brake = 1}, 10).position.z == Approx(settled).margin(0.005));
  CHECK(road.drive({}, 2).velocity.z == Approx(4.8).epsilon(0.02));
}

TEST_CASE("a car goes through a wall, and again after a rollback", "[vehicle]") {
  Road road(saloon(14));
  const DestructibleId wall = must(road.world.add_destructible(
      wall_of_blocks(), {.material = materials::brick, .position = {0, 1, 4}}));
  must(road.world.add_field({.effect = Anchor{}, .region = Region::below(0.05f)}));
  const Snapshot saved = road.world.snapshot();
  const Vehicle copy = road.car;
  CHECK(road.drive({.throttle = 1}, 1).position.z > 8);
  CHECK(count_clusters(road.world, wall) > 5);

  const uint64_t hash = road.world.state_hash();
  must(road.world.restore(saved));
  road.car = copy;
  road.drive({.throttle = 1}, 1);
  CHECK(road.world.state_hash() == hash);
}

TEST_CASE("a vehicle refuses nonsense", "[vehicle]") {
  Road road(saloon());
  check_error(road.car.drive(road.world, {.throttle = 2}, kFrame), "throttle");
  check_error(Vehicle::create(road.world, {}), "at least one wheel");
  check_error(Vehicle::create(road.world, {.wheels = {{.radius = 0}}}), "wheel 0");
  must(road.world.remove(road.car.chassis()));
  CHECK_FALSE(road.car.drive(road.world, {}, kFrame));
}

}  // namespace
}  // namespace rubble::test::vehicle_test
