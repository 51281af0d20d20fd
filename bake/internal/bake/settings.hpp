// The settings that are both flags of the command line and keys of a scene file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <rubble/fracture.hpp>
#include <rubble/import.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rubble::baking {

constexpr uint32_t kMaxPieces = 500'000;

/// FractureOptions whose files are still to be read.
struct FractureRecipe {
  FractureOptions options{};
  std::filesystem::path sites{}, interior_texture{};

  friend bool operator==(const FractureRecipe&, const FractureRecipe&) = default;
};

struct Setting {
  /// How the command line spells a value. Lists have commas between their items.
  enum class Form : uint8_t {
    Switch,
    Text,
    Number,
    Vector,   ///< A list of numbers, or one word.
    Vectors,  ///< Each use of the flag adds one.
    Names,    ///< Each use of the flag adds a list of them.
  };

  std::string_view key;
  Form form;
  std::string_view placeholder, group, help;
};

/// "hull_vertices" gives "--hull-vertices".
std::string flag_of(std::string_view key);

std::vector<Setting> import_settings();
std::vector<Setting> fracture_settings();

/// By key, what followed each use of a flag.
using Flags = std::map<std::string, std::vector<std::string>, std::less<>>;

// Each ignores the other's flags.
Result<ImportOptions> import_options_from(const Flags& flags);
Result<FractureRecipe> fracture_recipe_from(const Flags& flags);

}  // namespace rubble::baking
