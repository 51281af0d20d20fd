// How fast standing loads are worked out.
#pragma once

#include "standing/grid.hpp"

namespace rubble::standing {

inline constexpr double kWorkPerSecond = 12e6;
/// A longer step gets no more work, so that a slow frame does not make the next one slower; s.
inline constexpr float kLongestStep = 1.0f / 24;
inline constexpr Work kLeastWork = 100;
/// How long a cluster that is far from failing ignores changes of its loads; s.
inline constexpr double kLongestPause = 0.25;
/// An analysis is begun again if its cluster changes, but not for ever.
inline constexpr int kMostRestarts = 2;

}  // namespace rubble::standing
