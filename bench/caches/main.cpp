// How large a cache's motion is, and what it costs to seek in it and to play it.
#include <algorithm>
#include <rubble/playback.hpp>
#include <rubble/player.hpp>

#include "support.hpp"

using namespace rubble;
using namespace rubble::bench;

namespace {

/// The mean in each tenth of the cache, with nothing decoded beforehand.
Json seek_ms(const char* path, uint32_t frames) {
  constexpr uint32_t kSeeks = 8;
  Json tenths;
  for (uint32_t tenth = 0; tenth < 10; ++tenth) {
    double total = 0;
    for (uint32_t seek = 0; seek < kSeeks; ++seek) {
      const Cache cache = must(load_cache(path));
      const double began = processor_ms();
      must(cache.frame(uint32_t(uint64_t(frames) * (tenth * kSeeks + seek) / (10ull * kSeeks))));
      total += processor_ms() - began;
    }
    tenths.push_back(total / kSeeks);
  }
  return tenths;
}

template <class Step>
double mean_ms(uint32_t steps, const Step& step) {
  const double began = processor_ms();
  for (uint32_t i = 0; i < steps; ++i) step();
  return (processor_ms() - began) / steps;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) fail("usage: bench_caches X.rcache");
  const Cache cache = must(load_cache(argv[1]));
  const uint32_t frames = cache.frame_count();
  const auto dt = float(1 / cache.contents().fps);
  Json result{{"tracks", cache.contents().track_count()},
              {"frames", frames},
              {"motion_bytes", cache.motion_bytes()},
              {"seek_ms", seek_ms(argv[1], frames)}};

  Player player = must(Player::create(cache));
  result["player_ms"] = mean_ms(frames, [&] { must(player.advance(dt)); });
  World world;
  Playback playback = must(Playback::create(world, cache));
  result["playback_ms"] = mean_ms(frames, [&] {
    must(playback.advance(dt));
    must(world.step(dt));
  });
  print(result);
}
