// The part of a cache that does not move.
#pragma once

#include <rubble/cache.hpp>

#include "core/container.hpp"

namespace rubble::files {

Result<void> check_contents(const CacheContents& contents);
void write_contents(ContainerWriter& writer, const CacheContents& contents);
Result<CacheContents> read_contents(const ContainerReader& reader);

}  // namespace rubble::files
