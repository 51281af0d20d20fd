// For loops that wait on memory rather than arithmetic.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

namespace rubble {

inline constexpr size_t kCacheLine = 64;

/// Starts to fetch what will be read soon.
inline void prefetch(const void* start, size_t bytes = 1) {
  for (size_t offset = 0; offset < bytes; offset += kCacheLine)
    __builtin_prefetch(static_cast<const char*>(start) + offset);
}

/// Aligned to a cache line. A large block is in huge pages where the system has them, which are
/// far quicker to touch for the first time, and to read at random.
void* allocate_block(size_t bytes);
void free_block(void* block, size_t bytes);

template <class T>
struct BlockAllocator {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= kCacheLine);
  using value_type = T;

  BlockAllocator() = default;
  template <class U>
  explicit BlockAllocator(const BlockAllocator<U>& /*other*/) {}
  friend bool operator==(BlockAllocator, BlockAllocator) = default;

  T* allocate(size_t count) { return static_cast<T*>(allocate_block(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { free_block(block, count * sizeof(T)); }
  void construct(T* /*item*/) {}
};

/// A vector for large arrays of plain records. resize() leaves the new ones unwritten.
template <class T>
using Block = std::vector<T, BlockAllocator<T>>;

/// Makes room, and has the system provide the memory now rather than when it is first used.
template <class T>
void provide(Block<T>& block, size_t size) {
  if (size <= block.capacity()) return;
  block.reserve(size);
  std::memset(static_cast<void*>(block.data() + block.size()), 0,
              (size - block.size()) * sizeof(T));
}

/// Resizes with room to spare, so that a burst is not soon followed by a copy of it all.
template <class T>
void resize_with_room(Block<T>& block, size_t size) {
  if (size > block.capacity()) block.reserve(2 * size);
  block.resize(size);
}

/// The same, for scratch space whose contents need not be kept.
template <class T>
void renew(Block<T>& block, size_t size) {
  block.clear();
  resize_with_room(block, size);
}

}  // namespace rubble
