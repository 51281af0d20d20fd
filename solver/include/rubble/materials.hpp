// Stock materials. docs/materials.md gives their sources.
#pragma once

#include <rubble/material.hpp>

namespace rubble::materials {

inline constexpr Material concrete{};

}  // namespace rubble::materials
