// Numbers and names as messages and scene files show them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rubble::baking {

/// The fewest digits that read back as the same number, in any locale.
std::string to_text(double number);
std::string to_text(float number);

/// In double quotes, escaped as JSON.
std::string in_quotes(std::string_view text);

/// Offers the nearest of `known` if `unknown` may be a slip for it, else all of them.
std::string suggestion(std::string_view unknown, const std::vector<std::string_view>& known);

}  // namespace rubble::baking
