// What the benchmark's programs share. Each prints one JSON object, which bench/harness/ reads.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <nlohmann/json.hpp>
#include <rubble/result.hpp>
#include <string>
#include <type_traits>
#include <utility>

namespace rubble::bench {

using Json = nlohmann::ordered_json;

[[noreturn]] inline void fail(const std::string& message) {
  std::fprintf(stderr, "%s\n", message.c_str());
  std::exit(1);
}

template <class T>
T must(Result<T> result) {
  if (!result) fail(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// Of all the process's threads. Other programs' load disturbs it less than the time of day.
inline double processor_ms() { return 1e3 * double(std::clock()) / CLOCKS_PER_SEC; }

inline void print(const Json& json) { std::puts(json.dump().c_str()); }

}  // namespace rubble::bench
