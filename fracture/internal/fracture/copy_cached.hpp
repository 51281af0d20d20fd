#pragma once

#include <rubble/fracture.hpp>

namespace rubble::cutting {

/// Writes the file that save_collection() would for this fracture, from the fracture cache, whose
/// arrays are packed already. False if the entry is missing or damaged, or the writing fails.
bool copy_cached(const std::filesystem::path& cache_folder, const Mesh& mesh,
                 const FractureOptions& options, const std::filesystem::path& output);

}  // namespace rubble::cutting
