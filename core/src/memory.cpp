#include "core/memory.hpp"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace rubble {
namespace {

constexpr size_t kHugePage = size_t(2) << 20;

bool is_large(size_t bytes) { return bytes >= kHugePage / 2; }

}  // namespace

void* allocate_block(size_t bytes) {
  if (!is_large(bytes)) return operator new (bytes, std::align_val_t{kCacheLine});
  bytes = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  void* block = operator new (bytes, std::align_val_t{kHugePage});
#ifdef MADV_HUGEPAGE
  madvise(block, bytes, MADV_HUGEPAGE);  // Only advice: ordinary pages will do.
#endif
  return block;
}

void free_block(void* block, size_t bytes) {
  operator delete (block, std::align_val_t{is_large(bytes) ? kHugePage : kCacheLine});
}

}  // namespace rubble
