// Files of format version 1 open whole; and damage to any gives an error or the right data.
#include <rubble/cache.hpp>
#include <rubble/snapshot.hpp>
#include <rubble/world.hpp>

#include "core/file.hpp"
#include "core/hash.hpp"
#include "core/random.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace rubble::test::files_test {
namespace {

namespace fs = std::filesystem;

/// Of values as the public API gives them.
struct Digest {
  template <class... Values>
  void operator()(const Values&... values) {
    (add(values), ...);
  }
  template <class T>
  void add(const T& value) {
    if constexpr (requires { value.begin(); })
      for (const auto& item : value) add(item);
    else
      hash = hash_bytes(&value, sizeof value, hash);
  }
  void add(const Piece& p) {
    (*this)(p.center, p.volume, p.gyration, p.vertices, p.triangles, p.hulls);
  }
  void add(const Bond& b) { (*this)(b.pieces, b.area, b.center, b.normal, b.spread); }
  void add(const Collection& collection) {
    const CollectionData& c = collection.data();
    (*this)(c.pieces, c.bonds, c.hull_points, c.piece_chunks, c.triangle_is_interior,
            c.mesh.positions, c.mesh.triangles, c.mesh.normals, c.mesh.uv_sets,
            c.mesh.triangle_materials);
    for (const SurfaceMaterial& material : c.mesh.materials)
      (*this)(material.name, material.base_color);
  }

  uint64_t hash = 0;
};

Result<uint64_t> read_collection(const fs::path& path) {
  const Result<Collection> collection = load_collection(path);
  if (!collection) return collection.error();
  Digest digest;
  digest(*collection);
  return digest.hash;
}

Result<uint64_t> read_cache(const fs::path& path) {
  const Result<Cache> cache = load_cache(path);
  if (!cache) return cache.error();
  const CacheContents& contents = cache->contents();
  Digest digest;
  digest(contents.fps, contents.error, contents.ground);
  for (const auto& each : contents.destructibles) digest(each.name, each.collection, each.births);
  for (const auto& each : contents.bodies)
    digest(each.name, must(to_mesh(each.shape)).triangles.size());
  for (const auto& each : contents.fields) digest(each.name, each.frames, each.poses);
  for (uint32_t index = 0; index < cache->frame_count(); ++index) {
    const auto frame = cache->frame(index);
    const auto bonds = cache->bonds(0, index);
    const auto events = cache->events({index, 1});
    if (!frame || !bonds || !events)
      return !frame ? frame.error() : !bonds ? bonds.error() : events.error();
    digest(frame->transforms, frame->scales, frame->clusters, frame->activities, bonds->broken,
           bonds->damage, bonds->load);
    for (const CacheEvent& e : *events)
      digest(e.kind, e.track, e.bond, e.position, e.velocity, e.size, e.tag, e.normal, e.area,
             e.cause);
  }
  return digest.hash;
}

/// A world works poses out afresh, so they count to the millimetre.
Result<uint64_t> read_snapshot(const fs::path& path) {
  const Result<Snapshot> snapshot = load_snapshot(path, {.exact = false});
  if (!snapshot) return snapshot.error();
  World world;
  must(world.restore(*snapshot));
  const auto rounded = [](Vec3 v) { return Vector3<int32_t>(v * 1000); };
  const DestructibleId wall{0, 1};
  Digest digest;
  digest(world.time(), must(world.collection(wall)), world.broken_bonds(wall),
         world.piece_scales(wall));
  for (uint32_t index = 0; index < world.piece_scales(wall).size(); ++index) {
    const PieceState piece = must(world.piece(wall, index));
    digest(rounded(piece.center), rounded(piece.velocity), piece.fixed);
  }
  for (uint32_t index = 0; index < 6; ++index) {
    const BodyState body = must(world.body({index, 1}));
    digest(rounded(body.position), rounded(body.velocity), int32_t(body.mass));
  }
  digest(int32_t(1000 * must(world.joint({0, 1})).position), world.remove(FieldId{1, 1}).ok());
  return digest.hash;
}

struct Sample {
  const char* name;
  Result<uint64_t> (*read)(const fs::path&);
  uint64_t digest;
};

Sample each_sample() {
  return GENERATE(Sample{"wall.rgc", read_collection, 0x08894d890ba60b06},
                  Sample{"shot.rcache", read_cache, 0x58e84fe47db70980},
                  Sample{"shot.rsnap", read_snapshot, 0x70f7f5a690a3b688});
}

TEST_CASE("files of version 1 open whole, and a newer version is named as such") {
  const Sample sample = each_sample();
  CAPTURE(sample.name);
  const fs::path path = fs::path(RUBBLE_SAMPLES) / sample.name;
  CHECK(must(sample.read(path)) == sample.digest);

  std::string newer = must(read_file(path));
  newer[8] = 99;
  check_error(sample.read(ScratchFolder().write(sample.name, newer)), "written by a newer rubble");
}

TEST_CASE("every truncation, and a thousand changed bytes, give an error or the right data") {
  const Sample sample = each_sample();
  CAPTURE(sample.name);
  const std::string whole = must(read_file(fs::path(RUBBLE_SAMPLES) / sample.name));
  const ScratchFolder folder;
  const fs::path path = folder.write(sample.name, whole);
  for (size_t size = whole.size(); size-- > 0;) {
    fs::resize_file(path, size);
    check_error(sample.read(path), sample.name);
  }
  Random random(1);
  for (int change = 0; change < 1000; ++change) {
    std::string changed = whole;
    const uint32_t place = random.below(uint32_t(whole.size()));
    changed[place] = char(changed[place] ^ (1 + random.below(255)));
    CAPTURE(place);
    if (const Result<uint64_t> read = sample.read(folder.write(sample.name, changed)))
      CHECK(*read == sample.digest);
    else
      check_error(read, sample.name);
  }
}

}  // namespace
}  // namespace rubble::test::files_test
