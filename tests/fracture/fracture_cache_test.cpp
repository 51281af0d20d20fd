#include "fracture_cache.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "checks.hpp"
#include "collection/mesh_hash.hpp"
#include "core/file.hpp"
#include "core/hash.hpp"
#include "fracture/copy_cached.hpp"
#include "support/files.hpp"
#include "support/full_disk.hpp"

namespace rubble::test::fracture_cache_test {
namespace {

namespace fs = std::filesystem;

struct Fixture {
  ScratchFolder scratch;
  fs::path folder = scratch / "new" / "cache";
  Mesh mesh = box({}, {1, 2, 3});
  FractureOptions options{.pieces = 20};
  FractureReport report;

  /// Also checks that the cache does not change the result.
  bool was_cached() {
    const auto result = fracture(mesh, options, {.cache_folder = folder, .report = &report});
    CHECK(must(result).data() == must(fracture(mesh, options)).data());
    return report.cached;
  }
  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }
};

TEST_CASE_METHOD(Fixture, "the fracture cache restores the result and its report") {
  mesh = inside_out(full_block(1).mesh());
  options.sites = {{-0.98, -1, -1}, {1.02, 1, 1}};
  CHECK_FALSE(was_cached());
  CHECK(was_cached());
  CHECK(report.merged_slivers == 1);
  CHECK(report.repairs == std::vector<std::string>{"flipped 1 inside-out component"});
  CHECK(report.warnings.empty());
}

TEST_CASE_METHOD(Fixture, "a copy from the fracture cache is the file that saving writes") {
  CHECK_FALSE(cutting::copy_cached(folder, mesh, options, scratch / "copy.rgc"));
  must(save_collection(must(fracture(mesh, options, {.cache_folder = folder})),
                       scratch / "saved.rgc"));
  REQUIRE(cutting::copy_cached(folder, mesh, options, scratch / "copy.rgc"));
  CHECK((must(read_file(scratch / "copy.rgc")) == must(read_file(scratch / "saved.rgc"))));
}

TEST_CASE_METHOD(Fixture, "every change of mesh or options makes a new entry") {
  const std::function<void()> changes[] = {
      [] {},
      [&] { ++options.pieces; },
      [&] { ++options.seed; },
      [&] { options.seed += uint64_t(1) << 32; },
      [&] { options.sites = sites_around(mesh, 5, 1); },
      [&] { options.sites[4].z += 1e-3; },
      [&] { std::swap(options.sites[0], options.sites[1]); },
      [&] {
        mesh = moved(mesh, {{1e-6f, 0, 0}});
      },
      [&] { std::swap(mesh.triangles[0], mesh.triangles[1]); },
      [&] { mesh.normals[0].x += 0.1f; },
      [&] { mesh.uv_sets[0][0].y += 0.1f; },
      [&] { mesh.colors.resize(mesh.positions.size()); },
      [&] { mesh.materials.resize(2); },
      [&] { mesh.materials[0].roughness = 0.5f; },
      [&] { mesh.triangle_materials.assign(mesh.triangles.size(), 1); },
      [&] {
        mesh.textures.push_back({"a.png", {1, 2}});
      },
      [&] { mesh.textures[0].bytes[1] = 3; },
      [&] { mesh.parts.emplace_back("lid"); }};
  for (size_t i = 0; i < std::size(changes); ++i) {
    INFO("change " << i);
    changes[i]();
    CHECK_FALSE(was_cached());
    CHECK(was_cached());
  }
  CHECK(files().size() == std::size(changes));
}

TEST_CASE_METHOD(Fixture, "every option and every setting of a pattern is in the key") {
  using namespace patterns;
  const Vec3 a{1, 0, 0}, b{0, 1, 0};
  std::vector<FractureOptions> all{{.roughness = 0.5f},
                                   {.interior = {.color = Color{}}},
                                   {.interior = {.color = Color{1, 1, 0, 1}}},
                                   {.interior = {.texture = {"a", {1}}}},
                                   {.interior = {.texture = {"a", {2}}}},
                                   {.interior = {.texture = {"b", {2}}}},
                                   {.interior = {.texture_size = 2}},
                                   {.levels = 2},
                                   {.strict = true},
                                   {.thickness = 0.1f},
                                   {.thickness = 0.2f},
                                   {.hull_tolerance = 0.1f},
                                   {.hull_vertices = 16}};
  for (const Pattern& pattern : std::vector<Pattern>{Uniform{},
                                                     Clustered{},
                                                     Clustered{2},
                                                     Clustered{3},
                                                     Impact{},
                                                     Impact{Vec3{}},
                                                     Impact{a},
                                                     Impact{a, 1.f},
                                                     Radial{},
                                                     Radial{a},
                                                     Radial{std::nullopt, a},
                                                     Radial{a, b},
                                                     Splinter{},
                                                     Splinter{a},
                                                     Splinter{a, 3},
                                                     Brick{},
                                                     Brick{a},
                                                     Slice{},
                                                     Slice{a},
                                                     Slice{b},
                                                     Planes{{{a, a}}},
                                                     Planes{{{a, b}}},
                                                     Planes{{{b, b}}},
                                                     Planes{{{a, a}, {b, b}}},
                                                     Parts{},
                                                     Parts{0.1f}})
    all.push_back({.pattern = pattern});

  const Collection any = must(fracture(mesh, {.pieces = 2}));
  for (const FractureOptions& each : all) {
    must(cutting::CacheEntry(folder, mesh, each).save(any, {}, UINT64_MAX));
    CHECK(cutting::CacheEntry(folder, mesh, FractureOptions(each)).load(report).has_value());
  }
  CHECK(files().size() == all.size());
}

TEST_CASE_METHOD(Fixture, "the least recently used entries make way, and no other file") {
  CHECK(must(measure_fracture_cache(folder)).entries == 0);
  const auto use = [&](uint64_t seed, uint64_t limit, uint32_t pieces = 20) {
    must(fracture(mesh, {.pieces = pieces, .seed = seed},
                  {.cache_folder = folder, .report = &report, .cache_limit = limit}));
    CHECK(report.warnings.empty());
    CHECK(must(measure_fracture_cache(folder)).bytes <= limit);
    return report.cached;
  };
  for (const uint64_t seed : {1, 2, 3}) use(seed, UINT64_MAX);
  uint64_t three = 0;
  for (const fs::path& file : files()) three += fs::file_size(file);
  CHECK(must(measure_fracture_cache(folder)).bytes == three);

  const std::string digits(32, 'a');
  for (const std::string& name : {digits + ".rgc", digits, std::string("my.rubble-fracture")})
    must(write_file(folder / name, "mine"));
  fs::create_directory(folder / (digits + ".rubble-fracture"));

  const uint64_t limit = three * 7 / 6;  // For three and a half.
  CHECK(use(1, limit));
  CHECK_FALSE(use(4, limit));
  CHECK_FALSE(use(5, limit, 400));  // Too large to keep, so it must push nothing out.
  CHECK((use(1, limit) && use(3, limit) && use(4, limit)));
  CHECK_FALSE(use(2, limit));

  CHECK(must(clear_fracture_cache(folder)).entries == 3);
  CHECK(files().size() == 4);
}

TEST_CASE_METHOD(Fixture, "another version of the algorithm has its own entries") {
  const cutting::CacheEntry older(folder, mesh, options, cutting::kAlgorithmVersion - 1);
  must(older.save(must(fracture(mesh, {.pieces = 3})), {}, UINT64_MAX));
  CHECK_FALSE(was_cached());
  CHECK(older.load(report).has_value());
}

TEST_CASE("the algorithm's version pins its results, whatever the compiler") {
  const Mesh mesh = moved(hollow_block().mesh(), {{}, {0.6f, 0, 0, 0.8f}});
  const CollectionData data = must(fracture(mesh, {.pieces = 200})).data();
  const auto hash = [](const auto& rows, uint64_t seed) {
    return hash_bytes(rows.data(), rows.size() * sizeof(rows[0]), seed);
  };
  INFO("If the change is meant, raise kAlgorithmVersion, so that users' caches do not hide it.");
  CHECK(cutting::kAlgorithmVersion == 5);
  CHECK(hash(data.pieces, hash(data.bonds, hash(data.hull_points, hash_of(data.mesh, 0)))) ==
        0x31d66957b6e50447);
}

TEST_CASE_METHOD(Fixture, "a damaged entry is recomputed and replaced") {
  CHECK_FALSE(was_cached());
  const fs::path entry = files().at(0);
  const std::string whole = must(read_file(entry));
  std::vector<std::string> damaged{"", "not a collection", whole.substr(0, whole.size() / 2)};
  for (size_t i = 0; i < whole.size(); i += whole.size() / 20)
    damaged.emplace_back(whole)[i] ^= 0x55;

  // Sound files that are not this entry.
  must(save_collection(must(fracture(mesh, {.pieces = 3})), scratch / "plain.rgc"));
  damaged.push_back(must(read_file(scratch / "plain.rgc")));
  must(fracture(mesh, {.pieces = 3}, {.cache_folder = scratch / "other"}));
  damaged.push_back(must(read_file(*fs::directory_iterator(scratch / "other"))));

  for (const std::string& bytes : damaged) {
    must(write_file(entry, bytes));
    CHECK_FALSE(cutting::copy_cached(folder, mesh, options, scratch / "copy.rgc"));
    CHECK_FALSE(fs::exists(scratch / "copy.rgc"));
    CHECK_FALSE(was_cached());
    CHECK((must(read_file(entry)) == whole));
  }
}

TEST_CASE_METHOD(Fixture, "a fracture cache that cannot be written is only a warning") {
  SECTION("a file is in the way") {
    scratch.write("new", "");
    CHECK_FALSE(was_cached());
  }
  SECTION("the disk is full") {
    const bool made = [&] {
      const FullDisk full(100);
      return fracture(mesh, options, {.cache_folder = folder, .report = &report}).ok();
    }();
    CHECK(made);
    CHECK(files().empty());
  }
  REQUIRE(report.warnings.size() == 1);
  CHECK(report.warnings[0].starts_with("cannot write to the fracture cache"));
}

TEST_CASE_METHOD(Fixture, "several processes share a fracture cache") {
  constexpr uint32_t kEntries = 25;
  std::vector<Collection> expected;
  for (uint32_t seed = 0; seed < kEntries; ++seed)
    expected.push_back(must(fracture(mesh, {.pieces = 20, .seed = seed})));
  const auto all_agree = [&] {
    for (uint32_t i = 0; i < 2 * kEntries; ++i) {
      const auto result = fracture(mesh, {.pieces = 20, .seed = i % kEntries},
                                   {.cache_folder = folder, .report = &report});
      if (!result || result->data() != expected[i % kEntries].data()) return false;
      if (!report.warnings.empty() || (i >= kEntries && !report.cached)) return false;
    }
    return true;
  };

  int gate[2];  // Closing it starts them all at once.
  REQUIRE(pipe(gate) == 0);
  std::vector<pid_t> children(6);
  for (pid_t& child : children) {
    if ((child = fork()) != 0) continue;
    close(gate[1]);
    char nothing = 0;
    _exit(read(gate[0], &nothing, 1) == 0 && all_agree() ? 0 : 1);
  }
  for (const int end : gate) close(end);
  for (const pid_t child : children) {
    int status = -1;
    CHECK((child > 0 && waitpid(child, &status, 0) == child && status == 0));
  }
  CHECK(files().size() == kEntries);
}

/// Sets an environment variable while it lives.
class Variable {
 public:
  Variable(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    setenv(name, value, 1);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

TEST_CASE("the environment picks the fracture cache's folder") {
  const auto folder = [](const char* own, const char* shared, const char* home) {
    const Variable a("RUBBLE_CACHE_DIR", own), b("XDG_CACHE_HOME", shared), c("HOME", home);
    return default_fracture_cache_folder().string();
  };
  CHECK(folder("own", "/shared", "/home") == "own");
  CHECK(folder("", "/shared", "/home") == "/shared/rubble");
  CHECK(folder("", "relative", "/home") == "/home/.cache/rubble");
  CHECK(folder("", "", "").empty());
}

}  // namespace
}  // namespace rubble::test::fracture_cache_test
