#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace rubble {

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

 private:
  struct Slot {
    std::unique_ptr<T> value;
    uint32_t generation = 0;
  };
  std::vector<Slot> slots_;
  std::vector<uint32_t> free_;
};

}  // namespace rubble
