#pragma once

#include <string_view>

namespace rubble::viewer {

/// The page with its style and script, to which blocks of data are appended. Empty in a build
/// without npm.
std::string_view html();

constexpr const char* kAbsent =
    "this build has no viewer: install npm, then configure and build again";

}  // namespace rubble::viewer
