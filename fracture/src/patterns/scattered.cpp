// The patterns whose sites are scattered through the solid: evenly, in nests, or around a blow.
#include "cut/grid.hpp"
#include "patterns/frames.hpp"
#include "patterns/plans.hpp"
#include "sites/point_tree.hpp"
#include "sites/spread.hpp"

namespace rubble::cutting {
namespace {

// Nests hold this share of the pieces in this share of the volume.
constexpr double kNestPieces = 0.75, kNestVolume = 0.1;
constexpr double kImpactVolume = 0.08;  // The share within the radius, unless that is given.
constexpr uint32_t kZoom = 6;           // Each ball of samples holds this many times the next.
constexpr int kMostZooms = 12;

std::vector<Vec3d> even_sites(const Request& request, uint32_t count, const Mat3d& map,
                              const Job& job) {
  const Sampler sampler(request.solid, job);
  return spread_sites(sampler, sampler.anywhere(samples_for(count), request.random), map, count,
                      request.random, job);
}

/// Well apart, and on the surface, where they show.
std::vector<Vec3d> nests_of(const Request& request, const Sampler& sampler, uint32_t count) {
  std::vector<Vec3d> nests = even_sites(request, count, Mat3d::identity(), {request.job.executor});
  const std::vector<Vec3d> surface = sampler.on_surface(samples_for(count), request.random);
  const PointTree tree(surface);
  for (Vec3d& nest : nests) nest = surface[tree.nearest(nest)];
  return nests;
}

void sort_outward(std::vector<Vec3d>& points, Vec3d center) {
  std::ranges::stable_sort(points, {}, [&](Vec3d p) { return length_squared(p - center); });
}

/// The sample nearest to the middle of the solid's broadest side.
Vec3d likely_target(const Solid& solid, const std::vector<Vec3d>& samples) {
  const Vec3d facing = thinnest_direction(solid), middle = center_of_mass(solid);
  const double front = mapped_extent(solid, frame_along(facing)).high.x;
  const Vec3d aim = middle + facing * (front - dot(middle, facing));
  return std::ranges::min(samples, {}, [&](Vec3d p) { return length_squared(p - aim); });
}

/// Samples in order of distance from a point, and the share of the solid's volume that each has.
struct Surroundings {
  std::vector<Vec3d> samples;
  std::vector<double> volumes;
};

/// Samples ever smaller balls afresh, until one is within `radius`.
Surroundings zoom_in(const Sampler& sampler, std::vector<Vec3d> ball, Vec3d center, double radius,
                     Random& random) {
  Surroundings around;
  const auto count = uint32_t(ball.size());
  double each = 1.0 / count, reach = Extent::kFar;
  const auto keep_from = [&](uint32_t first) {
    around.samples.insert(around.samples.end(), ball.rbegin(), ball.rend() - first);
    around.volumes.resize(around.samples.size(), each);
  };
  for (int zoom = 0; zoom < kMostZooms && reach > radius; ++zoom) {
    reach = length(ball[count / kZoom] - center);
    std::vector<Vec3d> inner = sampler.in_ball(center, reach, count, random);
    if (inner.empty()) break;
    keep_from(count / kZoom);
    sort_outward(inner, center);
    ball = std::move(inner);
    each /= kZoom;
  }
  keep_from(0);
  std::ranges::reverse(around.samples);
  std::ranges::reverse(around.volumes);
  return around;
}

/// How many pieces each sample should have, when the first `near` of them have half. A piece's
/// volume grows with the volume nearer than it, so its size grows with its distance in a block, a
/// plate or a beam alike.
std::vector<double> impact_weights(const std::vector<double>& volumes, size_t near) {
  const auto sum = [](const std::vector<double>& all, size_t count) {
    return std::accumulate(all.begin(), all.begin() + ptrdiff_t(count), 0.0);
  };
  const double inner = sum(volumes, near);
  if (inner >= 0.5) return volumes;
  double within = std::max(inner * inner / (1 - 2 * inner), inner / 16);
  std::vector<double> weights;
  weights.reserve(volumes.size());
  for (const double volume : volumes) weights.push_back(volume / (within += volume));
  const double boost = sum(weights, weights.size()) / sum(weights, near) - 1;
  for (size_t i = 0; i < near; ++i) weights[i] *= boost;
  return weights;
}

}  // namespace

Result<Cells> plan(const patterns::Uniform&, const Request& request) {
  return Cells{even_sites(request, request.whole_count(), Mat3d::identity(), request.job)};
}

Result<Cells> plan(const patterns::Splinter& pattern, const Request& request) {
  const Vec3d grain = pattern.axis ? Vec3d(*pattern.axis) : longest_direction(request.solid);
  const Mat3d map = Mat3d::diagonal({1.0 / pattern.stretch, 1, 1}) * frame_along(grain);
  return Cells{even_sites(request, request.whole_count(), map, request.job), map};
}

Result<Cells> plan(const patterns::Clustered& pattern, const Request& request) {
  const uint32_t count = request.whole_count();
  const Job quiet{request.job.executor};
  const Sampler sampler(request.solid, request.job);
  const std::vector<Vec3d> nests =
      nests_of(request, sampler, pattern.clusters.value_or(uint32_t(1.5 + std::sqrt(count) / 4)));
  const std::vector<Vec3d> samples = sampler.anywhere(
      samples_for(count) + std::min(2 * samples_for(count), 1U << 20), request.random);
  if (nests.empty() || samples.empty()) return Cells{};

  const PointTree tree(nests);
  std::vector<double> distances(samples.size());
  request.job.for_each(samples.size(), 1024, [&](uint32_t i, int) {
    distances[i] = length_squared(samples[i] - nests[tree.nearest(samples[i])]);
  });
  std::vector<double> ranked = distances;
  const auto rim = ranked.begin() + ptrdiff_t(kNestVolume * double(ranked.size()));
  std::ranges::nth_element(ranked, rim);
  std::vector<Vec3d> nested, between;
  for (size_t i = 0; i < samples.size(); ++i)
    (distances[i] < *rim ? nested : between).push_back(samples[i]);

  const auto small = uint32_t(kNestPieces * count);
  Cells cells{
      spread_sites(sampler, std::move(nested), Mat3d::identity(), small, request.random, quiet)};
  for (const Vec3d site : spread_sites(sampler, std::move(between), cells.map, count - small,
                                       request.random, request.job))
    cells.sites.push_back(site);
  return cells;
}

Result<Cells> plan(const patterns::Impact& pattern, const Request& request) {
  if (const auto near = check_center(pattern.center, request.solid); !near) return near.error();
  const uint32_t count = request.whole_count();
  const Sampler sampler(request.solid, request.job);
  std::vector<Vec3d> samples = sampler.anywhere(samples_for(count), request.random);
  if (samples.empty()) return Cells{};
  const Vec3d center =
      pattern.center ? Vec3d(*pattern.center) : likely_target(request.solid, samples);
  sort_outward(samples, center);
  const double radius =
      pattern.radius ? *pattern.radius
                     : length(samples[size_t(kImpactVolume * double(samples.size()))] - center);

  const Surroundings around = zoom_in(sampler, std::move(samples), center, radius, request.random);
  const auto near = size_t(
      std::ranges::count_if(around.samples, [&](Vec3d p) { return length(p - center) <= radius; }));
  if (near == 0)
    return Error{"none of the mesh is within the impact's radius of its center, at " +
                 to_text(center)};
  std::vector<Vec3d> dense;
  pick_evenly(impact_weights(around.volumes, near), samples_for(count), request.random,
              [&](uint32_t i) { dense.push_back(around.samples[i]); });
  return Cells{spread_sites(sampler, std::move(dense), Mat3d::identity(), count, request.random,
                            request.job)};
}

}  // namespace rubble::cutting
