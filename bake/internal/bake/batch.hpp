// Fracturing many files in one call.
#pragma once

#include "bake/jobs.hpp"

namespace rubble::baking {

struct BatchItem {
  std::filesystem::path input, output;
  Result<FractureSummary> result = Error{"stopped"};
};

/// Whether `output` names a folder for many collections, rather than one collection.
bool is_batch(const std::vector<std::filesystem::path>& inputs,
              const std::filesystem::path& output);

/// The items that fracture_batch() would have. One with no output is a folder that cannot be used.
std::vector<BatchItem> plan_batch(const std::vector<std::filesystem::path>& inputs,
                                  const std::filesystem::path& folder);

/// Fractures each input, or each mesh at any depth in one that is a folder, into `folder`. An item
/// that fails does not stop the rest. The items are in the order given, and a folder's by name.
Result<std::vector<BatchItem>> fracture_batch(const std::vector<std::filesystem::path>& inputs,
                                              const std::filesystem::path& folder,
                                              const FractureTask& task, const JobContext& context);

std::string to_json(const std::vector<BatchItem>& items);

}  // namespace rubble::baking
