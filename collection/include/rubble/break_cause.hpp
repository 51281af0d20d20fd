#pragma once

#include <cstdint>

namespace rubble {

enum class BreakCause : uint8_t {
  Impact,     ///< A stress wave, from a blow or a press.
  Load,       ///< Weight, or another standing load.
  Threshold,  ///< A hit over a damage threshold.
  Field,
  Damage,   ///< World::damage().
  Removal,  ///< One of its pieces was removed or cut, which gives no BreakEvent.
};

}  // namespace rubble
