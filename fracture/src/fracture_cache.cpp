#include "fracture_cache.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "collection/mesh_hash.hpp"
#include "core/hash.hpp"

namespace rubble {
namespace cutting {
namespace {

std::string key_of(const Mesh& mesh, const FractureOptions& options, uint64_t version) {
  const bool spread = options.sites.empty();
  const uint64_t numbers[] = {version, spread ? options.pieces : 0, spread ? options.seed : 0};
  std::string key;
  for (const uint64_t seed : {1, 2}) {
    uint64_t hash = hash_bytes(numbers, sizeof numbers, hash_of(mesh, seed));
    hash = hash_bytes(options.sites.data(), options.sites.size() * sizeof(Vec3d), hash);
    char digits[17];
    std::snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    key += digits;
  }
  return key;
}

Array lines_array(const std::string& name, const std::vector<std::string>& lines) {
  std::vector<uint8_t> bytes;
  for (const std::string& line : lines) {
    bytes.insert(bytes.end(), line.begin(), line.end());
    bytes.push_back(0);
  }
  return {name, 1, std::move(bytes)};
}

/// Removes the array of that name and type, and returns its values.
template <class T>
std::vector<T> take(std::vector<Array>& arrays, std::string_view name) {
  for (auto array = arrays.begin(); array != arrays.end(); ++array) {
    auto* values = std::get_if<std::vector<T>>(&array->values);
    if (array->name != name || !values) continue;
    std::vector<T> taken = std::move(*values);
    arrays.erase(array);
    return taken;
  }
  return {};
}

std::vector<std::string> take_lines(std::vector<Array>& arrays, std::string_view name) {
  std::vector<std::string> lines;
  std::string line;
  for (const uint8_t byte : take<uint8_t>(arrays, name)) {
    if (byte == 0)
      lines.push_back(std::exchange(line, {}));
    else
      line += char(byte);
  }
  return lines;
}

}  // namespace

CacheEntry::CacheEntry(const std::filesystem::path& folder, const Mesh& mesh,
                       const FractureOptions& options, uint64_t version)
    : key_(key_of(mesh, options, version)), path_(folder / (key_ + ".rgc")) {}

std::optional<Collection> CacheEntry::load(FractureReport& report) const {
  const Result<Collection> stored = load_collection(path_);
  if (!stored) return std::nullopt;
  CollectionData data = stored->data();
  const std::vector<std::string> key = take_lines(data.extras, "fracture.key");
  const std::vector<uint32_t> slivers = take<uint32_t>(data.extras, "fracture.merged_slivers");
  if (key != std::vector{key_} || slivers.size() != 1) return std::nullopt;
  FractureReport restored{true, take_lines(data.extras, "fracture.repairs"),
                          take_lines(data.extras, "fracture.warnings"), slivers[0]};
  Result<Collection> collection = Collection::create(std::move(data));
  if (!collection) return std::nullopt;
  report = std::move(restored);
  return *std::move(collection);
}

Result<void> CacheEntry::save(const Collection& collection, const FractureReport& report) const {
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);
  if (error) return Error{path_.parent_path().string() + ": " + error.message()};
  CollectionData data = collection.data();
  data.extras.push_back(lines_array("fracture.key", {key_}));
  data.extras.push_back({"fracture.merged_slivers", 1, std::vector{report.merged_slivers}});
  data.extras.push_back(lines_array("fracture.repairs", report.repairs));
  data.extras.push_back(lines_array("fracture.warnings", report.warnings));
  const Result<Collection> stored = Collection::create(std::move(data));
  return stored ? save_collection(*stored, path_) : stored.error();
}

}  // namespace cutting

std::filesystem::path default_fracture_cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value ? value : "");
  };
  if (auto own = variable("RUBBLE_CACHE_DIR"); !own.empty()) return own;
  // The XDG specification says to ignore a relative path.
  if (const auto shared = variable("XDG_CACHE_HOME"); shared.is_absolute())
    return shared / "rubble";
  if (const auto home = variable("HOME"); !home.empty()) return home / ".cache" / "rubble";
  return {};
}

}  // namespace rubble
