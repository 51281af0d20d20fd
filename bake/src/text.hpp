// Numbers and names as messages and scene files show them.
#pragma once

#include <rubble/math.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rubble::baking {

/// The fewest digits that read back as the same number, in any locale.
std::string to_text(double number);
std::string to_text(float number);

/// To so many significant decimal digits.
float rounded(float number, int digits);
Vec3 rounded(Vec3 v, int digits);

/// Of ASCII letters only.
std::string lower_case(std::string text);

/// In double quotes, escaped as JSON.
std::string in_quotes(std::string_view text);

/// Offers the nearest of `known` if `unknown` may be a slip for it, else all of them, if they are
/// few.
std::string suggestion(std::string_view unknown, const std::vector<std::string_view>& known);

}  // namespace rubble::baking
