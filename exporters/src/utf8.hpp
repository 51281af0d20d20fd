#pragma once

#include <string>
#include <string_view>

namespace rubble::exporting {

/// With U+FFFD for each byte that is not part of a well-formed character.
std::string valid_utf8(std::string_view text);

}  // namespace rubble::exporting
