#pragma once

#include <charconv>
#include <initializer_list>
#include <string>

namespace rubble::exporting {

/// Appends numbers, each with the fewest digits that read back the same, whatever the locale.
inline void append_decimals(std::string& text, std::initializer_list<float> values, char between) {
  for (const float& value : values) {
    if (&value != values.begin()) text += between;
    char digits[32];
    text.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
  }
}

}  // namespace rubble::exporting
