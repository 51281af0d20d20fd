// The jobs behind the command line and the Python package. Programs call the modules instead.
#pragma once

#include <cstdint>
#include <filesystem>
#include <rubble/bake.hpp>
#include <rubble/export.hpp>
#include <rubble/fracture.hpp>
#include <string>
#include <variant>
#include <vector>

#include "bake/settings.hpp"

namespace rubble::baking {

struct FractureSummary {
  uint64_t pieces = 0, bonds = 0;
  double volume = 0;  ///< m³
  FractureReport report;
  double import_ms = 0, write_ms = 0, total_ms = 0;
};

struct PieceRange {
  uint32_t first, last;  ///< Both included.
};

struct FractureTask {
  ImportOptions importing;
  FractureRecipe recipe;
  std::vector<PieceRange> refracture;  ///< If any, the input is a collection.
};

Result<FractureSummary> fracture_file(const std::filesystem::path& input,
                                      const std::filesystem::path& output, const FractureTask& task,
                                      const JobContext& context);

// For a scene that is in no file. `path` is its name in errors, and where its own paths start.
Result<BakeSummary> bake_text(const std::string& text, const std::filesystem::path& path,
                              const BakeOutputs& outputs, const JobContext& context);
/// `path`, and then the files that the scene names.
Result<std::vector<std::filesystem::path>> scene_inputs(const std::string& text,
                                                        const std::filesystem::path& path);

/// `input` is a collection or a cache. Progress goes to the context.
Result<void> export_file(const std::filesystem::path& input, const std::filesystem::path& output,
                         const JobContext& context, ExportOptions options = {});

/// Writes the viewer's page for a collection or a cache. `report` is that of the cache's bake, for
/// its step times, or empty.
Result<void> view_file(const std::filesystem::path& input, const std::filesystem::path& report,
                       const std::filesystem::path& page, const JobContext& context);

struct PartFacts {
  std::string name;
  uint64_t triangles = 0;
  Vec3 size;  ///< m
};

/// One thing that is true of a file.
struct Fact {
  std::string name;
  std::variant<bool, uint64_t, double, Vec3, std::string, std::vector<std::string>,
               std::vector<PartFacts>>
      value;
  std::string unit;
};

/// Of a mesh, a collection or a cache.
Result<std::vector<Fact>> describe_file(const std::filesystem::path& path,
                                        const ImportOptions& importing, const JobContext& context);

std::string to_json(const FractureSummary& summary);
std::string to_json(const std::vector<Fact>& facts);

/// Sixteen hexadecimal digits.
std::string hash_text(uint64_t hash);

}  // namespace rubble::baking
