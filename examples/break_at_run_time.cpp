// What a game does: loads a fractured asset, shoots it, and reads what happened after each step.
// It links the solver alone, and so neither CGAL nor Assimp.
#include <rubble/world.hpp>

#include "example.hpp"

int main(int argc, char** argv) {
  if (argc != 2) fail({"usage: break_at_run_time ASSET.rgc"});
  const auto asset = rubble::load_collection(argv[1]);
  if (!asset) fail(asset.error());
  const rubble::Bounds bounds = asset->bounds();

  rubble::World world({.executor = rubble::make_executor()});
  world.add_body({.shape = rubble::Plane{}, .motion = rubble::Motion::Static});
  const auto wall = world.add_destructible(
      *asset, {.material = rubble::materials::concrete, .position = {0, -bounds.low.y, 0}});
  if (!wall) fail(wall.error());
  world.add_field({.effect = rubble::Anchor{}, .region = rubble::Region::below(0.05f)});
  world.add_body({.shape = rubble::Sphere{0.15f},
                  .material = {.density = 7800},
                  .position = {bounds.center().x, 0.6f * bounds.size().y, bounds.low.z - 3},
                  .velocity = {0, 0, 20}});

  size_t cracks = 0;
  for (int frame = 0; frame < 120; ++frame) {
    if (auto stepped = world.step(1.0f / 60); !stepped) fail(stepped.error());
    // A game would spawn dust at each break's position, and draw world.piece_transforms(*wall).
    cracks += world.events().breaks.size();
  }

  size_t loose = 0;
  for (uint32_t piece = 0; piece < asset->pieces().size(); ++piece)
    loose += !world.piece(*wall, piece)->fixed;
  std::printf("%zu cracks, %zu loose pieces\n", cracks, loose);
}
