// Values that only the command line and the environment have.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "bake/jobs.hpp"

namespace rubble::cli {

std::optional<float> parse_number(std::string_view text);

/// Such as "3,10-14".
std::optional<std::vector<baking::PieceRange>> parse_ranges(std::string_view text);

/// Such as "500M" or "1.5 GB", in powers of 1,024.
std::optional<uint64_t> parse_bytes(std::string_view text);

}  // namespace rubble::cli
