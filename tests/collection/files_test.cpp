#include <algorithm>
#include <atomic>
#include <functional>
#include <map>
#include <rubble/cache.hpp>
#include <thread>

#include "collection/cache_writer.hpp"
#include "core/container.hpp"
#include "core/file.hpp"
#include "core/random.hpp"
#include "samples.hpp"
#include "support/files.hpp"
#include "support/full_disk.hpp"

using namespace rubble;
using namespace rubble::test;
namespace fs = std::filesystem;

namespace {

using Frames = std::vector<CacheFrame>;
using Arrays = std::vector<Array>;

CacheContents small_contents() {
  return {.fps = 29.97,
          .destructibles = {{"wall", must(Collection::create(painted_bricks()))}},
          .bodies = {{"ball", Sphere{0.25f}},
                     {"rock", Convex{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}},
                     {"", Plane{}},
                     {"crate", Box{{1, 2, 3}}},
                     {"level", TriangleMesh(painted_bricks().mesh)},
                     {"pill", Capsule{1, 2}},
                     {"club", TaperedCapsule{1, 2, 3}},
                     {"hill", HeightField{3, {1, 2, 3, 4, 5, 6}, {7, 8}}},
                     {"hammer", Compound{{{Box{{1, 2, 3}}, {4, 5, 6}, {0, 0.6f, 0, 0.8f}},
                                          {Capsule{3, 4}}}}}},
          .error = 0.002f,
          .ground = true,
          .fields = {{"wind", Box{{1, 2, 3}}, {1, 2}, {{{1, 2, 3}, {}}, {{4, 5, 6}, {}}}}}};
}

CacheContents many_bodies(size_t count) {
  return {.bodies = std::vector<CacheContents::Body>(count, {"ball", Sphere{}}), .error = 0};
}

/// In each frame after the first, a track moves with this chance, and may come or go.
Frames random_frames(size_t tracks, size_t count, double chance) {
  Random random(tracks);
  Frames frames;
  CacheFrame frame{std::vector<Transform>(tracks), std::vector<float>(tracks, 1)};
  while (frames.size() < count) {
    for (size_t i = 0; i < tracks; ++i) {
      if (frames.empty() || random.unit() < chance)
        frame.transforms[i] = {random.in_cube(), random.rotation()};
      if (random.unit() < chance / 8) frame.scales[i] = float(random.below(4)) / 3;
    }
    frames.push_back(frame);
  }
  return frames;
}

Result<void> save(const fs::path& path, const CacheContents& contents, const Frames& frames) {
  auto writer = CacheWriter::create(path, contents);
  if (!writer) return writer.error();
  std::vector<CacheEvent> events;
  if (!contents.destructibles.empty()) {
    must(writer->set_bonds(0, {{0}, {0.25f}, {0.5f}}));
    events.push_back({.track = 0, .bond = 0});
  }
  for (const CacheFrame& frame : frames)
    if (auto added = writer->add_frame(frame, events); !added) return added;
  return writer->finish();
}

bool has_frame(const Cache& cache, uint32_t index, const Frames& frames) {
  const auto frame = cache.frame(index);
  return frame && frame->transforms == frames[index].transforms &&
         frame->scales == frames[index].scales;
}

Result<void> read_whole(const fs::path& path, FileKind kind) {
  if (kind == FileKind::Collection) {
    const auto collection = load_collection(path);
    return collection ? Result<void>() : collection.error();
  }
  const auto cache = load_cache(path);
  if (!cache) return cache.error();
  for (uint32_t i = 0; i < cache->frame_count(); ++i)
    if (const auto frame = cache->frame(i); !frame) return frame.error();
  if (const auto events = cache->events({0, cache->frame_count()}); !events) return events.error();
  if (const auto bonds = cache->bonds(0, 0); !bonds) return bonds.error();
  return {};
}

/// A small file of either kind, to spoil.
struct Sample {
  explicit Sample(FileKind file_kind) : kind(file_kind) {
    const CacheContents contents = small_contents();
    must(kind == FileKind::Collection
             ? save_collection(contents.destructibles[0].collection, folder / "good")
             : save(folder / "good", contents, random_frames(contents.track_count(), 3, 0.5)));
    must(read_whole(folder / "good", kind));
    const auto reader = must(ContainerReader::open(folder / "good", kind));
    for (const std::string& name : reader.names()) arrays.push_back(must(reader.read_array(name)));
  }

