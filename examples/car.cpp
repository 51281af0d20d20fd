// A car drives through a wall, and brakes.
#include <rubble/vehicle.hpp>

#include "example.hpp"

int main(int argc, char** argv) {
  if (argc != 2) fail({"usage: car ASSET.rgc"});
  const rubble::Collection asset = must(rubble::load_collection(argv[1]));

  rubble::World world;
  must(world.add_body({.shape = rubble::Plane{}, .motion = rubble::Motion::Static}));
  must(world.add_destructible(
      asset, {.material = rubble::materials::plaster, .position = {0, -asset.bounds().low.y, 0}}));

  rubble::VehicleOptions options{.chassis = {.shape = rubble::Box{{1.6f, 0.6f, 4}},
                                             .material = {.density = 350},
                                             .position = {0, 0.6f, -25}}};
  for (const float z : {1.3f, -1.3f})
    for (const float x : {0.8f, -0.8f})
      options.wheels.push_back({.position = {x, -0.35f, z}, .steers = z > 0});
  rubble::Vehicle car = must(rubble::Vehicle::create(world, options));

  const float dt = 1.0f / 60;
  size_t cracks = 0;
  while (world.time() < 6) {
    const bool is_through = must(world.body(car.chassis())).position.z > 2;
    must(car.drive(world, {.throttle = float(!is_through), .brake = float(is_through)}, dt));
    must(world.step(dt));
    // A game would draw the chassis, and car.wheels(world).
    cracks += world.events().breaks.size();
  }
  const rubble::BodyState end = must(world.body(car.chassis()));
  std::printf("%zu cracks; the car is %.0f m past the wall, at %.0f m/s\n", cracks, end.position.z,
              length(end.velocity));
}
