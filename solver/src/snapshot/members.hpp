// The members of an aggregate, found by the compiler, so that a new one cannot be forgotten. The
// technique is Antony Polukhin's, from Boost.PFR.
#pragma once

#include <array>
#include <tuple>
#include <type_traits>
#include <utility>

namespace rubble::snapshot {

class Archive;

template <class T>
concept Transfers = requires(T value, Archive& archive) {
  value.transfer(archive);
};

template <size_t>
struct Anything {
  template <class T>
  operator T() const;
};

template <class T, size_t... kEach>
constexpr bool takes(std::index_sequence<kEach...> /*places*/) {
  return requires { T{Anything<kEach>{}...}; };
}

template <class T, size_t kMost = 18>
constexpr size_t member_count() {
  if constexpr (takes<T>(std::make_index_sequence<kMost>{}))
    return kMost;
  else
    return member_count<T, kMost - 1>();
}

/// A tuple of references.
template <class T>
auto members_of(T& value) {
  constexpr size_t kCount = member_count<T>();
  static_assert(kCount <= 17, "give it a transfer()");
#define RUBBLE_MEMBERS(count, ...)   \
  if constexpr (kCount == (count)) { \
    auto& [__VA_ARGS__] = value;     \
    return std::tie(__VA_ARGS__);    \
  }
  RUBBLE_MEMBERS(1, a)
  RUBBLE_MEMBERS(2, a, b)
  RUBBLE_MEMBERS(3, a, b, c)
  RUBBLE_MEMBERS(4, a, b, c, d)
  RUBBLE_MEMBERS(5, a, b, c, d, e)
  RUBBLE_MEMBERS(6, a, b, c, d, e, f)
  RUBBLE_MEMBERS(7, a, b, c, d, e, f, g)
  RUBBLE_MEMBERS(8, a, b, c, d, e, f, g, h)
  RUBBLE_MEMBERS(9, a, b, c, d, e, f, g, h, i)
  RUBBLE_MEMBERS(10, a, b, c, d, e, f, g, h, i, j)
  RUBBLE_MEMBERS(11, a, b, c, d, e, f, g, h, i, j, k)
  RUBBLE_MEMBERS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  RUBBLE_MEMBERS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  RUBBLE_MEMBERS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  RUBBLE_MEMBERS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  RUBBLE_MEMBERS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  RUBBLE_MEMBERS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
#undef RUBBLE_MEMBERS
  if constexpr (kCount == 0) return std::tuple<>();
}

template <class T>
inline constexpr bool kIsArray = false;
template <class T, size_t N>
inline constexpr bool kIsArray<std::array<T, N>> = true;

/// Whether its bytes are all numbers, with no pointer or padding among them.
template <class T>
constexpr bool is_plain() {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    return true;
  } else if constexpr (!std::is_trivially_copyable_v<T> || std::is_pointer_v<T> || Transfers<T>) {
    return false;
  } else if constexpr (kIsArray<T>) {
    return is_plain<typename T::value_type>();
  } else if constexpr (std::is_aggregate_v<T>) {
    return []<class... Members>(std::type_identity<std::tuple<Members&...>>) {
      // NOLINTNEXTLINE(bugprone-sizeof-expression): a member may be a pointer.
      return (is_plain<Members>() && ...) && (sizeof(Members) + ... + 0) == sizeof(T);
    }(std::type_identity<decltype(members_of(std::declval<T&>()))>{});
  } else {
    return std::has_unique_object_representations_v<T>;
  }
}

}  // namespace rubble::snapshot