  /// Writes an intact container in which one array is edited, or added, and reads that.
  Result<void> read_with(const std::string& name, const std::function<void(Array&)>& edit) const {
    Arrays edited = arrays;
    const auto found = std::find_if(edited.begin(), edited.end(),
                                    [&](const Array& array) { return array.name == name; });
    edit(found == edited.end() ? edited.emplace_back(Array{name}) : *found);
    fs::remove(folder / "edited");
    auto writer = must(ContainerWriter::create(folder / "edited", kind));
    for (const Array& array : edited) writer.append(array.name, view_of(array));
    must(writer.finish());
    return read_whole(folder / "edited", kind);
  }

  template <class T>
  Result<void> read_with(const std::string& name, std::vector<T> values) const {
    return read_with(name, [&](Array& array) { array.values = values; });
  }

  FileKind kind;
  ScratchFolder folder;
  Arrays arrays;
};

}  // namespace

TEST_CASE("a collection comes back whole, and is written the same again") {
  const ScratchFolder folder;
  for (const CollectionData& data : {bricks(1), painted_bricks(), bricks(4000)}) {
    must(save_collection(must(Collection::create(data)), folder / "a.rgc"));
    const Collection loaded = must(load_collection(folder / "a.rgc"));
    CHECK((loaded.data() == data));
    must(save_collection(loaded, folder / "b.rgc"));
    CHECK((must(read_file(folder / "a.rgc")) == must(read_file(folder / "b.rgc"))));
  }
  check_error(load_cache(folder / "a.rgc"), "a.rgc: this is a collection");
}

TEST_CASE("every array of both formats is documented") {
  const std::string manual = must(read_file(RUBBLE_FORMATS_PAGE));
  for (const Array& array : Sample(FileKind::Cache).arrays) {
    std::string name = array.name;
    if (name.starts_with("collection.0.")) name.erase(0, 13);
    if (name.starts_with("mesh.4.")) name.erase(0, 7);
    if (name == "piece.game.loot" || name == "notes") continue;
    if (name.ends_with(".size")) name.resize(name.size() - 5);
    if (name.starts_with("vertex.uv.")) name = "vertex.uv.N";
    if (name.starts_with("piece.chunk.")) name = "piece.chunk.N";
    if (const size_t map = name.find("_map."); map != std::string::npos)
      name = "material.MAP" + name.substr(map + 4);
    CAPTURE(name);
    CHECK(manual.find('`' + name + '`') != std::string::npos);
  }
}

TEST_CASE("a cache keeps its contents, and stores an equal collection once") {
  const ScratchFolder folder;
  CacheContents contents = small_contents();
  contents.destructibles.push_back({"other", must(Collection::create(bricks(3)))});
  contents.destructibles.push_back({"shared", contents.destructibles[0].collection});
  contents.destructibles.push_back({"equal", must(Collection::create(painted_bricks()))});
  REQUIRE(contents.track_count() == 18);
  must(save(folder / "file", contents, {}));

  const Cache cache = must(load_cache(folder / "file"));
  const CacheContents& loaded = cache.contents();
  CHECK(cache.frame_count() == 0);
  check_error(cache.frame(0), "no frame 0");
  CHECK((loaded.fps == 29.97 && loaded.error == 0.002f && loaded.ground));
  REQUIRE(loaded.fields.size() == 1);
  const CacheContents::Field &field = loaded.fields[0], &given = contents.fields[0];
  CHECK((field.name == given.name && field.region == given.region && field.frames == given.frames &&
         field.poses == given.poses));
  REQUIRE(loaded.destructibles.size() == 4);
  REQUIRE(loaded.bodies.size() == contents.bodies.size());
  for (size_t i = 0; i < 4; ++i) {
    CHECK(loaded.destructibles[i].name == contents.destructibles[i].name);
    CHECK(
        (loaded.destructibles[i].collection.data() == contents.destructibles[i].collection.data()));
  }
  for (size_t i = 0; i < contents.bodies.size(); ++i) {
    CHECK(loaded.bodies[i].name == contents.bodies[i].name);
    CHECK((loaded.bodies[i].shape == contents.bodies[i].shape));
  }
  for (const size_t i : {2, 3})
    CHECK(&loaded.destructibles[i].collection.data() == &loaded.destructibles[0].collection.data());
}

