// Making collections without fracturing: from shapes, and from others that touch.
#pragma once

#include <rubble/collection.hpp>
#include <rubble/shape.hpp>
#include <span>
#include <vector>

namespace rubble {

/// A collection, scaled along its own axes and then placed in the frame of the result.
struct JoinSource {
  Collection collection;
  Vec3 position{};
  Quat rotation{};
  Vec3 scale{1, 1, 1};  ///< A negative factor mirrors.
};

struct Joined {
  /// Its pieces and bonds are the sources', in order; the bonds of the seams come last. It has one
  /// level more than any source, whose chunks are the sources, so the entry of that level in
  /// DestructibleOptions::level_strengths is the strength of the seams.
  Collection collection;
  std::vector<Range> pieces;  ///< Of each source.
};

/// Makes one collection of several, with new bonds where their outer faces lie against each other:
/// no more than `gap` metres apart, or sunk into each other by no more than that.
Result<Joined> join(std::span<const JoinSource> sources, float gap = 0.001f);

/// A single piece, from a box or a convex shape: to join to others, or to cut at run time.
Result<Collection> to_collection(const Shape& shape);

}  // namespace rubble
