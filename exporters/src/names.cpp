#include "names.hpp"

#include "utf8.hpp"

namespace rubble::exporting {

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
  return text;
}

std::string safe_name(std::string_view name) {
  constexpr size_t kLongest = 100;  // Two fit in a file's name.
  std::string safe = valid_utf8(name);
  if (safe.size() > kLongest) {
    size_t end = kLongest;
    while ((safe[end] & 0xc0) == 0x80) --end;  // Not within a character.
    safe.resize(end);
  }
  for (char& c : safe) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
    const bool is_joiner = (c == '-' || c == '.') && &c != safe.data();
    if (!is_letter && !is_joiner && (c < '0' || c > '9')) c = '_';
  }
  return safe.empty() ? "_" : safe;
}

std::string UniqueNames::add(const std::string& stem, std::string_view ending) {
  std::string name = std::string(stem).append(ending);
  const auto [first, is_new] = last_numbers_.try_emplace(lower_case(name), 1);
  if (is_new) return name;
  do {
    name = (stem + "_" + std::to_string(++first->second)).append(ending);
  } while (!last_numbers_.try_emplace(lower_case(name), 1).second);
  return name;
}

}  // namespace rubble::exporting
