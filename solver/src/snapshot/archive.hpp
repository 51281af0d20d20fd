// Copies the parts of a world to bytes, or back, by one list of their members.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <variant>
#include <vector>

#include "snapshot/image.hpp"
#include "snapshot/members.hpp"

namespace rubble::snapshot {

/// Aggregates and the standard containers need no transfer(). Bare pointers are passed over, and
/// left for their owners to set.
class Archive {
 public:
  /// Thrown when the bytes run out.
  struct Misfit {};

  static Archive saving_to(Image& image) { return {&image, image}; }
  static Archive loading_from(const Image& image) { return {nullptr, image}; }

  bool is_loading() const { return !target_; }
  bool is_at_end() const { return position_ == image_.bytes.size(); }

  void operator()(auto&... values) { (take(values), ...); }

  /// For the types of a Stock, which is where they go.
  template <class... Types>
  void share(Types&... values) {
    (share_one(values), ...);
  }

  // Each returns what was saved.
  bool flag(bool value) { return take(value), value; }
  size_t count(size_t value) {
    take(value);
    if (is_loading() && value > image_.bytes.size() - position_) throw Misfit{};
    return value;
  }

  void each(auto& items, const auto& visit) {
    items.resize(count(items.size()));
    for (auto& item : items) visit(item);
  }

  /// Of a shared object that has been saved: they are numbered from 1 as they come.
  uint32_t number_of(const void* object) const { return numbers_.at(object); }

 private:
  using Kit = clusters::Library::Kit;

  Archive(Image* target, const Image& image) : target_(target), image_(image) {}

  void copy(void* data, size_t size) {
    if (size == 0) return;
    if (target_) {
      const auto* first = static_cast<const std::byte*>(data);
      target_->bytes.insert(target_->bytes.end(), first, first + size);
      return;
    }
    if (size > image_.bytes.size() - position_) throw Misfit{};
    std::memcpy(data, &image_.bytes[position_], size);
    position_ += size;
  }

  template <class T>
  void share_one(T& value) {
    if (target_) return std::get<std::vector<T>>(target_->stock).push_back(value);
    const auto& all = std::get<std::vector<T>>(image_.stock);
    size_t& next = shared_counts_[&all];
    if (next == all.size()) throw Misfit{};
    value = all[next++];
  }

  template <class T>
  void take(T& value) {
    if constexpr (Transfers<T>)
      value.transfer(*this);
    else if constexpr (is_plain<T>())
      copy(&value, sizeof value);
    else if constexpr (kIsArray<T>)
      for (auto& item : value) take(item);
    else if constexpr (!std::is_pointer_v<T>)
      std::apply(std::ref(*this), members_of(value));
  }

  template <class T, class Allocator>
  void take(std::vector<T, Allocator>& items) {
    if constexpr (is_plain<T>()) {
      items.resize(count(items.size()));
      copy(items.data(), items.size() * sizeof(T));
    } else {
      each(items, std::ref(*this));
    }
  }

  template <class A, class B>
  void take(std::pair<A, B>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <class Item, class Tree>
  void take_sorted(Tree& tree) {
    std::vector<Item> items(tree.begin(), tree.end());
    take(items);
    if (is_loading()) tree = Tree(items.begin(), items.end());
  }
  template <class Key, class Value>
  void take(std::map<Key, Value>& map) {
    take_sorted<std::pair<Key, Value>>(map);
  }
  template <class Key>
  void take(std::set<Key>& set) {
    take_sorted<Key>(set);
  }

  template <class T>
  void take(std::optional<T>& value) {
    if (!flag(value.has_value())) return value.reset();
    take(value ? *value : value.emplace());
  }

  template <class T>
  void take(std::unique_ptr<T>& pointer) {
    if (!flag(pointer != nullptr)) return;
    if (!pointer) pointer = std::make_unique<T>();
    take(*pointer);
  }

  template <class... Kinds>
  void take(std::variant<Kinds...>& value) {
    auto index = uint8_t(value.index());
    take(index);
    if (index >= sizeof...(Kinds)) throw Misfit{};
    if (is_loading()) value = std::array{std::variant<Kinds...>(Kinds{})...}[index];
    std::visit(std::ref(*this), value);
  }

  /// Each object is saved once, however many hold it.
  template <class T>
  void take(std::shared_ptr<T>& pointer) {
    take_shared(pointer);
  }
  template <class T>
  void take_shared(std::shared_ptr<T>& pointer) {
    using Mutable = std::remove_const_t<T>;
    if (!flag(pointer != nullptr)) return;
    uint32_t number = 0;
    if (target_) number = numbers_.try_emplace(pointer.get(), objects_.size() + 1).first->second;
    take(number);
    if (number == objects_.size() + 1) {
      if (!pointer) pointer = std::make_shared<Mutable>();
      objects_.push_back(std::const_pointer_cast<Mutable>(pointer));
      take(const_cast<Mutable&>(*pointer));
    }
    if (number == 0 || number > objects_.size()) throw Misfit{};
    pointer = std::static_pointer_cast<T>(objects_[number - 1]);
  }

  /// By the first kit that has it, if one does.
  template <class T>
  bool take_from_kit(std::shared_ptr<const T>& pointer, std::shared_ptr<const T> Kit::*member) {
    const auto& kits = std::get<std::vector<Kit>>(image_.stock);
    size_t index = std::ranges::find(kits, pointer, member) - kits.begin();
    take(index);
    if (index < kits.size()) pointer = kits[index].*member;
    return index < kits.size();
  }
  /// One from before a cut is still needed by the analysis that began with it.
  void take(std::shared_ptr<const breaking::Fabric>& fabric) {
    if (!take_from_kit(fabric, &Kit::fabric)) take_shared(fabric);
  }
  /// One from before a cut is only ever found to be out of date, as null is.
  void take(std::shared_ptr<const breaking::Network>& network) {
    take_from_kit(network, &Kit::network);
  }

  Image* target_;
  const Image& image_;
  size_t position_ = 0;
  std::map<const void*, size_t> shared_counts_;  // For each list of the stock.
  std::map<const void*, uint32_t> numbers_;
  std::vector<std::shared_ptr<void>> objects_;
};

}  // namespace rubble::snapshot
