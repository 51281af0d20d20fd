#pragma once

#include <filesystem>
#include <rubble/result.hpp>

namespace rubble::cli {

/// Whether someone is there to look: standard output is a terminal, and there is a display.
bool has_audience();

/// Does not wait for the browser.
Result<void> open_in_browser(const std::filesystem::path& page);

}  // namespace rubble::cli
