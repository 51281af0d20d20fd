// Collections and caches, and the first things that a program does with them.
#include <rubble/player.hpp>
#include <rubble/world.hpp>

#include "fuzz/edits.hpp"
#include "support/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace rubble;
  static const fuzz::Sample kCollection("wall.rgc", FileKind::Collection),
      kCache("shot.rcache", FileKind::Cache);
  static const test::ScratchFolder kFolder;
  fuzz::Input input(data, size);
  if (input.number(1) % 3 == 0) {
    const auto collection = load_collection(kFolder.write("a.rgc", kCollection.changed(input)));
    if (World world; collection && world.add_destructible(*collection)) world.step(0.01f);
  } else if (const auto cache = load_cache(kFolder.write("a.rcache", kCache.changed(input)))) {
    const uint32_t last = cache->frame_count() - 1;
    for (const uint32_t frame : {0u, last / 2, last}) {
      cache->frame(frame);
      cache->bonds(0, frame);
    }
    cache->events({0, last + 1});
    if (auto player = Player::create(*cache)) player->advance(0.11);
  }
  return 0;
}
