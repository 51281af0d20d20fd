// Random points inside a solid, found along parallel lines.
#pragma once

#include "core/random.hpp"
#include "job.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {

/// Calls pick(index) `count` times in ascending order, for each index as often as its weight says.
template <class Pick>
void pick_evenly(std::span<const double> weights, uint32_t count, Random& random,
                 const Pick& pick) {
  const double step = std::accumulate(weights.begin(), weights.end(), 0.0) / count;
  if (!(step > 0)) return;
  uint32_t index = 0;
  double reached = weights[0];
  for (uint32_t i = 0; i < count; ++i) {
    const double target = (i + random.unit()) * step;
    while (reached <= target && index + 1 < weights.size()) reached += weights[++index];
    pick(index);
  }
}

/// Samples are spread evenly, and neighbours in a list tend to be neighbours in space. A list is
/// empty if no line met the inside.
class Sampler {
 public:
  Sampler(const Solid& solid, const Job& job);

  std::vector<Vec3d> anywhere(uint32_t count, Random& random) const;
  std::vector<Vec3d> in_ball(Vec3d center, double radius, uint32_t count, Random& random) const;
  std::vector<Vec3d> on_surface(uint32_t count, Random& random) const;
  std::vector<bool> are_inside(const std::vector<Vec3d>& points) const;

 private:
  const Solid& solid_;
  const Job& job_;
  int axis_;  // Of the lines.
};

}  // namespace rubble::cutting
