#pragma once

#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>

namespace rubble::clusters {

/// Checks the options that only a destructible has.
Result<void> validate(const Collection& collection, const DestructibleOptions& options);
Result<void> validate(const Collection& collection, const DestructibleState& state);

}  // namespace rubble::clusters
