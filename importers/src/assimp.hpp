#pragma once

#include <string_view>

#include "draft.hpp"

namespace rubble::importing {

/// Reads a file of the format that has this extension, without its dot.
void read_with_assimp(std::string_view file, std::string_view extension, Draft& draft);

}  // namespace rubble::importing
