// What `rubble fracture` is compared with: the CGAL baseline, and merely reading its files.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <rubble/collection.hpp>
#include <rubble/import.hpp>

#include "baseline.hpp"
#include "core/stopwatch.hpp"
#include "support.hpp"

namespace rubble::bench {
namespace {

constexpr uint32_t kSites = 1000;
/// Beyond this many triangles, the baseline cuts one cell in ten.
constexpr size_t kLargeMesh = 10'000;

void write_sites(const Mesh& mesh, uint64_t seed, const std::string& path) {
  std::ofstream file(path);
  file.precision(17);
  for (const Vec3d site : baseline::random_sites(mesh, kSites, seed))
    file << site.x << ' ' << site.y << ' ' << site.z << '\n';
  if (!file.flush()) fail("cannot write " + path);
  print({{"triangles", mesh.triangles.size()}});
}

std::vector<Vec3d> read_sites(const std::string& path) {
  std::ifstream file(path);
  std::vector<Vec3d> sites;
  for (Vec3d site; file >> site.x >> site.y >> site.z;) sites.push_back(site);
  if (sites.size() != kSites) fail("cannot read the sites in " + path);
  return sites;
}

/// Whether the piece with the nearest centre has the same volume, to a thousandth.
bool has_piece(const Collection& collection, const baseline::Island& island) {
  const Piece nearest = std::ranges::min(collection.pieces(), {}, [&](const Piece& piece) {
    return length(Vec3d(piece.center) - island.center);
  });
  return std::abs(nearest.volume - island.volume) < 1e-3 * island.volume;
}

void time_baseline(const Mesh& mesh, const std::vector<Vec3d>& sites, const std::string& ours) {
  const double began = processor_ms();
  baseline::cut(mesh, sites, kSites);
  const double first_ms = processor_ms() - began;
  const auto cells = baseline::cut(mesh, sites, mesh.triangles.size() > kLargeMesh ? 10 : 1);
  const double sample_ms = processor_ms() - began - first_ms;
  // What comes before the first cell is done once, so it is not scaled up.
  const double ms = first_ms + (sample_ms - first_ms) * (kSites - 1) / double(cells.size() - 1);

  const Collection collection = must(load_collection(ours));
  double volume = 0, matched = 0;
  for (const std::vector<baseline::Island>& cell : cells) {
    for (const baseline::Island& island : cell) {
      volume += island.volume;
      if (has_piece(collection, island)) matched += island.volume;
    }
  }
  print({{"ms", ms}, {"cells", cells.size()}, {"matched", matched / volume}});
}

void time_reading(const std::string& mesh, const std::string& collection) {
  const Stopwatch watch;
  const auto files = std::pair(must(import_mesh(mesh)), must(load_collection(collection)));
  print({{"ms", watch.elapsed_ms()}});
}

}  // namespace
}  // namespace rubble::bench

int main(int argc, char** argv) try {
  using namespace rubble;
  using namespace rubble::bench;
  const std::string job = argc > 1 ? argv[1] : "";
  if (job == "sites" && argc == 5)
    write_sites(must(import_mesh(argv[2])), std::stoull(argv[3]), argv[4]);
  else if (job == "cgal" && argc == 5)
    time_baseline(must(import_mesh(argv[2])), read_sites(argv[3]), argv[4]);
  else if (job == "read" && argc == 4)
    time_reading(argv[2], argv[3]);
  else
    fail("usage: bench_cutting sites MESH SEED SITES | cgal MESH SITES X.rgc | read MESH X.rgc");
} catch (const std::exception& error) {
  rubble::bench::fail(error.what());
}
