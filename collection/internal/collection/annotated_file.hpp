// A collection's file with a few more arrays, written and read without copying the collection.
#pragma once

#include <rubble/collection.hpp>

namespace rubble {

/// The notes follow the collection's own extras.
Result<void> save_annotated(const Collection& collection, std::span<const Array> notes,
                            const std::filesystem::path& path);

/// With the notes among its extras. It is still to be checked, by Collection::create().
Result<CollectionData> load_annotated(const std::filesystem::path& path);

}  // namespace rubble
