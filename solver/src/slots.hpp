#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace rubble {

/// All of `count` slots, to be taken from the back: those in `first`, which rise, and then the
/// rest.
inline std::vector<uint32_t> free_list(size_t count, std::span<const uint32_t> first) {
  std::vector<uint32_t> slots;
  for (auto slot = uint32_t(count); slot-- > 0;)
    if (!std::ranges::binary_search(first, slot)) slots.push_back(slot);
  slots.insert(slots.end(), first.rbegin(), first.rend());
  return slots;
}

/// Objects that stay at one address, found by handles that go stale when they are removed.
template <class Id, class T>
class Slots {
 public:
  Id add(T value) {
    if (free_.empty()) {
      free_.push_back(uint32_t(slots_.size()));
      slots_.emplace_back();
    }
    const uint32_t index = free_.back();
    free_.pop_back();
    slots_[index].value = std::make_unique<T>(std::move(value));
    return {index, ++slots_[index].generation};
  }

  void remove(Id id) {
    slots_[id.index].value.reset();
    free_.push_back(id.index);
  }

  /// Null for a stale handle.
  T* find(Id id) const {
    return id.index < slots_.size() && slots_[id.index].generation == id.generation
               ? slots_[id.index].value.get()
               : nullptr;
  }
  T& operator[](uint32_t index) const { return *slots_[index].value; }
  Id id_at(uint32_t index) const { return {index, slots_[index].generation}; }

  /// Calls visit(id, value) in slot order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (uint32_t index = 0; index < slots_.size(); ++index)
      if (slots_[index].value) visit(id_at(index), *slots_[index].value);
  }

  std::vector<uint32_t> generations() const {
    std::vector<uint32_t> all;
    for (const Slot& slot : slots_) all.push_back(slot.generation);
    return all;
  }
  /// While it is empty: has the next adds fill the slots in `first`, with these generations, and
  /// later ones give none of the handles that came before.
  void prepare(std::span<const uint32_t> generations, std::span<const uint32_t> first) {
    for (const uint32_t generation : generations) slots_.push_back({nullptr, generation});
    for (const uint32_t index : first) --slots_[index].generation;
    free_ = free_list(generations.size(), first);
  }

  void transfer(auto& archive) { archive(slots_, free_); }

 private:
  struct Slot {
    std::unique_ptr<T> value;
    uint32_t generation = 0;
  };
  std::vector<Slot> slots_;
  std::vector<uint32_t> free_;
};

}  // namespace rubble
