#include "fracture_cache.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <tuple>
#include <type_traits>

#include "collection/annotated_file.hpp"
#include "collection/mesh_hash.hpp"
#include "core/container.hpp"
#include "core/hash.hpp"
#include "fracture/copy_cached.hpp"

namespace rubble {
namespace cutting {
namespace {

namespace fs = std::filesystem;

// An entry is a collection, but under a name that none of the user's own would have.
constexpr std::string_view kExtension = ".rubble-fracture";
constexpr size_t kKeyDigits = 32;

/// Hashes values member by member, never their padding. Each struct is taken apart by a structured
/// binding, so one that gains a member does not compile until it is named here.
class Hasher {
 public:
  explicit Hasher(uint64_t seed) : hash_(seed) {}
  uint64_t hash() const { return hash_; }

  void add(const auto&... values) { (add_one(values), ...); }

 private:
  template <class T>
  static constexpr bool kIsDense =
      std::is_arithmetic_v<T> || std::is_same_v<T, Vec3> || std::is_same_v<T, Vec3d>;

  template <class T>
  std::enable_if_t<kIsDense<T>> add_one(const T& value) {
    hash_ = hash_bytes(&value, sizeof value, hash_);
  }
  template <class T>
  void add_one(const std::optional<T>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  template <class T>
  void add_one(const std::vector<T>& values) {
    add(uint64_t(values.size()));
    if constexpr (kIsDense<T>)
      hash_ = hash_bytes(values.data(), values.size() * sizeof(T), hash_);
    else
      for (const T& value : values) add(value);
  }
  void add_one(const std::string& text) { add(std::vector(text.begin(), text.end())); }
  void add_one(const Color& color) { add(color.r, color.g, color.b, color.a); }
  void add_one(const Texture& texture) { add_two_members(texture); }

  void add_one(const patterns::Uniform& pattern) {
    static_assert(std::is_empty_v<std::decay_t<decltype(pattern)>>);
  }
  void add_one(const patterns::Clustered& pattern) { add_only_member(pattern); }
  void add_one(const patterns::Impact& pattern) { add_two_members(pattern); }
  void add_one(const patterns::Radial& pattern) { add_two_members(pattern); }
  void add_one(const patterns::Splinter& pattern) { add_two_members(pattern); }
  void add_one(const patterns::Brick& pattern) { add_only_member(pattern); }
  void add_one(const patterns::Slice& pattern) { add_only_member(pattern); }
  void add_one(const patterns::Planes& pattern) { add_only_member(pattern); }
  void add_one(const patterns::Planes::Plane& plane) { add_two_members(plane); }
  void add_one(const patterns::Parts& pattern) { add_only_member(pattern); }

  void add_one(const FractureOptions& options) {
    const auto& [pieces, seed, sites, pattern, roughness, interior, levels, strict, thickness,
                 hull_tolerance, hull_vertices] = options;
    const auto& [color, texture, texture_size] = interior;
    add(pieces, seed, sites, uint64_t(pattern.index()), roughness, color, texture, texture_size,
        levels, strict, thickness, hull_tolerance, hull_vertices);
    std::visit([this](const auto& chosen) { this->add(chosen); }, pattern);
  }

  template <class T>
  void add_only_member(const T& value) {
    const auto& [member] = value;
    add(member);
  }
  template <class T>
  void add_two_members(const T& value) {
    const auto& [first, second] = value;
    add(first, second);
  }

  uint64_t hash_;
};

std::string key_of(const Mesh& mesh, const FractureOptions& options, uint64_t version) {
  std::string key;
  for (const uint64_t seed : {1, 2}) {
    Hasher hasher(hash_of(mesh, seed));
    hasher.add(version, options);
    char digits[17];
    std::snprintf(digits, sizeof digits, "%016" PRIx64, hasher.hash());
    key += digits;
  }
  return key;
}

/// An entry's time of change is that of its last use.
void mark_used(const fs::path& path) {
  std::error_code read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
}

struct StoredEntry {
  fs::file_time_type used;
  fs::path path;
  uint64_t bytes;
};

/// The most recently used first.
Result<std::vector<StoredEntry>> entries_in(const fs::path& folder) {
  std::vector<StoredEntry> entries;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    const std::string name = file->path().filename().string();
    if (name.find_first_not_of("0123456789abcdef") != kKeyDigits ||
        name.substr(kKeyDigits) != kExtension)
      continue;
    std::error_code gone;  // Another process may remove it at any moment.
    if (!fs::is_regular_file(file->symlink_status(gone))) continue;
    const uint64_t bytes = file->file_size(gone);
    if (!gone) entries.push_back({file->last_write_time(gone), file->path(), bytes});
  }
  if (error && error != std::errc::no_such_file_or_directory)
    return Error{folder.string() + ": cannot read: " + error.message()};
  std::sort(entries.begin(), entries.end(), [](const StoredEntry& a, const StoredEntry& b) {
    return std::tie(a.used, a.path) > std::tie(b.used, b.path);
  });
  return entries;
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
    : key_(key_of(mesh, options, version)), path_(folder / (key_ + std::string(kExtension))) {}

std::optional<Collection> CacheEntry::load(FractureReport& report) const {
  Result<CollectionData> stored = load_annotated(path_);
  if (!stored) return std::nullopt;
  CollectionData& data = *stored;
  const std::vector<std::string> key = take_lines(data.extras, "fracture.key");
  const std::vector<uint32_t> slivers = take<uint32_t>(data.extras, "fracture.merged_slivers");
  if (key != std::vector{key_} || slivers.size() != 1) return std::nullopt;
  FractureReport restored{true, take_lines(data.extras, "fracture.repairs"),
                          take_lines(data.extras, "fracture.warnings"), slivers[0]};
  Result<Collection> collection = Collection::create(std::move(data));
  if (!collection) return std::nullopt;
  report = std::move(restored);
  mark_used(path_);
  return *std::move(collection);
}

Result<void> CacheEntry::save(const Collection& collection, const FractureReport& report,
                              uint64_t limit) const {
  std::error_code error;
  std::filesystem::create_directories(path_.parent_path(), error);
  if (error) return Error{path_.parent_path().string() + ": " + error.message()};
  const Array notes[] = {lines_array("fracture.key", {key_}),
                         {"fracture.merged_slivers", 1, std::vector{report.merged_slivers}},
                         lines_array("fracture.repairs", report.repairs),
                         lines_array("fracture.warnings", report.warnings)};
  if (auto saved = save_annotated(collection, notes, path_); !saved) return saved;
  mark_used(path_);
  const Result<FractureCacheSize> removed = clear_fracture_cache(path_.parent_path(), limit);
  return removed ? Result<void>() : removed.error();
}

bool CacheEntry::copy_to(const std::filesystem::path& output) const {
  const auto reader = ContainerReader::open(path_, FileKind::Collection);
  if (!reader) return false;
  const auto key = reader->read<char>("fracture.key");
  return key && std::string(key->begin(), key->end()) == key_ + '\0' &&
         reader->copy_to(output, "fracture.");
}

bool copy_cached(const std::filesystem::path& cache_folder, const Mesh& mesh,
                 const FractureOptions& options, const std::filesystem::path& output) {
  return !cache_folder.empty() && CacheEntry(cache_folder, mesh, options).copy_to(output);
}

}  // namespace cutting

Result<FractureCacheSize> measure_fracture_cache(const std::filesystem::path& folder) {
  const auto entries = cutting::entries_in(folder);
  if (!entries) return entries.error();
  FractureCacheSize size{.entries = entries->size()};
  for (const cutting::StoredEntry& entry : *entries) size.bytes += entry.bytes;
  return size;
}

Result<FractureCacheSize> clear_fracture_cache(const std::filesystem::path& folder, uint64_t keep) {
  const auto entries = cutting::entries_in(folder);
  if (!entries) return entries.error();
  FractureCacheSize removed;
  uint64_t newer_bytes = 0;
  for (const cutting::StoredEntry& entry : *entries) {
    // One that could never fit goes alone, without pushing the others out.
    const bool could_fit = keep > 0 && entry.bytes <= keep;
    if (could_fit && (newer_bytes += entry.bytes) <= keep) continue;
    std::error_code error;
    if (std::filesystem::remove(entry.path, error))
      removed = {removed.entries + 1, removed.bytes + entry.bytes};
    if (error) return Error{entry.path.string() + ": cannot remove: " + error.message()};
  }
  return removed;
}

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
