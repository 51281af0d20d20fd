// A thing's name is its proxy, and its handle is what its World calls it. What a hook made has its
// handle for a name.
#pragma once

#include <rubble/proxy.hpp>
#include <unordered_map>

namespace rubble::scene {

/// A World's generations count from 1 and stay below this, so it mistakes no proxy for a handle.
inline constexpr uint32_t kProxyBit = 1u << 31;

template <class Name>
Name name_for(uint64_t serial) {
  return {uint32_t(serial), kProxyBit | uint32_t(serial >> 32)};
}

struct ProxyHash {
  size_t operator()(const Proxy& proxy) const {
    return std::visit([](auto id) { return id.index; }, proxy) * size_t(7) + proxy.index();
  }
};

/// Its entries stay where they are. Its order must decide nothing.
template <class T>
using ProxyMap = std::unordered_map<Proxy, T, ProxyHash>;

/// Null if there is none.
template <class Map>
auto* find_in(Map& map, const Proxy& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

/// The body, or the piece's destructible.
inline Proxy whole_of(BodyOrPiece what) {
  return what.destructible ? Proxy(what.destructible) : Proxy(what.body);
}

/// The other way. It is empty for anything else.
inline BodyOrPiece part_of(const Proxy& whole, uint32_t piece = 0) {
  if (const auto* destructible = std::get_if<DestructibleId>(&whole)) return {*destructible, piece};
  const auto* body = std::get_if<BodyId>(&whole);
  return body ? *body : BodyId{};
}

inline Error stale(const Proxy& proxy) {
  constexpr const char* kKinds[] = {"body", "destructible", "field", "joint", "character", "hook"};
  return {std::string("no such ") + kKinds[proxy.index()] + ": the proxy is stale or empty"};
}

}  // namespace rubble::scene