TEST_CASE("frames come back exactly, in any order and from several threads") {
  // Blocks that end by their frames, by their changes, and with the last frame; and no tracks.
  const auto [tracks, count] =
      GENERATE(table<size_t, uint32_t>({{5, 6000}, {3000, 150}, {3, 1024}, {0, 3}}));
  const ScratchFolder folder;
  const Frames frames = random_frames(tracks, count, 0.7);
  must(save(folder / "file", many_bodies(tracks), frames));
  const Cache cache = must(load_cache(folder / "file"));
  REQUIRE(cache.frame_count() == count);

  std::atomic<int> wrong = 0;
  for (uint32_t i = 0; i < count; ++i) wrong += !has_frame(cache, i, frames);
  for (uint32_t i = count; i-- > 0;) wrong += !has_frame(cache, i, frames);
  std::vector<std::thread> threads;
  for (const uint64_t seed : {1, 2, 3})
    threads.emplace_back([&, seed] {
      Random random(seed);
      for (int i = 0; i < 20; ++i)
        wrong += !has_frame(cache, random.below(cache.frame_count()), frames);
    });
  for (std::thread& thread : threads) thread.join();
  CHECK(wrong == 0);
}

TEST_CASE("pieces that are added while writing have tracks in every frame when read") {
  const ScratchFolder folder;
  const auto row = [](uint32_t count) { return must(Collection::create(bricks(count))); };
  auto writer =
      must(CacheWriter::create(folder / "file", {.destructibles = {{"a", row(2)}, {"b", row(2)}},
                                                 .bodies = {{"ball", Sphere{}}},
                                                 .error = 0}));
  // A track is known by its final number: a has 0 to 6, b has 7 to 12, and the ball 13.
  const std::vector<uint32_t> born{0, 0, 5, 5, 5, 1500, 1500, 0, 0, 2, 2, 1500, 1500, 0};
  const std::map<uint32_t, uint32_t> cut{{1, 5}, {3, 1500}, {7, 2}, {8, 1500}};
  Frames expected(1600);
  for (uint32_t f = 0; f < expected.size(); ++f) {
    if (f == 2) must(writer.add_pieces(1, row(4), 0, 2));
    if (f == 5) must(writer.add_pieces(0, row(5), 1, 3));
    if (f == 1500) must(writer.add_pieces(1, row(6), 1, 2));
    if (f == 1500) must(writer.add_pieces(0, row(7), 3, 2));
    CacheFrame frame;
    for (uint32_t track = 0; track < born.size(); ++track) {
      const bool is_born = f >= born[track], is_cut = cut.contains(track) && f >= cut.at(track);
      expected[f].transforms.push_back({is_born ? Vec3{float(track), float(f), 1} : Vec3{}, {}});
      expected[f].scales.push_back(is_born && !is_cut ? 1 / float(1 + track) : 0);
      if (!is_born) continue;
      frame.transforms.push_back(expected[f].transforms.back());
      frame.scales.push_back(expected[f].scales.back());
    }
    const CacheEvent of_the_ball{.track = uint32_t(frame.scales.size() - 1)};
    must(writer.add_frame(frame, {&of_the_ball, 1}));
  }
  must(writer.finish());

  const Cache cache = must(load_cache(folder / "file"));
  CHECK((cache.contents().destructibles[0].collection.data() == bricks(7)));
  CHECK(cache.contents().destructibles[1].births ==
        std::vector<CacheContents::Birth>{{0, 2}, {0, 2}, {1, 1500}, {1, 1500}});
  for (const uint32_t f : {1599, 0, 1, 2, 4, 5, 1023, 1024, 1499, 1500, 3}) {
    CHECK(has_frame(cache, f, expected));
    CHECK(must(cache.events({f, 1})).at(0).track == 13);
  }
}

