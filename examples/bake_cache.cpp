// Bakes a scene file to a cache, and exports that as an animation.
#include <rubble/bake.hpp>
#include <rubble/export.hpp>

#include "example.hpp"

int main(int argc, char** argv) {
  if (argc != 4) fail({"usage: bake_cache SCENE.json OUT.rcache OUT.glb"});

  const auto baked =
      rubble::bake(argv[1], {.cache = argv[2]}, {.executor = rubble::make_executor()});
  if (!baked) fail(baked.error());

  const auto cache = rubble::load_cache(argv[2]);
  if (!cache) fail(cache.error());
  if (auto done = rubble::export_cache(*cache, argv[3]); !done) fail(done.error());

  std::printf("%u frames, %zu broken bonds\n", cache->frame_count(), size_t(baked->broken_bonds));
}
