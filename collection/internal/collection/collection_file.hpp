// A collection as arrays, alone in a file or among others.
#pragma once

#include <filesystem>
#include <new>
#include <rubble/collection.hpp>
#include <string>

#include "core/container.hpp"

namespace rubble::files {

void write_collection(ContainerWriter& writer, const std::string& prefix,
                      const Collection& collection);
Result<Collection> read_collection(const ContainerReader& reader, const std::string& prefix);
/// Of all that is written, but for the extras.
uint64_t hash_of(const Collection& collection);

void write_mesh(ContainerWriter& writer, const std::string& prefix, const Mesh& mesh);
/// It is still to be validated.
Result<Mesh> read_mesh(const ContainerReader& reader, const std::string& prefix);

/// Whether an array of this name holds one of CollectionData's own members.
bool is_built_in(const std::string& name);

/// Runs `job`, and turns a failed allocation into an error.
template <class Job>
auto within_memory(const std::filesystem::path& path, const Job& job) -> decltype(job()) {
  try {
    return job();
  } catch (const std::bad_alloc&) {
    return Error{path.string() + ": the file does not fit in memory"};
  }
}

}  // namespace rubble::files
