// Images, and the other files that a mesh file refers to.
#pragma once

#include <cstdint>
#include <rubble/result.hpp>
#include <string>
#include <string_view>

#include "draft.hpp"

namespace rubble::importing {

/// Reads the regular file that `name` means, looking where it says and then beside the mesh,
/// whatever the case of its letters and the direction of its slashes.
Result<std::string> read_companion(const std::filesystem::path& folder, std::string name);

// Each returns the texture's index, or -1 after a warning.
int32_t add_texture(Draft& draft, const std::string& name, std::string_view image_file);
int32_t add_texture_file(Draft& draft, const std::string& name);
int32_t leave_out_texture(Draft& draft, const std::string& name, const Error& why);

}  // namespace rubble::importing
