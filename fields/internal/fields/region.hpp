// Evaluating regions, in batches.
#pragma once

#include <cstdint>
#include <rubble/region.hpp>
#include <span>

namespace rubble {

/// Sets `inside` to 1 for each point in the region or on its surface, and to 0 for the others.
void contains(const Region& region, std::span<const Vec3> points, std::span<uint8_t> inside);

/// Whether any point of the straight path is in the region.
bool crosses(const Region& region, Vec3 from, Vec3 to);

/// False only if no point within `radius` of `center` is in the region.
bool may_reach(const Region& region, Vec3 center, float radius);

/// How far a point is below the surface of a region whose rotation is normalised, in metres.
/// Negative outside it.
float depth_in(const Region& region, Vec3 point);

/// A box that holds the region. Where that has no end, it reaches beyond any body.
Bounds bounds_around(const Region& region);

}  // namespace rubble
