#include "solid/outward.hpp"

namespace rubble::cutting {
namespace {

constexpr double kGreatestMove = 4;
// The least cosine between a vertex's move and its faces' normals that is more than rounding.
constexpr double kLeastLean = 0.01;

/// A point of the hull of a vertex's normals, on its way to the one that is nearest to zero.
struct Lean {
  Vec3d nearest;
  double least = Extent::kFar;  ///< Its dot product with any normal.

  bool is_settled() const { return least >= 0.7 * length_squared(nearest); }
  Vec3d outward() const {
    const double size = length(nearest);
    if (size == 0 || !(least > kLeastLean * size)) return {};
    return nearest * (1 / std::max(least, size / kGreatestMove));
  }

  /// By Gilbert's algorithm.
  void settle(std::span<const Vec3d> normals) {
    for (int round = 0; round < 32; ++round) {
      const Vec3d worst =
          std::ranges::min(normals, {}, [this](Vec3d normal) { return dot(normal, nearest); });
      least = dot(worst, nearest);
      if (is_settled()) return;
      const Vec3d toward = worst - nearest;
      nearest -= toward * (dot(nearest, toward) / length_squared(toward));
    }
  }
};

/// Zero where it is not trusted.
std::vector<Vec3> normals_of(const Surface& surface, double least_height) {
  std::vector<Vec3> normals(surface.triangle_count());
  for (uint32_t t = 0; t < normals.size(); ++t) {
    const Vec3d area = surface.area_vector(t);
    const double size = length(area);
    const double least = least_height > 0 ? least_height * length(surface.extent_of(t).size()) : 0;
    if (2 * size > least) normals[t] = Vec3(area * (1 / size));
  }
  return normals;
}

}  // namespace

Vec3d outward_of(std::span<const Vec3d> normals) {
  if (normals.empty()) return {};
  Lean lean{std::accumulate(normals.begin(), normals.end(), Vec3d{}) / double(normals.size())};
  lean.settle(normals);
  return lean.outward();
}

std::vector<Vec3d> outward_at_vertices(const Surface& surface, double least_height) {
  const std::vector<Vec3> normals = normals_of(surface, least_height);
  const auto for_each_corner = [&](const auto& visit) {
    for (uint32_t t = 0; t < normals.size(); ++t)
      if (const Vec3d normal(normals[t]); normal != Vec3d{})
        for (uint32_t k = 0; k < 3; ++k) visit(surface.vertex[3 * t + k], normal);
  };
  // The mean normal will do for most vertices, and needs no list of their faces.
  std::vector<Lean> leans(surface.positions.size());
  std::vector<uint32_t> counts(leans.size());
  for_each_corner([&](uint32_t v, Vec3d normal) { leans[v].nearest += normal, ++counts[v]; });
  for (size_t v = 0; v < leans.size(); ++v) leans[v].nearest *= 1.0 / std::max(counts[v], 1U);
  for_each_corner([&](uint32_t v, Vec3d normal) {
    leans[v].least = std::min(leans[v].least, dot(normal, leans[v].nearest));
  });

  std::vector<uint32_t> starts(leans.size() + 1);
  for (size_t v = 0; v < leans.size(); ++v) {
    if (leans[v].is_settled()) counts[v] = 0;
    starts[v + 1] = starts[v] + counts[v];
  }
  std::vector<Vec3d> fans(starts.back());
  for_each_corner([&](uint32_t v, Vec3d normal) {
    if (counts[v] > 0) fans[starts[v + 1] - counts[v]--] = normal;
  });
  std::vector<Vec3d> outward(leans.size());
  for (size_t v = 0; v < leans.size(); ++v) {
    if (starts[v] < starts[v + 1])
      leans[v].settle({fans.data() + starts[v], fans.data() + starts[v + 1]});
    outward[v] = leans[v].outward();
  }
  return outward;
}

}  // namespace rubble::cutting
