// Numbers and strings for the formats that are text.
#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <type_traits>

namespace rubble::exporting {

/// Appends each part. A number gets the fewest digits that read back as itself, in any locale.
template <class... Parts>
void put(std::string& text, const Parts&... parts) {
  const auto put_one = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      char digits[32];
      text.append(digits, std::to_chars(digits, std::end(digits), part).ptr - digits);
    } else {
      text += part;
    }
  };
  (put_one(parts), ...);
}

}  // namespace rubble::exporting
