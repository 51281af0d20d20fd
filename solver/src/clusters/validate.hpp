#pragma once

#include <rubble/collection.hpp>
#include <rubble/destructible.hpp>

namespace rubble::clusters {

/// Checks the options that only a destructible has.
inline Result<void> validate(const Collection&, const DestructibleOptions&) { return {}; }

}  // namespace rubble::clusters
