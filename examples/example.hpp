// What the examples share. A game would report an error and carry on; these just stop.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <rubble/result.hpp>
#include <type_traits>

[[noreturn]] inline void fail(const rubble::Error& error) {
  std::fprintf(stderr, "%s\n", error.message.c_str());
  std::exit(1);
}

/// The value of a result, if it has one.
template <class T>
T must(rubble::Result<T> result) {
  if (!result) fail(result.error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}
