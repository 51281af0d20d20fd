// Times the spatial indexes and sweep and prune, and fails unless they agree.
#include <algorithm>
#include <ctime>
#include <numeric>

#include "collision/aabb_tree.hpp"
#include "collision/spatial/box_index.hpp"
#include "core/random.hpp"
#include "simd.hpp"
#include "support.hpp"
#include "sweep_and_prune.hpp"

namespace rubble::bench {
namespace {

using collision::spatial::BoxIndex;

constexpr SpatialIndex kIndexes[] = {SpatialIndex::Tree, SpatialIndex::Grid, SpatialIndex::Hybrid};
constexpr int kRepeats = 3;
constexpr int kRays = 200;

double thread_ms() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return double(now.tv_sec) * 1e3 + double(now.tv_nsec) * 1e-6;
}

/// Finds pairs as the solver does: each body that moved asks what it overlaps.
class IndexSearch {
 public:
  IndexSearch(SpatialIndex kind, size_t count) : index(kind, resolve(Simd::Best)), moved_(count) {}

  void step(std::span<const Move> moves, PairSum& pairs) {
    for (const Move& move : moves) index.set(move.id, move.box);
    index.tidy();
    for (const Move& move : moves) {
      moved_[move.id] = true;
      found_.clear();
      index.query(move.box, found_);
      for (const uint32_t other : found_)
        if (!moved_[other]) pairs.add(move.id, other);
    }
    for (const Move& move : moves) moved_[move.id] = false;
  }

  BoxIndex index;

 private:
  std::vector<uint8_t> moved_;
  std::vector<uint32_t> found_;
};

/// The best time of each step over several runs.
struct Timing {
  std::vector<double> ms = std::vector<double>(kSteps, 1e9);
  PairSum pairs;

  template <class Search>
  void run(Search& search, const Recording& recording) {
    pairs = {};
    for (int step = 0; step < kSteps; ++step) {
      const double start = thread_ms();
      search.step(recording[step], pairs);
      ms[step] = std::min(ms[step], thread_ms() - start);
    }
  }
  /// Leaves out the first step, which loads the scene.
  Json summary() const {
    return {{"mean", std::accumulate(ms.begin() + 1, ms.end(), 0.0) / (kSteps - 1)},
            {"max", *std::max_element(ms.begin() + 1, ms.end())}};
  }
};

/// Microseconds for a level ray of 1,000 km from one of the bodies.
double time_rays(const BoxIndex& index, const std::vector<Move>& moves) {
  Random random(1);
  std::vector<uint32_t> found;
  const double start = thread_ms();
  for (int i = 0; i < kRays; ++i) {
    const Vec3 from = moves[random.below(uint32_t(moves.size()))].box.center();
    found.clear();
    index.query(collision::SweptBox{{from, from}, multiply(random.direction(), {1e6f, 0, 1e6f})},
                found);
  }
  return (thread_ms() - start) * 1e3 / kRays;
}

Json compare_searches(const Workload& workload) {
  const Recording recording = record(workload);
  const size_t count = workload.bodies.size();
  Timing indexes[3], sweep;
  double ray_us[3] = {1e9, 1e9, 1e9};
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    for (int i = 0; i < 3; ++i) {
      IndexSearch search(kIndexes[i], count);
      indexes[i].run(search, recording);
      ray_us[i] = std::min(ray_us[i], time_rays(search.index, recording.back()));
    }
    SweepAndPrune search(count);
    sweep.run(search, recording);
  }
  if (!std::ranges::all_of(indexes, [&](const Timing& t) { return t.pairs == sweep.pairs; }))
    fail(std::string(workload.name) + ": the searches find different pairs");
  return {
      {"ms", {indexes[0].summary(), indexes[1].summary(), indexes[2].summary(), sweep.summary()}},
      {"ray_us", ray_us}};
}

Json compare_worlds(const Workload& workload) {
  std::vector<World> worlds;
  std::vector<BodyId> bodies;
  for (const SpatialIndex index : kIndexes) worlds.push_back(make_world(workload, index, bodies));
  Timing timings[3];
  for (int step = 0; step < kSteps; ++step) {
    for (int i = 0; i < 3; ++i) {
      const double start = thread_ms();
      must(worlds[i].step(kStep));
      timings[i].ms[step] = thread_ms() - start;
    }
  }
  for (const World& world : worlds)
    if (world.state_hash() != worlds[0].state_hash())
      fail(std::string(workload.name) + ": the indexes give different simulations");
  return {timings[0].summary(), timings[1].summary(), timings[2].summary()};
}

double time_static_build() {
  Random random(1);
  std::vector<Bounds> boxes(1000000);
  for (Bounds& box : boxes) {
    const Vec3 center = multiply(random.in_cube(), {500, 5, 500});
    box = Bounds{center, center}.grown(0.5f);
  }
  double best = 1e9;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const double start = thread_ms();
    const collision::AabbTree tree(resolve(Simd::Best), boxes);
    best = std::min(best, thread_ms() - start);
  }
  return best;
}

}  // namespace
}  // namespace rubble::bench

int main() {
  using namespace rubble::bench;
  Json rows;
  for (const Workload& workload : workloads())
    rows.push_back({{"name", workload.name},
                    {"bodies", workload.bodies.size()},
                    {"search", compare_searches(workload)},
                    {"step_ms", compare_worlds(workload)}});
  print({{"workloads", rows}, {"static_build_ms", time_static_build()}});
}
