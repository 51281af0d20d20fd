#include <algorithm>
#include <rubble/fracture.hpp>
#include <rubble/import.hpp>
#include <rubble/materials.hpp>
#include <rubble/world.hpp>

#include "support/catch.hpp"
#include "support/mesh_index.hpp"

namespace rubble::test::resting_test {
namespace {

/// 1 m along its longest side, and standing on y = 0.
Mesh prop_from(const std::string& file) {
  Mesh mesh = must(import_mesh(real_mesh(file)));
  const Bounds bounds = bounds_of(mesh);
  const Vec3 size = bounds.size(), base{bounds.center().x, bounds.low.y, bounds.center().z};
  for (Vec3& position : mesh.positions)
    position = (position - base) / std::max({size.x, size.y, size.z});
  return mesh;
}

TEST_CASE("closed props rest on the ground unbroken, in every stock material", "[meshes]") {
  int tried = 0;
  for (const auto& row : read_index()) {
    const bool is_prop = row.at("category") == "prop" || row.at("category") == "vessel";
    if (!is_prop || row.at("closed_after_weld") != "yes") continue;
    ++tried;
    const Collection prop = must(fracture(prop_from(row.at("file"))));
    for (const auto& stock : materials::stock) {
      INFO(row.at("file") << " in " << stock.name);
      World world;
      must(world.add_body({.shape = Plane{}, .motion = Motion::Static}));
      const DestructibleId id = must(world.add_destructible(prop, {.material = stock.material}));
      for (int step = 0; step < 600; ++step) must(world.step(1.0f / 60));
      CHECK(std::ranges::count(world.broken_bonds(id), 1) == 0);
      float load = 0;
      for (uint32_t bond = 0; bond < prop.bonds().size(); ++bond)
        load = std::max(load, must(world.bond(id, bond)).load);
      CHECK(load > 0);
    }
  }
  CHECK(tried >= 6);
}

}  // namespace
}  // namespace rubble::test::resting_test
