// Parts of JSON files, which are written as they go.
#pragma once

#include <string>
#include <string_view>

#include "tracks.hpp"

namespace rubble::exporting {

/// In quotes, and of valid UTF-8.
std::string json_string(std::string_view text);
/// An array of the tracks' names.
std::string json_names(const Tracks& tracks);
/// Throws unless it is finite.
std::string json_vector(Vec3 v);

}  // namespace rubble::exporting
