#pragma once

#include <cstdint>
#include <optional>
#include <rubble/world.hpp>
#include <string>
#include <variant>

#include "bake/jobs.hpp"

namespace rubble::cli {

enum ExitCode : uint8_t { kSuccess = 0, kBadInput = 1, kWrongUsage = 2 };

enum class Command : uint8_t { Smash, Fracture, Bake, Export, View, Info, Cache };

struct Arguments {
  Command command = Command::Info;
  std::string input, output, report, trace;
  std::vector<std::filesystem::path> inputs;  ///< Of `fracture`, in place of `input`.
  baking::Flags flags;
  baking::FractureTask task;  ///< What `flags` say.
  ExportOptions exporting;
  int threads = 0;  ///< 0 for every core.
  Simd simd = Simd::Best;
  uint64_t cache_limit = FractureContext{}.cache_limit;  ///< Bytes.
  std::optional<float> error;                            ///< Of a baked cache; m.
  bool no_cache = false;
  bool no_open = false;
  bool clear = false;
  bool json = false;
};

/// An exit code if there is nothing more to do: help or a complaint has been printed.
std::variant<Arguments, ExitCode> parse_arguments(int argc, const char* const* argv);

}  // namespace rubble::cli