TEST_CASE("births are checked when written and when read") {
  Sample sample(FileKind::Cache);
  const auto with_births = [&](std::vector<uint32_t> births) {
    Sample edited(FileKind::Cache);
    const auto count = uint32_t(births.size() / 2);
    edited.arrays.push_back({"destructible.births", 2, std::move(births)});
    return edited.read_with("destructible.births.size", std::vector{count});
  };
  must(with_births({0, 3}));
  check_error(with_births({1, 3}), "\"wall\": piece 1 needs an earlier piece");
  check_error(with_births({0, 4}), "born after the last frame");
  check_error(with_births({0, 1, 0, 1}), "no piece that was there from the start");
  check_error(with_births({0, 0}), "track 0 has been cut");

  const Collection one = must(Collection::create(bricks(1)));
  const Collection four = must(Collection::create(bricks(4)));
  auto writer = must(CacheWriter::create(sample.folder / "file", {.destructibles = {{"a", one}}}));
  check_error(writer.add_pieces(1, four, 0, 2), "no destructible 1");
  check_error(writer.add_pieces(0, four, 1, 2), "piece 1 does not exist");
  check_error(writer.add_pieces(0, four, 0, 4), "fewer than 5 pieces");
  must(writer.add_pieces(0, four, 0, 2));
  check_error(writer.add_pieces(0, four, 0, 1), "piece 0 is cut twice");
  check_error(writer.finish(), "piece 3 has not been added");
  must(writer.add_pieces(0, four, 2, 1));
  check_error(writer.add_frame({std::vector<Transform>(4), {0, 1, 1, 1}}), "track 2 has been cut");
  must(writer.add_frame({std::vector<Transform>(4), {0, 1, 0, 1}}));
  must(writer.finish());
  must(read_whole(sample.folder / "file", FileKind::Cache));
}

TEST_CASE("sleeping tracks take no room") {
  const ScratchFolder folder;
  must(save(folder / "short", many_bodies(1000), random_frames(1000, 1, 0)));
  must(save(folder / "long", many_bodies(1000), random_frames(1000, 600, 0)));
  CHECK(fs::file_size(folder / "long") < fs::file_size(folder / "short") + 100);
}

TEST_CASE("a cache writer refuses bad input and carries on") {
  const ScratchFolder folder;
  check_error(CacheWriter::create(folder / "file", {.fps = 0}), "file: fps");
  check_error(CacheWriter::create(folder / "file", {.error = -1}), "file: the error");
  check_error(CacheWriter::create(folder / "file", {.bodies = {{"ball", Sphere{-1}}}}),
              "body \"ball\": a sphere's radius");
  auto writer = must(CacheWriter::create(folder / "file", many_bodies(1)));
  const Transform still;
  must(writer.add_frame({{still}, {0}}));
  check_error(writer.add_frame({{still, still}, {0}}), "frame 1: there are 2 transforms for 1");
  check_error(writer.add_frame({{still}, {}}), "0 scales");
  check_error(writer.add_frame({{still}, {2}}), "track 0 has a scale");
  check_error(writer.add_frame({{{{0, HUGE_VALF, 0}, {}}}, {0}}), "track 0 has a position");
  check_error(writer.add_frame({{{{}, {0, 0, 0, 0}}}, {0}}), "track 0 has a rotation");
  check_error(writer.add_frame({{still}, {0}, {1}}), "track 0 has a cluster");
  check_error(writer.add_frame({{still}, {0}, {0, 0}}), "2 clusters");
  check_error(writer.add_frame({{still}, {0}}, std::array{CacheEvent{.track = 1}}), "a track");
  check_error(writer.add_frame({{still}, {0}}, std::array{CacheEvent{.track = 0, .bond = 0}}),
              "frame 1: event 0 names a bond");
  check_error(writer.set_bonds(0, {}), "no destructible 0");
  check_error(writer.add_field_pose(0, still), "no field 0");
  CHECK_FALSE(fs::exists(folder / "file"));
  must(writer.finish());
  check_error(writer.add_frame({{still}, {0}}), "already finished");
  check_error(writer.finish(), "already finished");
  CHECK(must(load_cache(folder / "file")).frame_count() == 1);
}

#ifndef _WIN32
TEST_CASE("a cache that is abandoned or fills the disk leaves the earlier file") {
  const ScratchFolder folder;
  const fs::path path = folder.write("file", "earlier");
  const Frames frames = random_frames(10, 2000, 1);
  must(must(CacheWriter::create(path, many_bodies(10))).add_frame(frames[0]));
  Result<void> saved;
  {
    const FullDisk disk(20000);
    saved = save(path, many_bodies(10), frames);
  }
  check_error(saved, "file: cannot write");
  CHECK(must(read_file(path)) == "earlier");
  CHECK(std::distance(fs::directory_iterator(folder.path()), fs::directory_iterator()) == 1);
}
#endif

