// Writes a cache that objects join late, which no scene file can ask for. See playback.py.
//
// usage: write_late_cache COLLECTION.rgc OUTPUT.rcache
#include <rubble/cache.hpp>

#include "collection/cache_writer.hpp"

using namespace rubble;

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const Result<Collection> collection = load_collection(arguments[1]);
  Result<CacheWriter> writer =
      CacheWriter::create(arguments[2], {.fps = 24, .bodies = {{"early", Box{}}}});
  if (!collection || !writer) return 1;
  for (int index = 0; index < 10; ++index) {
    if (index == 3 && !writer->add_body("late", Box{})) return 1;
    if (index == 6 && !writer->add_destructible("later", *collection)) return 1;
    // Each object is at x = the frame, and y = the frame in which it joined.
    const auto x = float(index);
    CacheFrame frame;
    if (index >= 6) {
      for (const Piece& piece : collection->pieces())
        frame.transforms.push_back({piece.center + Vec3{x, 6, 0}});
    }
    const CacheEvent of_early{.kind = CacheEvent::Kind::Collision,
                              .track = uint32_t(frame.transforms.size())};
    frame.transforms.push_back({{x, 0, 0}});
    if (index >= 3) frame.transforms.push_back({{x, 3, 0}});
    frame.scales.assign(frame.transforms.size(), 1);
    if (!writer->add_frame(frame, {&of_early, 1})) return 1;
  }
  return writer->finish() ? 0 : 1;
}
