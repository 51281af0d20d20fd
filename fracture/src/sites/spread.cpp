// Relaxes sites among samples of the solid with a few rounds of Lloyd's algorithm. Unlike whole
// cells, samples know the solid's shape.
#include "sites/spread.hpp"

#include "sites/point_tree.hpp"

namespace rubble::cutting {
namespace {

constexpr uint32_t kSamplesPerSite = 16, kLeastSamples = 2048;
constexpr int kRounds = 3;  // Many more would make a honeycomb.

/// Moves each site to the mean of the samples that are nearest to it, and returns those.
Lists relax(std::vector<Vec3d>& sites, const std::vector<Vec3d>& samples, const Job& job) {
  const PointTree tree(sites);
  Partition nearest{std::vector<uint32_t>(samples.size()), uint32_t(sites.size())};
  job.for_each(samples.size(), 1024,
               [&](uint32_t i, int) { nearest.set_of[i] = tree.nearest(samples[i]); });
  Lists cells = nearest.members();
  for (uint32_t site = 0; site < sites.size(); ++site) {
    Vec3d pull;
    for (const uint32_t sample : cells[site]) pull += samples[sample] - sites[site];
    if (!cells[site].empty()) sites[site] += pull / double(cells[site].size());
  }
  return cells;
}

/// Moves each site that is outside the solid to the nearest sample, so that no cell is empty.
void bring_inside(std::vector<Vec3d>& sites, const std::vector<bool>& inside,
                  const std::vector<Vec3d>& samples, const Lists& cells) {
  for (uint32_t site = 0; site < sites.size(); ++site) {
    if (inside[site]) continue;
    const auto nearer = [&](Vec3d a, Vec3d b) {
      return length_squared(a - sites[site]) < length_squared(b - sites[site]);
    };
    const auto own = cells[site];
    sites[site] = own.empty()
                      ? *std::min_element(samples.begin(), samples.end(), nearer)
                      : samples[*std::min_element(own.begin(), own.end(), [&](auto a, auto b) {
                          return nearer(samples[a], samples[b]);
                        })];
  }
}

}  // namespace

uint32_t samples_for(uint32_t sites) {
  return sites * std::max(kSamplesPerSite, kLeastSamples / sites);
}

std::vector<Vec3d> spread_sites(const Sampler& sampler, std::vector<Vec3d> samples,
                                const Mat3d& map, uint32_t count, Random& random, const Job& job) {
  count = std::min(count, uint32_t(samples.size()));
  if (count == 0) return {};
  for (Vec3d& sample : samples) sample = map * sample;
  const auto first_of = [&](uint64_t site) { return uint32_t(site * samples.size() / count); };
  std::vector<Vec3d> sites(count);
  for (uint32_t i = 0; i < count; ++i)
    sites[i] = samples[first_of(i) + random.below(first_of(i + 1) - first_of(i))];
  Lists cells;
  for (int round = 0; round < kRounds; ++round) {
    job.report("sites", float(round + 1) / (kRounds + 1));
    cells = relax(sites, samples, job);
  }
  const Mat3d back = inverse(map);
  std::vector<Vec3d> places = sites;
  for (Vec3d& place : places) place = back * place;
  bring_inside(sites, sampler.are_inside(places), samples, cells);
  return sites;
}

}  // namespace rubble::cutting
