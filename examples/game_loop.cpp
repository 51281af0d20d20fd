// A game's loop, with physics on a thread of its own. docs/integration.md walks through it.
#include <algorithm>
#include <rubble/scene.hpp>
#include <vector>

#include "example.hpp"

/// Stands for one of your engine's objects.
struct Entity {
  std::vector<rubble::Transform> parts;
  int dust_puffs = 0;
};

int main(int argc, char** argv) {
  if (argc != 2) fail({"usage: game_loop ASSET.rgc"});

  rubble::Scene scene = must(rubble::Scene::create(
      {.world = {.executor = rubble::make_executor()}, .buffering = rubble::Buffering::Double}));
  rubble::SceneWorld& world = scene.world();

  const rubble::Collection asset = must(rubble::load_collection(argv[1]));
  Entity wall{std::vector<rubble::Transform>(asset.pieces().size())};
  must(world.add_body({.shape = rubble::Plane{}, .motion = rubble::Motion::Static}));
  must(world.add_destructible(
      asset, {.material = rubble::materials::concrete, .position = {0, -asset.bounds().low.y, 0}},
      {.user = &wall}));
  must(world.add_field({.effect = rubble::Anchor{}, .region = rubble::Region::below(0.05f)}));

  for (int frame = 0; frame < 200; ++frame) {
    const float dt = 1.0f / 100;
    const bool trigger_pulled = frame == 10;

    const rubble::Ray aim{.origin = {0, 1.7f, -3}, .direction = {0, 0, 1}};
    if (trigger_pulled && !must(world.cast_ray(aim)).empty())
      must(world.add_body({.shape = rubble::Sphere{0.15f},
                           .material = {.density = 7800},
                           .position = aim.origin,
                           .velocity = aim.direction * 20}));

    must(scene.start_frame(dt));
    // The rest of the game runs here, while physics steps.
    must(scene.end_frame());

    for (const rubble::BodyOrPiece& what : world.moved())
      if (auto* entity = static_cast<Entity*>(world.user(what.destructible)))
        entity->parts[what.piece] = must(world.pose(what));
    for (const rubble::BreakEvent& crack : world.events().breaks)
      ++static_cast<Entity*>(world.user(crack.destructible))->dust_puffs;
    for (const rubble::CommandError& refused : world.errors()) fail(refused.error);
  }

  const auto is_out = [](const rubble::Transform& part) { return part.position.z > 0.5f; };
  std::printf("%d puffs of dust, %td pieces knocked out\n", wall.dust_puffs,
              std::ranges::count_if(wall.parts, is_out));
}
