// Work on pieces one at a time, and putting the results together.
#pragma once

#include <functional>
#include <rubble/collection.hpp>

#include "collection/faces.hpp"
#include "collection/pieces.hpp"
#include "job.hpp"

namespace rubble::cutting {

/// Calls work(index, job) for each index below `count`, and reports the progress as `stage`. Many
/// share the threads between them; one alone has them all. Returns the first error.
Result<void> work_on_each(size_t count, std::string_view stage, const Job& job,
                          const std::function<Result<void>(uint32_t, const Job&)>& work);

/// The given triangles, with their vertices' attributes and their materials' and parts' numbers,
/// but without the materials, textures and names themselves.
Mesh excerpt(const Mesh& mesh, std::span<const uint32_t> triangles);

}  // namespace rubble::cutting
