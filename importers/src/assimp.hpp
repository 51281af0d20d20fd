#pragma once

#include <string_view>

#include "draft.hpp"

namespace rubble::importing {

enum class AssimpFormat { Fbx, Dae };

void read_with_assimp(std::string_view file, AssimpFormat format, Draft& draft);

}  // namespace rubble::importing
