// An imported, animated character punches through a wall, and then falls as a ragdoll.
#include <rubble/character.hpp>
#include <rubble/import.hpp>

#include "example.hpp"

int main(int argc, char** argv) {
  if (argc != 3) fail({"usage: character ASSET.rgc SKELETON.glb"});
  const rubble::Collection asset = must(rubble::load_collection(argv[1]));
  const rubble::Skeleton skeleton = must(rubble::import_skeleton(argv[2]));
  if (skeleton.clips.empty()) fail({"the skeleton has no clip"});
  const rubble::Clip& clip = skeleton.clips[0];

  rubble::World world;
  must(world.add_body({.shape = rubble::Plane{}, .motion = rubble::Motion::Static}));
  must(world.add_destructible(
      asset, {.material = rubble::materials::brick, .position = {0, -asset.bounds().low.y, 0}}));
  must(world.add_field({.effect = rubble::Anchor{}, .region = rubble::Region::below(0.05f)}));

  const rubble::Transform frame{.position = {0, 0, -3.45f}};
  rubble::Character golem = must(rubble::Character::create(world, skeleton));
  must(golem.set_pose(world, frame, must(rubble::pose_of(skeleton, clip, 0))));

  const float dt = 1.0f / 60;
  size_t cracks = 0;
  while (world.time() < clip.duration() + 2) {
    // A game with an animation system of its own passes that system's bones here.
    const float next = float(world.time()) + dt;
    if (next <= clip.duration())
      must(golem.set_target(world, frame, must(rubble::pose_of(skeleton, clip, next))));
    else
      must(golem.start_ragdoll(world));
    must(world.step(dt));
    cracks += world.events().breaks.size();
  }
  std::printf("%zu cracks; its hips lie at %.1f m\n", cracks,
              must(golem.bone_transforms(world))[0].position.y);
}
