#include "heap.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace rubble::cli {

void prepare_heap_for_fracture() {
#ifdef __GLIBC__
  constexpr int kMiB = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, 32 * kMiB);  // The most that it allows.
  mallopt(M_TRIM_THRESHOLD, 256 * kMiB);

  // Freed untouched, these blocks lengthen the heap but take no memory.
  char* const start = static_cast<char*>(sbrk(0));
  void* volatile blocks[4] = {};
  for (auto& block : blocks) block = std::malloc(size_t(24) * kMiB);
  for (void* block : blocks) std::free(block);
  madvise(start, size_t(static_cast<char*>(sbrk(0)) - start), MADV_HUGEPAGE);
#endif
}

}  // namespace rubble::cli
