#include "text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace rubble::baking {
namespace {

template <class T>
std::string shortest(T number) {
  if (number == 0) return "0";  // Never "-0".
  std::array<char, 40> digits{};
  const bool plain = std::abs(number) >= 1e-4 && std::abs(number) < 1e7;
  const auto format = plain ? std::chars_format::fixed : std::chars_format::scientific;
  char* const first = digits.data();
  return {first, std::to_chars(first, first + digits.size(), number, format).ptr};
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }

/// Levenshtein's distance, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (lower(letter) != lower(b[j - 1]));
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string to_text(double number) { return shortest(number); }
std::string to_text(float number) { return shortest(number); }

float rounded(float number, int digits) {
  std::array<char, 40> text{};
  char* const first = text.data();
  const auto format = std::chars_format::scientific;
  const char* last = std::to_chars(first, first + text.size(), number, format, digits - 1).ptr;
  std::from_chars(first, last, number);
  return number;
}

Vec3 rounded(Vec3 v, int digits) {
  return {rounded(v.x, digits), rounded(v.y, digits), rounded(v.z, digits)};
}

std::string lower_case(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(), lower);
  return text;
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    if (static_cast<unsigned char>(c) < 0x20)
      result.append(c < 0x10 ? "\\u000" : "\\u001") += "0123456789abcdef"[c & 15];
    else
      result += c;
  }
  return result + '"';
}

std::string suggestion(std::string_view unknown, const std::vector<std::string_view>& known) {
  const auto distance = [&](std::string_view name) -> size_t {
    const bool shortened = unknown.size() >= 3 && name.starts_with(unknown);
    return std::min(edit_distance(unknown, name), shortened ? 2 : name.size() + unknown.size());
  };
  const std::string_view nearest = *std::min_element(
      known.begin(), known.end(), [&](auto a, auto b) { return distance(a) < distance(b); });
  if (distance(nearest) <= std::max<size_t>(2, nearest.size() / 3))
    return "did you mean " + in_quotes(nearest) + "?";

  if (known.size() > 24) return "the nearest is " + in_quotes(nearest);

  std::string all = "expected ";
  for (size_t i = 0; i < known.size(); ++i)
    all.append(i == 0 ? "" : i + 1 == known.size() ? " or " : ", ").append(in_quotes(known[i]));
  return all;
}

}  // namespace rubble::baking
