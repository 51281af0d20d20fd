// One function for each format. Each takes the whole file, and throws BadFile.
#pragma once

#include <string_view>

#include "draft.hpp"

namespace rubble::importing {

void read_dae(std::string_view file, Draft& draft);
void read_fbx(std::string_view file, Draft& draft);
void read_gltf(std::string_view file, Draft& draft);
void read_obj(std::string_view file, Draft& draft);
void read_off(std::string_view file, Draft& draft);
void read_ply(std::string_view file, Draft& draft);
void read_stl(std::string_view file, Draft& draft);
void read_3mf(std::string_view file, Draft& draft);

}  // namespace rubble::importing
