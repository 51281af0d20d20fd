#pragma once

#include <rubble/import.hpp>

#include "shot.hpp"

namespace rubble::baking {

/// The scene file that `smash` leaves, with comments for whoever edits it.
std::string scene_text(const std::filesystem::path& mesh, const ImportOptions& importing,
                       float scale, const Shot& shot);

}  // namespace rubble::baking
