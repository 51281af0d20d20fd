// Times the cutter and the CGAL baseline on the same sites, on one thread.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <rubble/fracture.hpp>
#include <rubble/import.hpp>
#include <stdexcept>

#include "baseline.hpp"

namespace {

using namespace rubble;

constexpr uint32_t kSites = 1000;
constexpr uint32_t kStride = 10;  // The baseline cuts one cell in this many.
constexpr int kRuns = 9;

double processor_ms() { return 1e3 * double(std::clock()) / CLOCKS_PER_SEC; }

template <class T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

struct Times {
  double cut = 1e30, whole = 1e30;
};

/// In processor time, as the baseline is, so that other programs' load counts against neither.
Times time_fracture(const Mesh& mesh, const FractureOptions& options) {
  Times best;
  for (int run = 0; run < kRuns; ++run) {
    double cut_began = 0, cut_ended = 0;
    const auto note = [&](std::string_view stage, float fraction) {
      if (stage == "cut") (fraction == 0 ? cut_began : cut_ended) = processor_ms();
      return true;
    };
    const double began = processor_ms();
    value_of(fracture(mesh, options, {.progress = note}));
    best.whole = std::min(best.whole, processor_ms() - began);
    best.cut = std::min(best.cut, cut_ended - cut_began);
  }
  return best;
}

void compare(const std::filesystem::path& path) {
  const Mesh mesh = value_of(import_mesh(path));
  const FractureOptions options{.sites = baseline::random_sites(mesh, kSites, 1)};
  const Times ours = time_fracture(mesh, options);
  const double began = processor_ms();
  baseline::cut(mesh, options.sites, kStride);
  const double theirs = (processor_ms() - began) * kStride;
  std::printf("| %s | %zu | %.1f | %.1f | %.0f | %.0f |\n", path.filename().c_str(),
              mesh.triangles.size(), ours.cut, ours.whole, theirs, theirs / ours.cut);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: bench_cutting MESH...\n", stderr);
    return 2;
  }
  std::puts("| Mesh | Triangles | Cut, ms | Whole fracture, ms | CGAL, ms | CGAL ÷ cut |");
  std::puts("|---|--:|--:|--:|--:|--:|");
  int status = 0;
  for (int i = 1; i < argc; ++i) {
    try {
      compare(argv[i]);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", argv[i], error.what());
      status = 1;
    }
  }
  return status;
}
