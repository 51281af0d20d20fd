// The values of fields. They throw as Node does.
#pragma once

#include <rubble/value.hpp>

#include "node.hpp"

namespace rubble::baking {

/// `limits` are for a plain number or vector; validate(Field) checks an expression's.
Reader into(ScalarValue& target, const Limits& limits);
Reader into(VectorValue& target, const Limits& limits);

}  // namespace rubble::baking
