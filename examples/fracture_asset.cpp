// Fractures a mesh, or a wall if none is given, and saves the collection for a game to load.
#include <rubble/fracture.hpp>
#include <rubble/import.hpp>
#include <rubble/shape.hpp>

#include "example.hpp"

int main(int argc, char** argv) {
  if (argc != 2 && argc != 3) fail({"usage: fracture_asset OUT.rgc [MESH]"});

  const auto mesh =
      argc == 3 ? rubble::import_mesh(argv[2]) : rubble::to_mesh(rubble::Box{{4, 3, 0.2f}});
  if (!mesh) fail(mesh.error());

  const auto asset =
      rubble::fracture(*mesh, {.pieces = 500, .seed = 7}, {.executor = rubble::make_executor()});
  if (!asset) fail(asset.error());
  if (auto saved = rubble::save_collection(*asset, argv[1]); !saved) fail(saved.error());

  std::printf("%zu pieces, %zu bonds, %.3f cubic metres\n", asset->pieces().size(),
              asset->bonds().size(), asset->volume());
}
