#pragma once

#include <string>
#include <string_view>

namespace rubble::importing {

/// With each %XX replaced by its byte.
std::string percent_decoded(std::string_view uri);
std::string base64_decoded(std::string_view text);

}  // namespace rubble::importing
