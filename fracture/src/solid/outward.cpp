#include "solid/outward.hpp"

#include <numeric>

#include "collection/geometry.hpp"

namespace rubble::cutting {
namespace {

constexpr double kGreatestMove = 4;
// The least cosine between a vertex's move and its faces' normals that is more than rounding.
constexpr double kLeastLean = 0.01;

}  // namespace

// Gilbert's algorithm finds it from the point of the normals' hull that is nearest to zero.
Vec3d outward_of(std::span<const Vec3d> normals) {
  if (normals.empty()) return {};
  Vec3d nearest = std::accumulate(normals.begin(), normals.end(), Vec3d{}) / double(normals.size());
  double least = 0;
  for (int round = 0; round < 32; ++round) {
    least = Extent::kFar;
    for (const Vec3d normal : normals) least = std::min(least, dot(normal, nearest));
    if (least >= 0.7 * length_squared(nearest)) break;
    const Vec3d worst =
        std::ranges::min(normals, {}, [&](Vec3d normal) { return dot(normal, nearest); });
    const Vec3d toward = worst - nearest;
    nearest -= toward * (dot(nearest, toward) / length_squared(toward));
  }
  if (!(least > kLeastLean * length(nearest))) return {};
  return nearest / std::max(least, length(nearest) / kGreatestMove);
}

}  // namespace rubble::cutting
