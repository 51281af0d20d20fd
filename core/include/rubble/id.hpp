#pragma once

#include <compare>
#include <cstdint>

namespace rubble {

/// A handle. Its generation tells it from later users of the same slot, so a stale handle is
/// detected. The default one names nothing.
template <class Tag>
struct Id {
  uint32_t index = 0;
  uint32_t generation = 0;

  explicit operator bool() const { return generation != 0; }
  friend auto operator<=>(const Id&, const Id&) = default;
};

}  // namespace rubble
