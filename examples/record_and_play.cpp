// Records a falling asset. Then plays it in another world when a stone hits it, and half way
// through gives it to the solver.
#include <rubble/playback.hpp>
#include <rubble/recorder.hpp>

#include "example.hpp"

constexpr float kStep = 1.0f / 60;

static void add_ground(rubble::World& world) {
  must(world.add_body({.shape = rubble::Plane{}, .motion = rubble::Motion::Static}));
}

static void record(const rubble::Collection& asset, const char* path) {
  rubble::World world;
  add_ground(world);
  const rubble::DestructibleId wall =
      must(world.add_destructible(asset, {.material = rubble::materials::concrete,
                                          .position = {0, 5, 0},
                                          .angular_velocity = {1, 0, 0}}));

  rubble::Recorder recorder = must(rubble::Recorder::create(path, world, {.ground = true}));
  must(recorder.add("wall", wall));
  must(recorder.record());
  for (int step = 0; step < 120; ++step) {
    must(world.step(kStep));
    must(recorder.record());
  }
  must(recorder.finish());
}

int main(int argc, char** argv) {
  if (argc != 3) fail({"usage: record_and_play ASSET.rgc OUT.rcache"});
  record(must(rubble::load_collection(argv[1])), argv[2]);

  rubble::World world;
  add_ground(world);
  rubble::Playback playback =
      must(rubble::Playback::create(world, must(rubble::load_cache(argv[2])),
                                    {.start_after = rubble::kNever, .start_on_hit = 2}));
  must(world.add_body(
      {.shape = rubble::Sphere{0.1f}, .position = {0, 5, -5}, .velocity = {0, 0, 20}}));

  size_t events = 0;
  while (playback.time() < playback.duration() / 2 && world.time() < 10) {
    must(playback.advance(kStep));
    must(world.step(kStep));
    // A game would draw playback.frame(), and make dust and sound for each event.
    events += playback.events().size();
  }
  const rubble::DestructibleId wall =
      must(playback.hand_over_destructible(0, {.material = rubble::materials::concrete}));
  std::printf("%zu events, then %zu live pieces at %.1f s\n", events,
              world.piece_transforms(wall).size(), world.time());
}
