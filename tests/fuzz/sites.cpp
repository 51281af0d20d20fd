#include <rubble/fracture.hpp>

#include "support/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace rubble;
  static const test::ScratchFolder kFolder;
  load_sites(kFolder.write("sites.txt", {reinterpret_cast<const char*>(data), size}));
  return 0;
}
