// A stranger's snapshot, which is loaded without the solver's caches, and then stepped.
#include <rubble/snapshot.hpp>
#include <rubble/world.hpp>

#include "fuzz/edits.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace rubble;
  static const fuzz::Sample kSample("shot.rsnap", FileKind::Snapshot);
  fuzz::Input input(data, size);
  const std::string file = kSample.changed(input);
  const auto snapshot =
      decode_snapshot(std::vector<uint8_t>(file.begin(), file.end()), {.exact = false});
  if (World world; snapshot && world.restore(*snapshot)) world.step(0.01f);
  return 0;
}
