#pragma once

#include <string_view>

namespace rubble::importing {

bool is_binary_fbx(std::string_view file);

/// Refuses records or nodes that Assimp would follow until its stack or the memory ran out.
/// Any other fault is left for Assimp to name.
void check_fbx_nesting(std::string_view file);

}  // namespace rubble::importing
