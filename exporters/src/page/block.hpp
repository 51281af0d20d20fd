// The blocks of data that follow the viewer's HTML. viewer/src/blocks.js reads them.
#pragma once

#include <string>
#include <string_view>

#include "output.hpp"

namespace rubble::exporting {

/// Deflated and in base64, so nothing in `bytes` can be taken for markup.
void write_block(const std::string& name, std::string_view bytes, Output& output);

}  // namespace rubble::exporting
