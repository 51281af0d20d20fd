// Times the spatial indexes and sweep and prune, and prints the tables of docs/broad-phase.md.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <numeric>

#include "collision/aabb_tree.hpp"
#include "collision/spatial/box_index.hpp"
#include "core/random.hpp"
#include "simd.hpp"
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
  void print() const {
    std::printf(" %.2f (%.2f) |", std::accumulate(ms.begin() + 1, ms.end(), 0.0) / (kSteps - 1),
                *std::max_element(ms.begin() + 1, ms.end()));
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

/// Returns false if the four do not find the same pairs.
bool compare(const Workload& workload) {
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
  std::printf("| %s | %zu |", workload.name.data(), count);
  for (const Timing& timing : indexes) timing.print();
  sweep.print();
  std::printf(" %.1f, %.1f, %.1f |\n", ray_us[0], ray_us[1], ray_us[2]);
  return std::ranges::all_of(indexes, [&](const Timing& t) { return t.pairs == sweep.pairs; });
}

/// Returns false if the three worlds do not end with the same bits.
bool compare_worlds(const Workload& workload) {
  std::vector<World> worlds;
  std::vector<BodyId> bodies;
  for (const SpatialIndex index : kIndexes) worlds.push_back(make_world(workload, index, bodies));
  Timing timings[3];
  for (int step = 0; step < kSteps; ++step) {
    for (int i = 0; i < 3; ++i) {
      const double start = thread_ms();
      if (!worlds[i].step(kStep)) return false;
      timings[i].ms[step] = thread_ms() - start;
    }
  }
  std::printf("| %s |", workload.name.data());
  for (const Timing& timing : timings) timing.print();
  std::puts("");
  return std::ranges::all_of(
      worlds, [&](const World& world) { return world.state_hash() == worlds[0].state_hash(); });
}

void time_static_build() {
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
  std::printf("\nA static hierarchy of a million boxes is built in %.0f ms.\n", best);
}

}  // namespace
}  // namespace rubble::bench

int main() {
  using namespace rubble::bench;
  const std::vector<Workload> all = workloads();
  bool agree = true;
  std::puts("| Workload | Bodies | Tree | Grid | Hybrid | Sweep and prune | A ray, µs |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|");
  for (const Workload& workload : all) agree &= compare(workload);
  std::puts("\n| Whole step | Tree | Grid | Hybrid |\n|---|--:|--:|--:|");
  for (const Workload& workload : all) agree &= compare_worlds(workload);
  time_static_build();
  if (!agree) std::fputs("The methods do not agree.\n", stderr);
  return agree ? 0 : 1;
}
