#include <algorithm>
#include <rubble/bake.hpp>
#include <rubble/cache.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace rubble::test::recorder_test {
namespace {

/// Two bonded panes, one of them turned, are shot and cut. Fields pass far overhead.
constexpr std::string_view kScene = R"({
  "duration": 1,
  "destructibles": [
    {"shape": {"type": "box", "size": [1, 1, 0.02]}, "fracture": {"pieces": 20},
     "material": "glass", "position": [0, 0.5, 0], "name": "low", "cutting": {"pieces": 8}},
    {"shape": {"type": "box", "size": [1, 1, 0.02]}, "fracture": {"pieces": 20},
     "material": "glass", "position": [0, 1.5, 0], "rotation": [0, 1, 0, 0], "bonded_to": ["low"]}],
  "bodies": [{"shape": {"type": "sphere", "radius": 0.05}, "material": {"density": 7800},
              "position": [0, 1.1, -2], "velocity": [0, 0, 20]}],
  "fields": [
    {"type": "anchor", "region": {"type": "half_space", "position": [0, 0.01, 0]}},
    {"type": "drag", "value": 0},
    {"type": "kill", "region": {"type": "sphere", "radius": 1, "position": [0, 50, 0]},
     "velocity": [4, 0, 0], "start": 0.25, "end": 0.75},
    {"type": "explosion", "position": [0, 90, 0], "radius": 3, "start": 0.5}]})";

TEST_CASE("a bake's cache agrees with its exact twin, and its events with its bonds") {
  const ScratchFolder folder;
  const auto scene = folder.write("a.json", kScene);
  const BakeSummary summary = must(bake(scene, {folder / "a.rcache"}));
  must(bake(scene, {.cache = folder / "exact.rcache", .error = 0}));
  const Cache cache = must(load_cache(folder / "a.rcache"));
  const Cache exact = must(load_cache(folder / "exact.rcache"));
  const CacheContents& contents = cache.contents();

  float worst = 0;
  size_t breaks = 0, seams = 0;
  for (uint32_t f = 1; f < cache.frame_count(); ++f) {
    const CacheFrame frame = must(cache.frame(f)), truth = must(exact.frame(f));
    uint32_t first = 0;
    for (uint32_t d = 0; d < 2; ++d) {
      const CollectionData& data = contents.destructibles[d].collection.data();
      const auto end = uint32_t(first + data.pieces.size());
      for (uint32_t track = first; track < end; ++track)
        for (const Vec3 vertex : data.pieces[track - first].vertices.of(data.mesh.positions))
          worst = std::max(
              worst, length(frame.transforms[track] * vertex - truth.transforms[track] * vertex));

      const CacheBonds before = must(cache.bonds(d, f - 1)), bonds = must(cache.bonds(d, f));
      for (size_t i = 0; i < data.bonds.size(); ++i) {
        const uint32_t a = first + data.bonds[i].pieces[0], b = first + data.bonds[i].pieces[1];
        if (!bonds.broken[i] && frame.scales[a] > 0 && frame.scales[b] > 0)
          REQUIRE(frame.clusters[a] == frame.clusters[b]);
      }
      for (const CacheEvent& event : must(cache.events({f, 1}))) {
        if (event.kind != CacheEvent::Kind::Break || event.track < first || event.track >= end)
          continue;
        ++(event.bond == CacheEvent::kNone ? seams : breaks);
        if (event.bond == CacheEvent::kNone) continue;
        REQUIRE((bonds.broken[event.bond] && !before.broken[event.bond]));
        REQUIRE(std::ranges::count(data.bonds[event.bond].pieces, event.track - first) == 1);
      }
      first = end;
    }
  }
  CHECK((worst > 0 && worst <= 0.001f));
  CHECK((breaks > 0 && seams > 0 && breaks + seams <= summary.broken_bonds));
  CHECK_FALSE(contents.destructibles[1].births.empty());
  const CacheFrame early = must(cache.frame(1));
  CHECK(early.activities[0] >= Activity::Fixed);
  CHECK(early.activities.back() == Activity::Awake);

  CHECK(contents.ground);
  REQUIRE(contents.fields.size() == 3);
  const CacheContents::Field &anchor = contents.fields[0], &kill = contents.fields[1],
                             &charge = contents.fields[2];
  CHECK((anchor.name == "anchor" && anchor.frames == Range{0, 61} && anchor.poses.size() == 1));
  CHECK((kill.name == "kill" && kill.frames == Range{15, 31}));
  CHECK(length(kill.poses.at(30).position - Vec3{2, 50, 0}) < 1e-4f);
  CHECK((charge.name == "explosion" && charge.frames == Range{30, 2} &&
         charge.region == Shape(Sphere{3})));
}

}  // namespace
}  // namespace rubble::test::recorder_test
