// What can be told of a field without a world.
#pragma once

#include <rubble/field.hpp>

namespace rubble {

template <class... Effects>
bool is(const Field& field) {
  return (std::holds_alternative<Effects>(field.effect) || ...);
}

inline bool fires_once(const Field& field) { return field.once || is<Impulse, Explosion>(field); }

/// Whether it moves by itself, or has a value that changes.
bool varies_with_time(const Field& field);

}  // namespace rubble
