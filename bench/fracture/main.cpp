// Times the stages of one large fracture, on one thread.
#include <map>
#include <numbers>
#include <rubble/fracture.hpp>
#include <rubble/shape.hpp>

#include "support.hpp"

namespace rubble::bench {
namespace {

/// A lumpy ring of a million triangles.
Mesh ring() {
  constexpr uint32_t kAround = 1000, kAcross = 500;
  const auto vertex = [](uint32_t i, uint32_t j) { return i % kAround * kAcross + j % kAcross; };
  Mesh mesh;
  for (uint32_t i = 0; i < kAround; ++i) {
    for (uint32_t j = 0; j < kAcross; ++j) {
      const double a = 2 * std::numbers::pi * i / kAround, b = 2 * std::numbers::pi * j / kAcross;
      const double tube = 0.45 + 0.06 * std::sin(9 * a) * std::sin(5 * b) +
                          0.005 * std::sin(61 * a) * std::sin(29 * b);
      const double radius = 1 + tube * std::cos(b);
      mesh.positions.push_back(
          Vec3(Vec3d{radius * std::cos(a), tube * std::sin(b), radius * std::sin(a)}));
      mesh.triangles.push_back({vertex(i, j), vertex(i, j + 1), vertex(i + 1, j + 1)});
      mesh.triangles.push_back({vertex(i, j), vertex(i + 1, j + 1), vertex(i + 1, j)});
    }
  }
  return mesh;
}

/// A wall of 11,000 bricks that touch, two thick, with no names to tell them apart.
Mesh wall() {
  constexpr Vec3 kSize{0.215f, 0.065f, 0.1025f};
  const Mesh brick = *to_mesh(Box{kSize});
  Mesh mesh;
  for (int i = 0; i < 11'000; ++i) {
    const int column = i % 100, course = i / 100 % 55, leaf = i / 5500;
    const Vec3 center =
        multiply(kSize, {float(column) + 0.5f * float(course % 2), float(course), float(leaf)});
    const auto first = uint32_t(mesh.positions.size());
    for (const Vec3 position : brick.positions) mesh.positions.push_back(center + position);
    for (const Triangle& t : brick.triangles)
      mesh.triangles.push_back({first + t[0], first + t[1], first + t[2]});
  }
  return mesh;
}

void time_stages(const Mesh& mesh, const FractureOptions& options) {
  // Time goes to the stage that last reported, unless that report was its end.
  std::map<std::string, double> ms;
  std::string stage = "other";
  double last = processor_ms();
  const auto note = [&](std::string_view name, float fraction) {
    const double now = processor_ms();
    ms[stage] += now - last;
    last = now;
    stage = fraction < 1 ? name : "other";
    return true;
  };
  const Collection collection = must(fracture(mesh, options, {.progress = note}));
  note("", 1);
  print({{"triangles", mesh.triangles.size()},
         {"pieces", collection.pieces().size()},
         {"stage_ms", ms}});
}

}  // namespace
}  // namespace rubble::bench

int main(int argc, char** argv) {
  using namespace rubble::bench;
  const std::string_view name = argc == 2 ? argv[1] : "";
  if (name == "ring")
    time_stages(ring(), {.pieces = 10'000});
  else if (name == "bricks")
    time_stages(wall(), {.pattern = rubble::patterns::Parts{}, .levels = 3});
  else
    fail("usage: bench_fracture ring|bricks");
}
