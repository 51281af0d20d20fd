#include "queries/asker.hpp"

#include <algorithm>
#include <tuple>

#include "core/limits.hpp"
#include "placement.hpp"
#include "sorted.hpp"

namespace rubble::queries {
namespace {

using collision::Geometry;
using collision::Placed;

/// Of a distance or a radius: the most by which rounding can have bounds met too late.
constexpr float kRounding = 1e-4f;

bool is_before(const Hit& a, const Hit& b) {
  return std::tie(a.distance, a.what) < std::tie(b.distance, b.what);
}

/// Keeps `hits` in order, with the nearest for each body or piece, and no more than `most`.
void keep(const Hit& hit, uint32_t most, std::vector<Hit>& hits) {
  if (const auto same = std::ranges::find(hits, hit.what, &Hit::what); same != hits.end()) {
    if (same->distance <= hit.distance) return;
    hits.erase(same);
  }
  hits.insert(std::ranges::upper_bound(hits, hit, is_before), hit);
  if (hits.size() > most) hits.pop_back();
}

}  // namespace

Result<collision::Model> Asker::model_of(const Shape& shape) const {
  if (std::holds_alternative<Plane>(shape) || std::holds_alternative<TriangleMesh>(shape) ||
      std::holds_alternative<HeightField>(shape))
    return Error{"a query's shape cannot be a plane, a triangle mesh or a height field"};
  if (auto valid = validate(shape); !valid) return valid.error();
  return collision::Model::of(shape, false, simd_);
}

void Asker::offer(BodyOrPiece what, uint32_t part, const Placed& placed) {
  const Vec3 center = placed.pose.position;
  const float radius = std::min(placed.geometry.outer_radius(), 4 * kLargest);
  if (const auto share = box_.entry(Bounds{center, center}.grown((1 + kRounding) * radius)))
    candidates_.push_back({*share * length(box_.travel) * (1 - kRounding), what, part,
                           &placed.geometry, placed.pose});
}

void Asker::find_candidates(const Placed& probe, Vec3 travel, const QueryFilter& filter) {
  using collision::operator+;
  const Bounds turned = collision::bounds_of(probe.geometry, to_matrix(probe.pose.rotation),
                                             collision::hull_kernels(simd_));
  box_ = {turned + probe.pose.position, travel};
  candidates_.clear();
  gather(box_, filter);
  std::ranges::sort(candidates_, [](const Candidate& a, const Candidate& b) {
    return std::tie(a.distance, a.what, a.part) < std::tie(b.distance, b.what, b.part);
  });
}

Result<std::vector<Hit>> Asker::cast(std::span<const Geometry> parts, Quat rotation, const Ray& ray,
                                     const QueryFilter& filter) {
  if (!in_range(ray.origin)) return Error{"a ray's origin must be finite and under 1e9"};
  if (!is_finite(ray.direction) || ray.direction == Vec3{})
    return Error{"a ray's direction must be finite and not zero"};
  if (!(ray.distance >= 0)) return Error{"a ray's distance must be zero or more"};
  if (ray.max_hits == 0) return Error{"a ray's max_hits must be at least 1"};
  const Vec3 direction(normalized(Vec3d(ray.direction)));

  std::vector<Hit> hits;
  float reach = std::min(ray.distance, kLargest);
  for (const Geometry& part : parts) {
    const Placed probe{part, {ray.origin + rotation * part.center, rotation}};
    find_candidates(probe, direction * reach, filter);
    for (const Candidate& candidate : candidates_) {
      if (candidate.distance > reach) break;
      const auto hit = prober_.cast(probe, direction, reach, candidate.placed());
      if (!hit) continue;
      keep({candidate.what, hit->position, hit->normal, hit->distance}, ray.max_hits, hits);
      if (hits.size() == ray.max_hits) reach = hits.back().distance;
    }
  }
  return hits;
}

Result<std::vector<Hit>> Asker::cast_ray(const Ray& ray, const QueryFilter& filter) {
  const Geometry point = Geometry::sphere(0);
  return cast({&point, 1}, {}, ray, filter);
}

Result<std::vector<Hit>> Asker::sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                      const QueryFilter& filter) {
  if (auto valid = validate_pose({{}, rotation}); !valid) return valid.error();
  const auto model = model_of(shape);
  if (!model) return model.error();
  return cast(model->parts, normalized(rotation), ray, filter);
}

Result<std::vector<BodyOrPiece>> Asker::overlap(const Shape& shape, const Transform& pose,
                                                const QueryFilter& filter) {
  if (auto valid = validate_pose(pose); !valid) return valid.error();
  const auto model = model_of(shape);
  if (!model) return model.error();
  const Quat rotation = normalized(pose.rotation);

  std::vector<BodyOrPiece> found;
  for (const Geometry& part : model->parts) {
    const Placed probe{part, {pose.position + rotation * part.center, rotation}};
    find_candidates(probe, {}, filter);
    for (const Candidate& candidate : candidates_)
      if (prober_.overlap(candidate.placed(), probe)) found.push_back(candidate.what);
  }
  sort_and_unique(found);
  return found;
}

}  // namespace rubble::queries
