// Ten thousand random fractures. scripts/soak runs them.
#include <rubble/import.hpp>

#include "checks.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::soak_test {
namespace {

FractureOptions random_options(uint64_t seed) {
  using namespace patterns;
  const Pattern all[] = {Uniform{}, Clustered{}, Impact{}, Radial{}, Splinter{}, Brick{}, Slice{}};
  Random random(seed);
  return {.pieces = 2 + random.below(random.below(10) == 0 ? 400 : 40),
          .seed = seed,
          .pattern = all[random.below(std::size(all))],
          .roughness = random.below(10) == 0 ? float(random.unit()) : 0,
          .hull_tolerance = 1};  // Finer hulls take most of the time, and leave the pieces alone.
}

std::string fault_in(const Mesh& mesh, uint64_t seed) {
  const Result<Collection> made = fracture(mesh, random_options(seed));
  if (!made) return made.error().message;
  for (uint32_t piece = 0; piece < made->pieces().size(); ++piece)
    if (const PieceMeasure measure = measure_piece(*made, piece);
        !measure.closed || measure.volume <= 0)
      return "piece " + std::to_string(piece) + " is open or inside out";
  return {};
}

TEST_CASE("no piece of ten thousand fractures is open", "[soak]") {
  std::vector<std::pair<std::string, Mesh>> meshes{{"torus", torus()},
                                                   {"frame", frame().mesh()},
                                                   {"hollow block", hollow_block().mesh()},
                                                   {"crossed beams", crossed_beams().mesh()}};
  if (std::getenv("RUBBLE_MESHES"))
    for (const auto& row : read_index())
      meshes.emplace_back(row.at("file"), must(import_mesh(real_mesh(row.at("file")))));

  std::vector<std::string> faults(10000);
  parallel_for(make_executor().get(), faults.size(), 1, [&](size_t seed, size_t, int) {
    faults[seed] = fault_in(meshes[seed % meshes.size()].second, seed);
  });
  for (size_t seed = 0; seed < faults.size(); ++seed) {
    CAPTURE(seed, meshes[seed % meshes.size()].first);
    check_none(faults[seed]);
  }
}

}  // namespace
}  // namespace rubble::test::soak_test
