#pragma once

#include <rubble/bake.hpp>
#include <string>

#include "arguments.hpp"

namespace rubble::cli {

/// Runs the command's job, and returns what to print.
Result<std::string> run_command(const Arguments& arguments, const JobContext& context);

}  // namespace rubble::cli
