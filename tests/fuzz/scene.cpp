#include "scene_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace rubble;
  baking::parse_scene({reinterpret_cast<const char*>(data), size}, "a.json");
  return 0;
}