TEST_CASE("every truncation and every damaged byte of both formats is an error") {
  const Sample sample(GENERATE(FileKind::Collection, FileKind::Cache));
  const std::string file = must(read_file(sample.folder / "good"));
  Random random(1);
  for (size_t at = 0; at < file.size(); ++at) {
    CAPTURE(at);
    std::string bad = file;
    bad[at] = char(bad[at] ^ (1 + random.below(255)));
    // A new file each time: some file systems flush one that is overwritten.
    for (const std::string& content : {bad, file.substr(0, at)}) {
      const fs::path path = sample.folder.write("bad", content);
      REQUIRE_FALSE(read_whole(path, sample.kind).ok());
      fs::remove(path);
    }
  }
}

TEST_CASE("an intact file whose arrays disagree is an error") {
  const Sample sample(GENERATE(FileKind::Collection, FileKind::Cache));
  for (const Array& original : sample.arrays) {
    const std::string& name = original.name;
    if (name.ends_with("notes")) continue;
    CAPTURE(name);
    CHECK_FALSE(sample.read_with(name, [](Array& array) {
      std::visit([&](auto& values) { values.erase(values.end() - array.width, values.end()); },
                 array.values);
    }));
    if (name.ends_with("loot")) continue;
    // The last of some numbered arrays is not missed.
    if (!name.ends_with("vertex.uv.1") && !name.ends_with("piece.chunk.1"))
      CHECK_FALSE(sample.read_with(name, [](Array& array) { array.name = "renamed"; }));
    if (name != "cache.fps") CHECK_FALSE(sample.read_with(name, std::vector<double>(36)));
    // Every integer of 32 bits is an index or a count, but for these.
    const bool is_free = name.ends_with("uv_set") || name.ends_with("broken_at") ||
                         name == "motion.move" || name == "event.bond" || name == "event.tag";
    const auto* integers = std::get_if<std::vector<uint32_t>>(&original.values);
    if (integers && !is_free)
      CHECK_FALSE(sample.read_with(name, std::vector<uint32_t>(integers->size(), ~0u)));
  }
}

TEST_CASE("what a later version adds is kept, or refused by name") {
  const Sample collection(FileKind::Collection), cache(FileKind::Cache);
  must(collection.read_with("piece.level", std::vector<uint32_t>{4, 5}));
  CHECK((must(load_collection(collection.folder / "edited")).data().extras.back() ==
         Array{"piece.level", 1, std::vector<uint32_t>{4, 5}}));
  must(cache.read_with("event.time", std::vector<float>{1}));
  check_error(cache.read_with("motion.encoding", std::vector<uint8_t>{'n', 'e', 'w'}),
              "another rubble: this one cannot read the motion encoding \"new\"");
  check_error(cache.read_with("shape.kind", std::vector<uint8_t>(10, 9)), "lacks");
}

TEST_CASE("a cache's shapes are validated when it is read") {
  const Sample cache(FileKind::Cache);
  check_error(cache.read_with("shape.parts", std::vector<uint32_t>{3, 8}), "names a compound");
  check_error(cache.read_with("shape.parts", std::vector<uint32_t>{3, 2}), "shape 8: part 1");
  check_error(cache.read_with("shape.measures", std::vector<float>(30)), "shape 0: a sphere's");
}

TEST_CASE("a shape that many bodies have is stored once, and shared again when read") {
  const ScratchFolder folder;
  const Mesh ball = must(to_mesh(Sphere{}));
  CacheContents contents{.bodies = {{"ring", TriangleMesh(ball)}}};
  contents.bodies.resize(1000, {"ring", Sphere{}});
  must(save(folder / "one", contents, {}));
  contents.bodies.assign(1000, CacheContents::Body(contents.bodies[0]));
  contents.bodies[500].shape = TriangleMesh(ball);  // Equal, but not shared.
  must(save(folder / "many", contents, {}));
  CHECK(fs::file_size(folder / "many") < fs::file_size(folder / "one") + 200);

  const Cache cache = must(load_cache(folder / "many"));
  const auto mesh = [&](size_t i) {
    return &std::get<TriangleMesh>(cache.contents().bodies.at(i).shape).mesh();
  };
  CHECK((*mesh(0) == ball));
  CHECK((mesh(500) == mesh(0) && mesh(999) == mesh(0)));
}
