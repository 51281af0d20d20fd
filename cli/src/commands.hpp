#pragma once

#include <rubble/bake.hpp>
#include <string>

#include "arguments.hpp"

namespace rubble::cli {

struct Outcome {
  std::string text;  ///< For standard output.
  /// Of a job that went on despite them.
  std::vector<std::string> errors{};
};

Result<Outcome> run_command(const Arguments& arguments, const JobContext& context);

}  // namespace rubble::cli
