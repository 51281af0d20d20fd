// Names and values as USD's text format spells them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "text.hpp"

namespace rubble::exporting::usd {

/// A string literal, of valid UTF-8.
std::string literal(std::string_view text);

/// Names for the children of one prim.
class PrimNames {
 public:
  /// An ASCII identifier like `wanted`, which has not been given before.
  std::string take(std::string_view wanted);

 private:
  std::map<std::string, uint32_t> uses_;
};

/// Appends numbers in round brackets.
template <class First, class... Rest>
void put_tuple(std::string& text, First first, Rest... rest) {
  put(text, '(', first);
  (put(text, ',', rest), ...);
  text += ')';
}

/// Appends square brackets, in which put_item(item) appends each item.
template <class Items, class PutItem>
void put_array(std::string& text, const Items& items, const PutItem& put_item) {
  text += '[';
  for (const auto& item : items) {
    if (text.back() != '[') text += ',';
    put_item(item);
  }
  text += ']';
}

}  // namespace rubble::exporting::usd
