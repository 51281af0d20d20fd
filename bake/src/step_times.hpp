#pragma once

#include <rubble/result.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rubble::baking {

/// Reads how long each step took, in ms, from a bake's report. Errors start with `name`.
Result<std::vector<float>> step_times(std::string_view report, const std::string& name);

}  // namespace rubble::baking
