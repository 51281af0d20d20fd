#include <rubble/snapshot.hpp>

#include "objects.hpp"

using namespace rubble;
using namespace rubble::c_api;

struct rubble_snapshot {
  Snapshot it;
  std::vector<uint8_t> bytes{};
};

DEFAULTS(rubble_snapshot_options) { return {.exact = SnapshotOptions{}.exact}; }

namespace {

SnapshotOptions saving_of(const rubble_snapshot_options* options) {
  const auto given = READ(options);
  SnapshotOptions result{.exact = given.exact};
  for (const rubble_collection* asset : SPAN(given.assets, given.asset_count))
    result.assets.push_back(NEED(asset).it);
  return result;
}

}  // namespace

rubble_error* rubble_world_snapshot(const rubble_world* world, rubble_snapshot** snapshot) {
  return create(snapshot, [&] { return direct(world)->snapshot(); });
}

rubble_error* rubble_world_restore(rubble_world* world, const rubble_snapshot* snapshot) {
  return guard([&] { must(direct(world)->restore(NEED(snapshot).it)); });
}

rubble_error* rubble_snapshot_load(const char* path, const rubble_snapshot_options* options,
                                   rubble_snapshot** snapshot) {
  return create(snapshot, [&] { return must(load_snapshot(path_of(path), saving_of(options))); });
}

rubble_error* rubble_snapshot_save(const rubble_snapshot* snapshot, const char* path,
                                   const rubble_snapshot_options* options) {
  return guard([&] { must(save_snapshot(NEED(snapshot).it, path_of(path), saving_of(options))); });
}

rubble_error* rubble_snapshot_decode(const uint8_t* bytes, size_t count,
                                     const rubble_snapshot_options* options,
                                     rubble_snapshot** snapshot) {
  return create(snapshot,
                [&] { return must(decode_snapshot(SPAN(bytes, count), saving_of(options))); });
}

rubble_error* rubble_snapshot_encode(rubble_snapshot* snapshot,
                                     const rubble_snapshot_options* options, const uint8_t** bytes,
                                     size_t* count) {
  return guard([&] {
    std::vector<uint8_t>& kept = NEED(snapshot).bytes;
    kept = must(encode_snapshot(snapshot->it, saving_of(options)));
    lend(std::span<const uint8_t>(kept), bytes, count);
  });
}

void rubble_snapshot_free(rubble_snapshot* snapshot) { delete snapshot; }
